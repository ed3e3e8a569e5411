import { showRun } from "@replicate-agent/engine";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { PAINTER, WRITER } from "../support/world.js";
import { CLIP, definitions, forScenes, PICTURE, SCENES, studio } from "./support.js";

const JUDGE = "{ id: ok, approval: Good?, redo: picture }";
const ONE = definitions(PICTURE.replace("item", "input"), JUDGE, CLIP);
const THREE_TAKES = ["animator move", "painter a cat", "painter a cat", "painter a cat\nbigger"];
const questionOf = ({ approvals }) => approvals[0].question;

describe("an approval with redo", () => {
  it("buys a take for each rejection, and the dear step once", async () => {
    const { runtime, open, bought, inputs } = await studio(ONE);
    const { id } = await runtime.run("demo", "a cat");
    await open().reject(id, { note: "bigger" });
    await open().resume(id);
    const third = await open().reject(id);
    expect(third.approvals).toMatchObject([{ redo: "picture", takes: [{ take: 3 }] }]);
    expect((await open().approve(id)).status).toBe("succeeded");
    expect(bought()).toEqual(THREE_TAKES);
    expect(inputs().map(({ prompt }) => prompt)).toEqual(["a cat", "a cat\nbigger", "a cat", "move"]);
  });

  it("does the same within one call, for a person who is asked", async () => {
    const { runtime, bought } = await studio(ONE);
    const answers = [{ approved: false, note: "bigger" }, { approved: false }, { approved: true }];
    const asked = [];
    const onApproval = ({ takes }) => answers[asked.push(takes[0].take) - 1];
    expect((await runtime.run("demo", "a cat", { onApproval })).status).toBe("succeeded");
    expect([asked, bought()]).toEqual([[1, 2, 3], THREE_TAKES]);
  });

  it("redoes only the rejected item", async () => {
    const { runtime, bought } = await studio(forScenes(PICTURE, JUDGE, CLIP));
    const onApproval = ({ step, takes }) => ({ approved: step !== "scenes[2]/ok" || takes[0].take === 2 });
    const { id, status } = await runtime.run("demo", { scenes: SCENES }, { onApproval });
    expect([status, bought().length]).toEqual(["succeeded", 9]);
    expect((await runtime.takes(id, "picture")).filter(({ take }) => take > 1)).toMatchObject([
      { step: "scenes[2]/picture" },
    ]);
  });

  it("changes nothing for a repeated or stale answer", async () => {
    const { runtime, bought } = await studio(ONE);
    const first = await runtime.run("demo", "a cat");
    const { id } = first;
    const second = await runtime.reject(id, { question: questionOf(first) });
    const third = await runtime.redo(id, { step: "picture" });
    bought();
    for (const question of [first, second].map(questionOf)) {
      await expect(runtime.reject(id, { question })).rejects.toMatchObject({ code: "question_closed" });
      await expect(runtime.approve(id, { question })).rejects.toMatchObject({ code: "question_closed" });
    }
    await runtime.approve(id, { question: questionOf(third) });
    await expect(runtime.reject(id, { question: questionOf(third) })).rejects.toThrow("already answered");
    expect(bought()).toEqual(["animator move"]);
  });

  it("asks again about a new take that equals the old one, and buys no further take", async () => {
    const yaml = definitions(`{ id: line, agent: ${WRITER} }`, "{ approval: Good?, redo: line }");
    const { runtime, standIn } = await studio(yaml, { models: [textModel(WRITER, { reply: () => "same" })] });
    const first = await runtime.run("demo", "a cat");
    const second = await runtime.reject(first.id);
    expect(questionOf(second)).not.toBe(questionOf(first));
    expect(questionOf(await runtime.resume(first.id))).toBe(questionOf(second));
    expect(standIn.predictions).toHaveLength(2);
  });

  it("redoes the visit that is being judged, and a whole group", async () => {
    const states = `{ id: desk, states: { draw: { steps: [${PICTURE.replace("item", "input")}], next: [{ to: draw, condition: "not steps.seen.output and False" }, { to: judge }] }, judge: { steps: [{ id: seen, approval: Good?, redo: picture }] } } }`;
    const group = `{ id: pair, foreach: "['a', 'b']", steps: [${PICTURE.replace("id: picture", "id: small")}] }`;
    const { runtime, bought } = await studio(
      definitions(states, group, "{ approval: Which?, choose: output, redo: pair }"),
    );
    const { id } = await runtime.run("demo", "a cat");
    await runtime.reject(id);
    await runtime.approve(id);
    await runtime.reject(id, { note: "warmer" });
    expect(bought()).toEqual([
      "painter a",
      "painter a\nwarmer",
      "painter a cat",
      "painter a cat",
      "painter b",
      "painter b\nwarmer",
    ]);
  });

  it.each([
    ["clip", 'No step "clip" comes before this one'],
    ["pictur", 'Did you mean "picture"'],
    ["plain", "calls nothing"],
  ])("is refused at the check if it names %s", async (id, message) => {
    const steps = [
      "{ id: plain, value: input }",
      PICTURE.replace("item", "output"),
      `{ approval: Good?, redo: ${id} }`,
      CLIP,
    ];
    const { runtime, bought } = await studio(definitions(...steps));
    await expect(runtime.run("demo", "a cat")).rejects.toThrow(message);
    expect(bought()).toEqual([]);
  });
});

