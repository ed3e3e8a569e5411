// Default ids are numbered by position. A step keeps all that it has made when an edit gives it another number.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { reportCosts, showRun } from "@replicate-agent/engine";
import { expect, it } from "vitest";
import { seeded } from "../support/random.js";
import { PAINTER } from "../support/world.js";
import { ANIMATOR, definitions, studio } from "./support.js";

const paint = (prompt) => `{ agent: ${PAINTER}, input_map: { prompt: "'${prompt}'" }, estimated_cost: 0.04 }`;
const ANIMATE = `{ agent: ${ANIMATOR}, input_map: { image: output }, with: { prompt: move }, estimated_cost: 0.5 }`;
const clips = (...prompts) => prompts.flatMap((prompt) => [paint(prompt), ANIMATE]);
const clipsById = (...prompts) =>
  prompts.flatMap((prompt, at) => [
    paint(prompt),
    ANIMATE.replace("image: output", `image: steps.painter${at === 0 ? "" : `_${at + 1}`}.output`),
  ]);
const times = (count, ...steps) => `{ foreach: "range(${count})", steps: [${steps.join(", ")}] }`;
const each = (...steps) => times(2, ...steps);
const hashesOf = ({ steps }) => steps.map(({ value }) => value.sha256);
const NEW_CLIP = ["animator move", "painter new"];

/** A run of these steps, as far as it goes. */
async function ran(steps) {
  const made = await studio(definitions(...steps));
  const first = await made.runtime.run("demo", {});
  made.bought();
  return { ...made, first, id: first.id, change: (after) => made.edit(definitions(...after)) };
}

it.each([
  ["a clip is put first", clips("a", "b"), clips("new", "a", "b"), NEW_CLIP],
  ["a clip is put in the middle", clips("a", "b", "c"), clips("a", "new", "b", "c"), NEW_CLIP],
  ["the first clip is removed", clips("a", "b", "c"), clips("b", "c"), []],
  [
    "clips name their pictures, and one is put first",
    clipsById("a", "b"),
    clipsById("new", "a", "b"),
    NEW_CLIP,
  ],
  ["clips name their pictures, and the first is removed", clipsById("a", "b", "c"), clipsById("b", "c"), []],
  ["clips name their pictures, and one is moved", clipsById("a", "b", "c"), clipsById("c", "a", "b"), []],
  ["two clips change places", clips("a", "b"), clips("b", "a"), []],
  ["one clip is replaced and another is moved", clips("a", "b", "c"), clips("c", "new", "b"), NEW_CLIP],
  [
    "a picture is put before two identical ones",
    [paint("a"), ...clips("a")],
    [paint("new"), paint("a"), ...clips("a")],
    ["painter new"],
  ],
  [
    "a clip is put before a list",
    [each(...clips("a", "b"))],
    [...clips("new"), each(...clips("a", "b"))],
    NEW_CLIP,
  ],
  [
    "a list is put before others",
    [each(...clips("a")), each(...clips("b"))],
    [each(paint("new")), each(...clips("a")), each(...clips("b"))],
    ["painter new", "painter new"],
  ],
  [
    "a list gets longer, and a shorter one is put before it",
    [times(2, ...clips("a"))],
    [times(1, ...clips("new")), times(3, ...clips("a"))],
    ["animator move", ...NEW_CLIP, "painter a"].sort(),
  ],
  [
    "a list gets another step, and a shorter one is put before it",
    [times(2, ...clips("a"))],
    [times(1, ...clips("new")), times(2, ...clips("a"), paint("b"))],
    [...NEW_CLIP, "painter b", "painter b"].sort(),
  ],
  [
    "a clip is put first in a list",
    [each(...clips("a", "b"))],
    [each(...clips("new", "a", "b"))],
    [...NEW_CLIP, ...NEW_CLIP].sort(),
  ],
])(
  "buys only the new steps when %s, and nothing when the edit is undone",
  async (_, before, after, added) => {
    const { open, id, first, change, bought } = await ran(before);
    await change(after);
    const second = await open().resume(id);
    expect([second.status, bought()]).toEqual(["succeeded", added]);
    expect((await open().resume(id)).output.value).toEqual(second.output.value);

    await change(before);
    const undone = await open().resume(id);
    expect(bought()).toEqual([]);
    expect(undone.steps.map(({ value }) => value)).toEqual(first.steps.map(({ value }) => value));
  },
);

