// A step whose result came from its fallback, or from a take with changes, has not sent the request that its definition
// gives. An edit that leaves that request the same must still buy nothing.
import { workflow } from "@replicate-agent/engine";
import { describe, expect, it } from "vitest";
import { PAINTER } from "../support/world.js";
import { ANIMATOR, CLIP, definitions, studio } from "./support.js";

const picture = ({ id = "picture", agent = PAINTER, prompt = "a", more = "" } = {}) =>
  `{ ${id && `id: ${id},`} agent: ${agent}, with: { prompt: ${prompt} }, ${more} }`;
const value = (text) => `{ value: "'${text}'" }`;

async function demo(steps) {
  const made = await studio(definitions(...steps));
  return { ...made, change: (...after) => made.edit(definitions(...after)) };
}

describe("a step that has used its fallback", () => {
  const more = `fallback: ${ANIMATOR}`;

  /** Runs the steps while the painter fails, and then lets it work again. */
  async function fellBack(...steps) {
    const made = await demo(steps);
    const mend = made.fail(PAINTER);
    const first = await made.runtime.run("demo", {});
    expect(first.status).toBe("succeeded");
    mend();
    made.bought();
    return { ...made, first, id: first.id };
  }

  it.each([
    ["the value before it changes", [value("y"), picture({ more }), CLIP]],
    ["the step before it is removed", [picture({ more }), CLIP]],
    ["it gets another id", [value("x"), picture({ id: "still", more }), CLIP]],
    ["it gets another id and another place", [picture({ id: "still", more }), CLIP]],
    [
      "its mapping is written in another way",
      [value("x"), `{ id: picture, agent: ${PAINTER}, input_map: { prompt: "'a'" }, ${more} }`, CLIP],
    ],
  ])("keeps its result when %s", async (_, after) => {
    const { open, id, first, change, bought } = await fellBack(value("x"), picture({ more }), CLIP);
    await change(...after);
    for (const _pass of [1, 2])
      expect([(await open().resume(id)).output.value, bought()]).toEqual([first.output.value, []]);
  });

  it("keeps the value that a fallback gave without a call", async () => {
    const step = picture({ more: `fallback: ${value("none")}` });
    const { runtime, id, change, bought } = await fellBack(value("x"), step, '{ value: "output" }');
    await change(value("y"), step, '{ value: "output" }');
    expect([(await runtime.resume(id)).output.value, bought()]).toEqual(["none", []]);
  });

  it.each([
    ["borrows its inputs", more],
    ["has inputs of its own", `fallback: { agent: ${ANIMATOR}, with: { prompt: stock } }`],
    ["is a value", `fallback: ${value("none")}`],
  ])("tries its own model with an edited prompt, if the fallback %s", async (_, more) => {
    const { runtime, id, first, change, bought } = await fellBack(picture({ more }));
    await change(picture({ prompt: "b", more }));
    const second = await runtime.resume(id);
    expect(bought()).toEqual(["painter b"]);

    await change(picture({ more }));
    expect([(await runtime.resume(id)).output.value, bought()]).toEqual([first.output.value, []]);
    await change(picture({ prompt: "b", more }));
    expect([(await runtime.resume(id)).output.value, bought()]).toEqual([second.output.value, []]);
  });

  describe.each([
    ["a model", `fallback: { agent: ${ANIMATOR}, with: { prompt: stock } }`],
    ["a value", `fallback: ${value("none")}`],
  ])("of %s in place of a list", (_, more) => {
    const list = ({ id = "list", items = "['a']", prompt = '"${{ item }}"' } = {}) =>
      `{ id: ${id}, foreach: "${items}", steps: [${picture({ prompt })}], ${more} }`;

    it.each([
      ["is renamed", { id: "all" }, []],
      ["has other items", { items: "['b']" }, ["painter b"]],
      ["has an edited step", { prompt: "c" }, ["painter c"]],
    ])("buys only what is new when the list %s", async (_, edit, added) => {
      const { runtime, id, first, change, bought } = await fellBack(list());
      await change(list(edit));
      await runtime.resume(id);
      expect(bought()).toEqual(added);
      await change(list());
      expect([(await runtime.resume(id)).output.value, bought()]).toEqual([first.output.value, []]);
    });

    it.each([
      ["its items", { items: "[steps.topic.output]" }],
      ["a prompt", { prompt: '"${{ steps.topic.output }}"' }],
    ])("tries the list again only if the step that gives %s has changed", async (_, reads) => {
      const steps = (topic, other) => [
        `{ id: topic, value: "'${topic}'" }`,
        value(other),
        value("x"),
        list(reads),
      ];
      const { runtime, id, change, bought } = await fellBack(...steps("a", "one"));
      await change(...steps("a", "two"));
      await runtime.resume(id);
      expect(bought()).toEqual([]);
      await change(...steps("b", "two"));
      await runtime.resume(id);
      expect(bought()).toEqual(["painter b"]);
    });
  });

  it("tries its own model first for a new take", async () => {
    const { runtime, id, change, bought } = await fellBack(value("x"), picture({ more }));
    await change(value("y"), picture({ more }));
    await runtime.redo(id, { step: "picture" });
    expect(bought()).toEqual(["painter a"]);
  });

  it("does not send an identical new step to its fallback", async () => {
    const { runtime, id, change, bought } = await fellBack(picture({ more }));
    await change(picture({ more }), picture({ id: "other", more }));
    await runtime.resume(id);
    expect(bought()).toEqual(["painter a"]);
  });

  it("tries its own model again if the fallback has failed too", async () => {
    const { runtime, change, fail, bought } = await demo([value("x"), picture({ more })]);
    const mends = [fail(PAINTER), fail(ANIMATOR)];
    const { id } = await runtime.run("demo", {});
    for (const mend of mends) mend();
    bought();
    await change(value("y"), picture({ more }));
    await runtime.resume(id);
    expect(bought()).toEqual(["painter a"]);
  });
});

