import { describe, expect, it } from "vitest";
import { PAINTER } from "../support/world.js";
import { CLIP, definitions, forScenes, hashes, PICTURE, SCENES, studio } from "./support.js";

const step = "scenes[2]/picture";
const FILMS = [
  { id: "a", scenes: SCENES },
  { id: "b", scenes: ["rain"] },
];
const TOPICS = ["p", "q", "r"].map((id) => ({ id, topic: id }));
const POSTER = PICTURE.replace("item", "topic");

describe("a row's takes", () => {
  it("survive the next pass, and follow their item when the list shifts", async () => {
    const { runtime, batch, bought, results } = await studio(forScenes(PICTURE, CLIP));
    const [{ run }] = (await batch(FILMS)).rows;
    const first = hashes(await runtime.resume(run));
    bought();
    const second = hashes(await runtime.redo(run, { step, note: "brighter" }));
    const delivered = () => results()[0].output.map(({ sha256 }) => sha256);
    await batch(FILMS);
    expect([delivered(), bought()]).toEqual([second, ["animator move", "painter harbour\nbrighter"]]);

    const shifted = [{ id: "a", scenes: ["night", ...SCENES] }, FILMS[1]];
    await batch(shifted);
    expect([delivered().slice(1), bought()]).toEqual([second, ["animator move", "painter night"]]);

    await runtime.use(run, { step, take: 1 });
    await batch(shifted);
    expect([delivered().slice(1), bought()]).toEqual([first, []]);
  });

  it("are refused over the batch's budget", async () => {
    const { runtime, batch, bought } = await studio(definitions(POSTER));
    const [{ run }] = (await batch(TOPICS, { budget: 0.15 })).rows;
    bought();
    await expect(runtime.redo(run, { step: "picture" })).rejects.toThrow(
      "needs a budget of $0.16 in all. The batch's budget is $0.15.",
    );
    expect([(await batch(TOPICS)).status, bought()]).toEqual(["succeeded", []]);
  });
});

describe("a batch's redo", () => {
  it("takes a path, and makes takes that a row can go back from", async () => {
    const { runtime, batch, bought } = await studio(forScenes(PICTURE, CLIP));
    const [{ run }] = (await batch(FILMS)).rows;
    const first = await runtime.resume(run);
    bought();
    await batch(FILMS, { redo: step });
    expect(bought()).toEqual(["animator move", "painter harbour"]);
    expect(hashes(await runtime.use(run, { step, take: 1 }))).toEqual(hashes(first));
    await expect(batch(FILMS, { redo: "scenes[8]/picture" })).rejects.toMatchObject({ code: "bad_redo" });
    expect(bought()).toEqual([]);
  });

  it("is carried on by plain passes, also in rows that it had not reached", async () => {
    const { batch, bought } = await studio(definitions(POSTER));
    await batch(TOPICS);
    bought();
    const stop = new AbortController();
    const onEvent = ({ type }) => type === "batch.started" && stop.abort();
    expect((await batch(TOPICS, { redo: "picture", detach: stop.signal, onEvent })).status).toBe("paused");
    for (const _ of [1, 2]) await batch(TOPICS);
    expect(bought()).toEqual(["painter p", "painter q", "painter r"]);
  });

  it("buys a take after each rejection, and a plain pass replaces no approved work", async () => {
    const { runtime, batch, bought } = await studio(definitions(POSTER, "{ approval: Good? }", CLIP));
    const [{ run }] = (await batch(TOPICS)).rows;
    bought();
    for (const _ of [1, 2]) {
      await runtime.reject(run);
      await batch(TOPICS, { redo: "picture", only: ["p"] });
      await batch(TOPICS);
      expect(bought()).toEqual(["painter p"]);
    }
    await runtime.approve(run);
    await batch(TOPICS);
    expect(bought()).toEqual(["animator move"]);
  });

  it("that failed in one row buys only what is missing or rejected when it is repeated", async () => {
    const { runtime, batch, bought, fail } = await studio(definitions(POSTER, "{ approval: Good? }"));
    const [{ run }] = (await batch(TOPICS)).rows;
    const mend = fail(PAINTER, ({ prompt }) => prompt === "r");
    await batch(TOPICS, { redo: "picture" });
    await runtime.reject(run);
    mend();
    bought();
    await batch(TOPICS, { redo: "picture" });
    expect(bought()).toEqual(["painter p", "painter r"]);
  });
});