it.each([1, 2, 3, 4])("keeps each clip through a series of random edits (seed %i)", async (seed) => {
  const random = seeded(seed);
  const prompts = ["a", "b", "c"];
  const { open, id, first, change, bought } = await ran(clips(...prompts));
  const clipsIn = (result) =>
    prompts.map((prompt, at) => [prompt, hashesOf(result).slice(2 * at, 2 * at + 2)]);
  const made = new Map(clipsIn(first));

  for (let round = 0; round < 8; round += 1) {
    if (prompts.length > 2) prompts.splice(random.below(prompts.length), random.below(2));
    const prompt = random.pick([
      `new ${round}`,
      ...[...made.keys()].filter((each) => !prompts.includes(each)),
    ]);
    prompts.splice(random.below(prompts.length + 1), 0, prompt);
    await change(clips(...prompts));

    const now = new Map(clipsIn(await open().resume(id)));
    expect(bought()).toEqual(made.has(prompt) ? [] : ["animator move", `painter ${prompt}`]);
    if (!made.has(prompt)) made.set(prompt, now.get(prompt));
    expect([...now]).toEqual(prompts.map((each) => [each, made.get(each)]));
  }
});

it("buys nothing for a clip that is put back after another has had its place", async () => {
  const { runtime, id, change, bought } = await ran(clips("a", "b"));
  await change(clips("new", "b"));
  await runtime.resume(id);
  await change(clips("a", "b", "new"));
  await runtime.resume(id);
  await change(clips("b", "new", "a"));
  await runtime.resume(id);
  expect(bought()).toEqual(NEW_CLIP);
});

it("leaves each of two identical steps its own result if the user has named them", async () => {
  const shot = (id) => paint("a").replace("{", `{ id: ${id},`);
  const { runtime, id, first, change } = await ran([shot("shot"), shot("shot_2")]);
  await change([shot("shot_2")]);
  expect(hashesOf(await runtime.resume(id))).toEqual(hashesOf(first).slice(1));
});

it("shows a step's takes, calls and cost under its new id, and can go back to its first take", async () => {
  const { runtime, id, first, change, bought, shown } = await ran(clips("a"));
  const redone = await runtime.redo(id, { step: "painter" });
  bought();
  await change(clips("new", "a"));

  const second = await runtime.resume(id);
  expect([bought(), hashesOf(second).slice(2)]).toEqual([NEW_CLIP, hashesOf(redone)]);
  expect(await shown(id)).toEqual(
    Object.fromEntries(second.steps.map(({ id, value }) => [id, value.sha256])),
  );
  const { steps } = await showRun(runtime.store, id);
  expect(Object.fromEntries(steps.map(({ id, calls }) => [id, calls.length]))).toEqual({
    painter: 1,
    animator: 1,
    painter_2: 2,
    animator_2: 2,
  });
  const { groups } = await reportCosts(runtime.store, { by: "step" });
  expect(groups[0]).toMatchObject({ name: "demo/animator_2", usd: 1 });

  const back = await runtime.use(id, { step: "painter_2", take: 1 });
  expect([bought(), hashesOf(back).slice(2)]).toEqual([[], hashesOf(first)]);
});

it("takes the step of a redo by the id that it has in today's definitions", async () => {
  const { runtime, id, change, bought } = await ran(clips("a", "b"));
  await change(clips("b", "a"));
  const { steps } = await runtime.redo(id, { step: "painter", dryRun: true });
  await runtime.redo(id, { step: "painter" });
  expect([steps[0].prompt, bought()]).toEqual(["b", ["animator move", "painter b"]]);
});