it("calls a step's new model when its earlier model becomes its fallback", async () => {
  const { runtime, change, bought } = await demo([picture({ agent: ANIMATOR })]);
  const { id } = await runtime.run("demo", {});
  bought();
  await change(picture({ more: `fallback: ${ANIMATOR}` }));
  await runtime.resume(id);
  expect(bought()).toEqual(["painter a"]);
});

describe.each([
  ["a note", { note: "warmer" }],
  ["a replaced input", { set: { prompt: "z" } }],
])("a take with %s", (_, changes) => {
  const unnamed = (prompt) => picture({ id: "", prompt });

  async function redone(step, ...steps) {
    const made = await demo(steps);
    const { id } = await made.runtime.run("demo", {});
    const chosen = await made.runtime.redo(id, { step, ...changes });
    made.bought();
    return { ...made, id, chosen };
  }

  it("stays with its step when the step gets another id", async () => {
    const { open, id, chosen, change, bought } = await redone("picture", picture(), CLIP);
    for (const name of ["still", "frame", "picture"]) {
      await change(picture({ id: name }), CLIP);
      expect([(await open().resume(id)).output.value, bought()]).toEqual([chosen.output.value, []]);
    }
  });

  it.each([
    ["overwritten", [unnamed("new")]],
    ["removed", [value("x")]],
  ])("returns with a step that was %s and is put back elsewhere", async (_, between) => {
    const { open, id, chosen, change, bought } = await redone("painter", unnamed("a"));
    await change(...between);
    await open().resume(id);
    await change(unnamed("new"), value("x"), unnamed("a"));
    expect((await open().resume(id)).output.value).toEqual(chosen.output.value);
    expect(bought()).toEqual(["painter new"]);
  });

  it("returns when its prompt is restored after the step before it has changed", async () => {
    const { runtime, id, chosen, change, bought } = await redone("picture", value("x"), picture());
    await change(value("x"), picture({ prompt: "b" }));
    await runtime.resume(id);
    bought();
    await change(value("y"), picture());
    expect([(await runtime.resume(id)).output.value, bought()]).toEqual([chosen.output.value, []]);
  });

  it("returns with its model, after another model has had a take of its own", async () => {
    const { runtime, id, chosen, change, bought } = await redone("picture", value("x"), picture());
    await change(value("x"), picture({ agent: ANIMATOR }));
    await runtime.redo(id, { step: "picture", note: "colder" });
    bought();
    await change(value("y"), picture());
    expect([(await runtime.resume(id)).output.value, bought()]).toEqual([chosen.output.value, []]);
  });

  it("is not given to an identical step while its own step has it", async () => {
    const { runtime, id, chosen, change, bought } = await redone("picture", picture());
    await change(picture({ id: "other" }), value("x"), picture());
    expect([(await runtime.resume(id)).output.value, bought()]).toEqual([chosen.output.value, ["painter a"]]);
  });

  it("goes to only one of two steps that replace its own", async () => {
    const { runtime, id, chosen, change, bought } = await redone("picture", picture());
    await change(picture({ id: "one" }), value("x"), picture({ id: "two" }));
    const { steps } = await runtime.resume(id);
    expect([steps[0].value, bought().filter((each) => each !== "painter a")]).toEqual([
      chosen.output.value,
      [],
    ]);
    expect(steps[2].value).not.toEqual(chosen.output.value);
  });

  it("is not given to an identical step that has a result of its own", async () => {
    const twin = picture({ id: "twin" });
    const { runtime, id, chosen, change, bought } = await redone("picture", picture(), value("x"), twin);
    await change(twin);
    expect([(await runtime.resume(id)).output.value, bought()]).toEqual([chosen.output.value, []]);
  });

  it("is not given to a step of another model", async () => {
    const { runtime, id, change, bought } = await redone("picture", picture());
    await change(picture({ id: "other", agent: ANIMATOR }));
    await runtime.resume(id);
    expect(bought()).toEqual(["animator a"]);
  });

  it("does not return once the user has gone back to the first take", async () => {
    const { runtime, id, change, bought } = await redone("picture", picture());
    const first = await runtime.use(id, { step: "picture", take: 1 });
    await change(picture({ id: "still" }));
    expect([(await runtime.resume(id)).output.value, bought()]).toEqual([first.output.value, []]);
  });
});