describe("a take that was rejected", () => {
  it.each([
    ["with", ONE],
    ["without", ONE.replace(", redo: picture", "")],
  ])("at an approval %s redo is asked about again when the user goes back to it", async (_, yaml) => {
    const { runtime, bought } = await studio(yaml);
    const first = await runtime.run("demo", "a cat");
    const { id } = first;
    if ((await runtime.reject(id)).status === "failed") await runtime.redo(id, { step: "picture" });
    expect(bought()).toHaveLength(2);

    const again = await runtime.use(id, { step: "picture", take: 1 });
    expect(again.approvals).toMatchObject([{ files: first.approvals[0].files }]);
    expect([questionOf(again) === questionOf(first), bought()]).toEqual([false, []]);
    expect((await runtime.approve(id)).status).toBe("succeeded");
  });
});

describe("a question", () => {
  it("shows the file, prompt, model and cost of what is judged", async () => {
    const yaml = forScenes(PICTURE, "{ approval: Good? }").concat(
      "      - { id: best, approval: Which?, choose: output }\n",
    );
    const { runtime } = await studio(yaml);
    const { id, approvals } = await runtime.run("demo", { scenes: SCENES });
    const takes = (await runtime.takes(id, "picture")).map(({ step, files }, at) => ({
      ...{ step, files, take: 1, prompt: SCENES[at], model: PAINTER, cost: { usd: 0.04, unpriced: 0 } },
    }));
    expect(approvals).toMatchObject(takes.map((take) => ({ files: take.files, takes: [take] })));
    expect((await showRun(runtime.store, id)).approvals).toEqual(approvals);

    const choosing = await runtime.approve(id, { all: true });
    expect(choosing.approvals).toMatchObject([{ step: "best", choiceTakes: takes.map((take) => [take]) }]);
    await expect(runtime.approve(id, { all: true })).rejects.toThrow("needs a pick");
  });

  it("is approved with the others of its step", async () => {
    const { runtime } = await studio(forScenes(PICTURE, JUDGE));
    const { id } = await runtime.run("demo", { scenes: SCENES });
    expect((await runtime.approve(id, { all: true, step: "scenes[1]" })).approvals).toHaveLength(3);
    expect((await runtime.approve(id, { all: true, step: "scenes/ok" })).status).toBe("succeeded");
    await expect(runtime.approve(id, { all: true })).rejects.toMatchObject({ code: "bad_answer" });
  });
});