it("keeps an approval, and takes an answer to a question that was asked before the edit", async () => {
  const judged = (...prompts) => prompts.flatMap((prompt) => [paint(prompt), "{ approval: Good? }"]);
  const { runtime, id, change, bought } = await ran(judged("a", "b"));
  const [{ question }] = (await runtime.approve(id)).approvals;
  bought();
  await change(judged("b", "a"));
  expect([(await runtime.approve(id, { question })).status, bought()]).toEqual(["succeeded", []]);
});

it("does not ask again after an approval's redo has been given its step's new id", async () => {
  const judged = (prompt, redo) => [paint(prompt), `{ approval: Good?, redo: ${redo} }`];
  const { runtime, id, change } = await ran(judged("a", "painter"));
  await runtime.approve(id);
  await change([...judged("new", "painter"), ...judged("a", "painter_2")]);
  await runtime.resume(id);
  expect((await runtime.approve(id)).status).toBe("succeeded");
});

it("follows two calls of a workflow that change places while that workflow is edited", async () => {
  const call = (topic) => `{ workflow: clip, input_map: { topic: "'${topic}'" } }`;
  const inner = [`{ agent: ${PAINTER}, input_map: { prompt: topic } }`, ANIMATE];
  const both = (topics, steps) =>
    `${definitions(...topics.map(call))}  - { name: clip, steps: [${steps.join(", ")}] }\n`;
  const { runtime, edit, bought } = await studio(both(["a", "b"], inner));
  const first = await runtime.run("demo", {});
  bought();
  await edit(both(["b", "a"], [paint("new"), ...inner]));
  const second = await runtime.resume(first.id);
  expect([bought(), hashesOf(second)]).toEqual([
    ["painter new", "painter new"],
    hashesOf(first).toReversed(),
  ]);
});

it.each([
  ["gone back to", true],
  ["bought", false],
])("keeps the take that was %s while another step stood before it", async (_, goesBack) => {
  // A step that sets only constants may also read the previous value, so its key changes with its parent.
  const picture = `{ id: picture, agent: ${PAINTER}, with: { prompt: a } }`;
  const { runtime, id, change, bought } = await ran([picture]);
  const step = "picture";
  if (goesBack) await runtime.redo(id, { step });
  await change(['{ value: "1" }', picture]);
  await runtime.resume(id);
  const chosen = await (goesBack ? runtime.use(id, { step, take: 1 }) : runtime.redo(id, { step }));
  bought();
  await change([picture]);
  expect([(await runtime.resume(id)).output.value, bought()]).toEqual([chosen.output.value, []]);
});

it("gives a late listener the result with today's ids", async () => {
  const { runtime, id, change } = await ran(clips("a", "b"));
  await change(clips("b", "a"));
  const result = await runtime.resume(id);
  const events = [];
  for await (const event of runtime.events(id)) events.push(event);
  expect(hashesOf(events.at(-1))).toEqual(hashesOf(result));
});

it("forecasts and buys only the new steps in each row of a batch, and delivers each file under its new id", async () => {
  const { batch, edit, bought, events, out } = await studio(definitions(...clips("a", "b")));
  const rows = [{ id: "cup" }, { id: "mug" }];
  const delivered = (step) => readFileSync(join(out, `files/cup/${step}.png`), "utf8");
  await batch(rows);
  const clip = delivered("animator");
  bought();

  await edit(definitions(...clips("new", "a", "b")));
  await batch(rows);
  expect(bought()).toEqual([...NEW_CLIP, ...NEW_CLIP].sort());
  expect(events.findLast(({ type }) => type === "batch.started").forecast.usd).toBe(1.08);
  expect(delivered("animator_2")).toBe(clip);
});

it("forecasts the step whose mapping names an id that another step has taken", async () => {
  const animateFirst = ANIMATE.replace("image: output", "image: steps.painter.output");
  const { batch, edit, bought, events } = await studio(definitions(paint("a"), paint("b"), animateFirst));
  await batch([{ id: "cup" }]);
  bought();
  await edit(definitions(paint("b"), paint("a"), animateFirst));
  await batch([{ id: "cup" }]);
  const { forecast } = events.findLast(({ type }) => type === "batch.started");
  expect([forecast.usd, bought()]).toEqual([0.5, ["animator move"]]);
});
