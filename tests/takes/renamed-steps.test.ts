// A step that the user renames keeps its takes and its questions, and a list's item keeps them when it is renumbered.
import { describe, expect, it } from "vitest";
import { PAINTER } from "../support/world.js";
import { ANIMATOR, definitions, hashes, studio } from "./support.js";

const paint = (id, prompt) => `{ id: ${id}, agent: ${PAINTER}, input_map: { prompt: "${prompt}" } }`;
const animate = (id) =>
  `{ id: ${id}, agent: ${ANIMATOR}, input_map: { image: output }, with: { prompt: move } }`;
const valuesOf = ({ steps }) => steps.map(({ value }) => value);

async function ran(...steps) {
  const made = await studio(definitions(...steps));
  const first = await made.runtime.run("demo", {});
  made.bought();
  return { ...made, first, id: first.id, change: (...after) => made.edit(definitions(...after)) };
}

describe("a renamed step", () => {
  it("can be redone at once, goes back to a take from before, and keeps its choice under its old id", async () => {
    const { runtime, id, first, change, bought } = await ran(paint("picture", "'a'"), animate("clip"));
    await change(paint("still", "'a'"), animate("film"));
    const redone = await runtime.redo(id, { step: "still", note: "warmer" });
    expect(bought()).toEqual(["animator move", "painter a\nwarmer"]);

    await change(paint("picture", "'a'"), animate("clip"));
    expect(valuesOf(await runtime.resume(id))).toEqual(valuesOf(redone));
    await change(paint("frame", "'a'"), animate("clip"));
    expect(valuesOf(await runtime.use(id, { step: "frame", take: 1 }))).toEqual(valuesOf(first));
    expect(bought()).toEqual([]);
  });

  it("leaves no replaced input to the step that gets its id", async () => {
    const { runtime, id, change, bought } = await ran(paint("one", "'a'"), paint("two", "'b'"));
    const redone = await runtime.redo(id, { step: "one", set: { seed: 5 } });
    bought();
    await change(paint("two", "'a'"), paint("one", "'b'"));
    expect([valuesOf(await runtime.resume(id)), bought()]).toEqual([valuesOf(redone), []]);
  });

  it("gets a rejection that was meant for it", async () => {
    const judged = (name) => [paint(name, "'a'"), `{ approval: Good?, redo: ${name} }`];
    const { runtime, id, change, bought } = await ran(...judged("picture"));
    await change(...judged("still"));
    await runtime.reject(id, { note: "warmer" });
    expect(bought()).toEqual(["painter a\nwarmer"]);
  });

  it("has its rejection refused until a resume if a new step has taken its id", async () => {
    const judged = (name) => [paint(name, "'a'"), `{ approval: Good?, redo: ${name} }`];
    const { runtime, id, change, bought } = await ran(...judged("picture"));
    await change(paint("picture", "'new'"), ...judged("still"));
    await expect(runtime.reject(id, { note: "warmer" })).rejects.toThrow("picture may have become still");
    expect(bought()).toEqual([]);
    await runtime.resume(id);
    await runtime.reject(id, { note: "warmer" });
    expect(bought()).toEqual(["painter a\nwarmer", "painter new"]);
  });

  it.each([
    ["stays in its place", ""],
    ["is moved", '{ value: "1" }, '],
  ])("keeps the takes of identical items apart if it %s", async (_, before) => {
    const list = (name, first = "") =>
      `{ id: list, foreach: "['a', 'a']", steps: [${first}${paint(name, "item")}] }`;
    const { runtime, id, change, bought } = await ran(list("picture"));
    const redone = await runtime.redo(id, { step: "list[1]", note: "warmer" });
    bought();
    await change(list("still", before));
    expect([hashes(await runtime.resume(id)), bought()]).toEqual([hashes(redone), []]);
  });

  it("is not a step with the same definition that follows another step", async () => {
    const { runtime, id, change, bought } = await ran(paint("cat", "'cat'"), animate("cat_clip"));
    await runtime.redo(id, { step: "cat_clip", note: "slower" });
    bought();
    await change(paint("dog", "'dog'"), animate("dog_clip"));
    await runtime.resume(id);
    expect(bought()).toEqual(["animator move", "painter dog"]);
  });
});

describe("scenes that are renumbered", () => {
  const scenes = (...prompts) => {
    const items = prompts.map((prompt, at) => `{'number': ${at + 1}, 'style': 'oil', 'prompt': '${prompt}'}`);
    return `{ id: scenes, foreach: "[${items.join()}]", steps: [${paint("picture", "item.prompt")}, ${animate("clip")}] }`;
  };

  it.each([
    ["one is put first", ["new", "a", "b", "c"], ["animator move", "painter new"]],
    ["the first is removed", ["b", "c"], []],
    ["they are reversed", ["c", "b", "a"], []],
    ["one is edited and another is removed", ["new", "c"], ["animator move", "painter new"]],
  ])("keep their takes when %s, and when that is undone", async (_, prompts, added) => {
    const { runtime, id, change, bought } = await ran(scenes("a", "b", "c"));
    const redone = await runtime.redo(id, { step: "scenes[2]/picture", note: "warmer" });
    bought();

    await change(scenes(...prompts));
    const edited = await runtime.resume(id);
    expect([bought(), hashes(edited)[prompts.indexOf("c")]]).toEqual([added, hashes(redone)[2]]);

    await change(scenes("a", "b", "c"));
    expect([hashes(await runtime.resume(id)), bought()]).toEqual([hashes(redone), []]);
  });
});