it.each([
  ["a step's own action", "{ id: idea, tool: idea, with: { prompt: TOPIC } }"],
  ["a fallback", "{ id: idea, tool: broken, with: { prompt: TOPIC }, fallback: { tool: idea } }"],
])("runs a tool that is %s again only if its input has changed", async (_, step) => {
  const { runtime, tool, change, bought } = await demo([value("x")]);
  const inputSchema = { type: "object", properties: { prompt: { type: "string" } } };
  let count = 0;
  tool({ name: "idea", inputSchema }, ({ prompt }) => `${prompt} ${++count}`);
  tool({ name: "broken", inputSchema }, () => Promise.reject(new Error("down")));
  const edit = (before, topic) =>
    change(value(before), step.replace("TOPIC", topic), `{ agent: ${PAINTER} }`);

  await edit("x", "a");
  const { id } = await runtime.run("demo", {});
  await edit("y", "a");
  await runtime.resume(id);
  expect(bought()).toEqual(["painter a 1"]);
  await edit("y", "b");
  await runtime.resume(id);
  expect(bought()).toEqual(["painter b 2"]);
});

it("tries a group that has used its fallback again when a function inside it reads another value", async () => {
  const { runtime, fail, bought } = await demo([value("x")]);
  const inner = { agent: PAINTER, transform: (_, { steps }) => steps.topic.value };
  const about = (topic) =>
    workflow([
      { id: "topic", value: `'${topic}'` },
      { value: "'x'" },
      { foreach: "[1]", steps: [inner], fallback: { value: "'none'" } },
    ]);
  const mend = fail(PAINTER);
  const { id } = await runtime.run(about("a"), {});
  mend();
  bought();
  await runtime.resume(id, { workflow: about("a") });
  await runtime.resume(id, { workflow: about("b") });
  expect(bought()).toEqual(["painter b"]);
});
