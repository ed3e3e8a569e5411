import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listTakes, pipeline, showRun } from "@replicate-agent/engine";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { modelWith, PAINTER, WRITER } from "../support/world.js";
import {
  ANIMATOR,
  approveAll,
  CLIP,
  definitions,
  forScenes,
  hashes,
  PICTURE,
  SCENES,
  studio,
} from "./support.js";

const FILM = forScenes(PICTURE, "{ id: ok, approval: Good? }", CLIP);
const step = "scenes[2]/picture";
const one = (options = "") =>
  definitions(`{ id: picture, agent: ${PAINTER}, with: { prompt: "\${{ topic }}"${options} } }`);

/** A finished run of four scenes. */
async function film(yaml = forScenes(PICTURE, CLIP), options = {}) {
  const made = await studio(yaml);
  const first = await made.runtime.run("demo", { scenes: SCENES }, options);
  made.bought();
  return { ...made, first, id: first.id };
}

describe("a redo", () => {
  it("of one of two equal scenes makes two predictions, and going back makes none", async () => {
    const { runtime, open, first, id, bought, shown } = await film(FILM, { ...approveAll, cache: true });
    const before = await shown(id);

    const asking = await runtime.redo(id, { step });
    expect(asking.approvals.map((request) => request.step)).toEqual(["scenes[2]/ok"]);
    expect(await shown(id)).toMatchObject({ "scenes[2]/clip": "skipped", scenes: "unfinished" });
    const second = await runtime.approve(id);
    expect(bought()).toEqual(["animator move", "painter harbour"]);
    expect(hashes(second).map((hash, at) => hash === hashes(first)[at])).toEqual([true, true, false, true]);
    expect(hashes(await open().resume(id))).toEqual(hashes(second));

    expect(hashes(await runtime.use(id, { step, take: 1 }))).toEqual(hashes(first));
    expect(hashes(await open().resume(id))).toEqual(hashes(first));
    expect(await shown(id)).toEqual(before);
    expect(hashes(await runtime.use(id, { step, take: 2 }))).toEqual(hashes(second));
    expect(bought()).toEqual([]);

    const takes = await runtime.takes(id, step);
    expect(takes).toMatchObject([
      { take: 1, current: false, input: { prompt: "harbour" }, note: null, cost: { usd: 0.04 } },
      { take: 2, current: true, prompt: "harbour", model: PAINTER, cost: { usd: 0.04 } },
    ]);
    expect(new Set(takes.map(({ files }) => readFileSync(files[0], "utf8"))).size).toBe(2);
    expect((await listTakes(runtime.store, id)).filter(({ current }) => current)).toHaveLength(8);
  });

  it("gives its forecast first, and a dry run stops there", async () => {
    const { runtime, id, bought } = await film();
    const records = await runtime.store.records(id);
    const forecast = await runtime.redo(id, { step, dryRun: true });
    expect(forecast).toEqual({
      run: id,
      steps: [{ step, take: 2, item: "harbour", prompt: "harbour", model: PAINTER }],
      calls: [step, "scenes[2]/clip"].map((path) => ({ step: path, times: 1 })),
      usd: 0.54,
      unpriced: 0,
      openEnded: false,
      carriesOn: false,
    });
    expect(await runtime.store.records(id)).toEqual(records);

    const seen = [];
    await runtime.redo(id, { step, onForecast: (given) => seen.push(given, bought()) });
    expect(seen).toEqual([forecast, []]);
  });

  it.each([
    ["scenes/picture", 8],
    ["clip", 4],
    ["scenes[1]", 2],
    ["scenes", 8],
  ])("of %s makes %i predictions", async (named, count) => {
    const { runtime, id, bought } = await film();
    await runtime.redo(id, { step: named });
    await runtime.resume(id);
    expect(bought()).toHaveLength(count);
  });

  it("that names its take is harmless to repeat", async () => {
    const { runtime, id, bought } = await film();
    for (const _ of [1, 2]) await runtime.redo(id, { step, take: 2 });
    expect(bought()).toHaveLength(2);
  });

  it.each([
    [{ step: "scenes[2]/pictur" }, 'Did you mean "scenes/picture"'],
    [{ step: "scenes[9]/picture" }, "nothing to redo"],
    [{ step: "ok" }, "calls nothing"],
    [{ step, set: { sead: 1 } }, 'Did you mean "seed"'],
    [{ step, set: { seed: "many" } }, "must be"],
    [{ step, set: { prompt: null } }, 'needs the input "prompt"'],
    [{ step, set: { image: "missing.png" } }, "missing.png"],
    [{ step, budget: 2.5 }, "needs a budget of $2.70 in all"],
  ])("refuses %j with nothing spent or lost", async (options, message) => {
    const { runtime, id, bought } = await film(FILM, approveAll);
    const before = await showRun(runtime.store, id);
    await expect(runtime.redo(id, options)).rejects.toMatchObject({
      code: "bad_redo",
      message: expect.stringContaining(message),
    });
    const { status, steps, output } = await showRun(runtime.store, id);
    expect(before).toMatchObject({ status, steps, output });
    expect(bought()).toEqual([]);
  });

  it("that fails leaves the earlier take within reach, and a resume tries the new one again", async () => {
    const { runtime, first, id, bought, fail, shown } = await film();
    const mend = fail(PAINTER);
    expect((await runtime.redo(id, { step, note: "brighter" })).status).toBe("failed");
    expect(await shown(id)).toMatchObject({ [step]: "failed", "scenes[2]/clip": "skipped" });
    expect(hashes(await runtime.use(id, { step, take: 1 }))).toEqual(hashes(first));
    expect(bought()).toEqual(["painter harbour\nbrighter"]);

    await runtime.redo(id, { step, note: "darker" });
    mend();
    bought();
    expect((await runtime.resume(id)).status).toBe("succeeded");
    expect(bought()).toEqual(["animator move", "painter harbour\ndarker"]);
  });

  it("replaces the input of a step that has failed, and does not retry another item's failure", async () => {
    const { runtime, bought, fail } = await studio(forScenes(PICTURE, CLIP));
    fail(PAINTER, ({ prompt }) => prompt.startsWith("d"));
    const { id } = await runtime.run("demo", { scenes: SCENES });
    bought();
    const options = { step: "scenes[0]/picture", set: { prompt: "sunrise" } };
    expect((await runtime.redo(id, { ...options, dryRun: true })).usd).toBe(0.54);
    expect((await runtime.redo(id, options)).status).toBe("failed");
    expect(bought()).toEqual(["animator move", "painter sunrise"]);
    await runtime.resume(id);
    expect(bought()).toEqual(["painter dusk"]);
  });

  it("still has a local file that has since been removed", async () => {
    const { runtime, dir, standIn } = await studio(one(", image: photo.png"), {
      files: { "photo.png": "me" },
    });
    const { id } = await runtime.run("demo", { topic: "me" });
    rmSync(join(dir, "photo.png"));
    expect((await runtime.redo(id, { step: "picture" })).status).toBe("succeeded");
    expect(standIn.predictions).toHaveLength(2);
  });
});

describe("a redo that is stopped with a job in flight", () => {
  async function stopped(model = PAINTER) {
    const made = await film();
    const release = made.hold(model);
    const stop = new AbortController();
    const redoing = made.runtime.redo(made.id, { step, note: "brighter", detach: stop.signal });
    const isPolled = ({ id, model: name, status }) =>
      name === model && status !== "succeeded" && made.standIn.requests.some(({ path }) => path.endsWith(id));
    await made.standIn.waitFor(() => made.standIn.predictions.slice(8).some(isPolled));
    stop.abort();
    await redoing;
    release();
    return made;
  }
  const TAKE = ["animator move", "painter harbour\nbrighter"];

  it.each([PAINTER, ANIMATOR])("at %s is carried on by a resume", async (model) => {
    const { open, id, bought } = await stopped(model);
    expect((await open().resume(id)).status).toBe("succeeded");
    expect(bought()).toEqual(TAKE);
  });

  it.each([PAINTER, ANIMATOR])(
    "at %s is carried on by the same redo, which then buys another",
    async (model) => {
      const { runtime, id, bought } = await stopped(model);
      expect((await runtime.redo(id, { step, note: "brighter", dryRun: true })).carriesOn).toBe(true);
      for (const _ of ["carries on", "buys"]) {
        await runtime.redo(id, { step, note: "brighter" });
        expect(bought()).toEqual(TAKE);
      }
    },
  );

  it("by the failure of a later step is carried on by the same redo", async () => {
    const { runtime, id, bought, fail } = await film();
    const mend = fail(ANIMATOR);
    expect((await runtime.redo(id, { step, note: "brighter" })).status).toBe("failed");
    expect(bought()).toEqual(TAKE);
    mend();
    expect((await runtime.redo(id, { step, note: "brighter" })).status).toBe("succeeded");
    expect(bought()).toEqual(["animator move"]);
  });

  it("keeps its take when another is asked for", async () => {
    const { runtime, id, bought } = await stopped();
    await runtime.redo(id, { step, note: "darker" });
    expect(bought()).toEqual([...TAKE, "painter harbour\ndarker"]);
    expect((await runtime.takes(id, step)).map(({ note }) => note)).toEqual([null, "brighter", "darker"]);
  });

  it("keeps its take when the user goes back", async () => {
    const { runtime, first, id, bought } = await stopped();
    expect(hashes(await runtime.use(id, { step, take: 1 }))).toEqual(hashes(first));
    expect(bought()).toEqual(["painter harbour\nbrighter"]);
    expect((await runtime.takes(id, step)).map(({ current }) => current)).toEqual([true, false]);
  });
});

describe("going back", () => {
  it("undoes the redo of a whole item", async () => {
    const { runtime, first, id, bought } = await film();
    await runtime.redo(id, { step: "scenes[2]", note: "brighter" });
    expect(bought()).toHaveLength(2);
    expect(hashes(await runtime.use(id, { step: "scenes[2]", take: 1 }))).toEqual(hashes(first));
    expect(bought()).toEqual([]);
  });

  it("refuses an unknown step or take, and a take of other inputs", async () => {
    const { runtime, id, bought, edit } = await film();
    await runtime.redo(id, { step });
    bought();
    const refusal = (options) => runtime.use(id, options).catch(({ code, message }) => `${code}: ${message}`);
    expect(await refusal({ step: "nothing", take: 1 })).toMatch(/^bad_take: There is no step/);
    expect(await refusal({ step, take: 3 })).toMatch(/^bad_take: .* has 2 takes/);
    expect(await refusal({ step: "scenes[2]/clip", take: 1 })).toMatch(/^bad_take: .* other inputs/);
    await edit(forScenes(PICTURE.replace("}}", "}} in ink"), CLIP));
    expect(await refusal({ step, take: 1 })).toMatch(/^bad_take: .* other inputs/);
    await expect(runtime.takes(id, "scenes[7]/picture")).rejects.toMatchObject({ code: "bad_take" });
    expect(bought()).toEqual([]);
  });

  it("brings back the take that a later step had been given", async () => {
    const { runtime, id, bought } = await film();
    const chosen = await runtime.redo(id, { step: "scenes[2]/clip" });
    await runtime.redo(id, { step });
    bought();
    expect(hashes(await runtime.use(id, { step, take: 1 }))).toEqual(hashes(chosen));
    expect(bought()).toEqual([]);
  });

  it("shows a step as skipped again if the take makes it so", async () => {
    const reply = (_, { index }) => (index === 0 ? "no" : "yes");
    const yaml = definitions(
      `{ id: judge, agent: ${WRITER} }`,
      `{ id: picture, agent: ${PAINTER}, condition: "output == 'yes'" }`,
    );
    const { runtime, shown } = await studio(yaml, { models: [textModel(WRITER, { reply })] });
    const { id } = await runtime.run("demo", "Shall we?");
    await runtime.redo(id, { step: "judge" });
    await runtime.use(id, { step: "judge", take: 1 });
    expect((await shown(id)).picture).toBe("skipped");
  });
});

describe("set and note", () => {
  it("of earlier takes are not in the prompt that a forecast shows", async () => {
    const { runtime, id } = await film();
    for (const changes of [{ note: "brighter" }, { set: { prompt: "wolf" } }]) {
      await runtime.redo(id, { step, ...changes });
      expect((await runtime.redo(id, { step, dryRun: true })).steps[0].prompt).toBe("harbour");
    }
  });

  it("are never templates, hold on a resume, and are not in the next take", async () => {
    const { runtime, open, inputs } = await studio(one());
    const { id } = await runtime.run("demo", { topic: "a cat" });
    await runtime.redo(id, { step: "picture", set: { prompt: "${{ topic }}", seed: "7" }, note: "${{ 1 }}" });
    await open().resume(id);
    await runtime.redo(id, { step: "picture" });
    expect(inputs()).toEqual([
      { prompt: "a cat" },
      { prompt: "${{ topic }}\n${{ 1 }}", seed: 7 },
      { prompt: "a cat" },
    ]);
    expect((await runtime.takes(id, "picture"))[1]).toMatchObject({ note: "${{ 1 }}", set: { seed: 7 } });
  });

  it("each lapse, with a notice, when the input that they alter changes", async () => {
    const { runtime, inputs, edit, onEvent, notices } = await studio(one());
    const { id } = await runtime.run("demo", { topic: "a cat" });
    await runtime.redo(id, { step: "picture", set: { seed: 7 }, note: "bigger" });

    await edit(one(', aspect_ratio: "16:9"'));
    await runtime.resume(id, { onEvent });
    expect([inputs().at(-1), notices()]).toEqual([
      { prompt: "a cat\nbigger", seed: 7, aspect_ratio: "16:9" },
      [],
    ]);

    await edit(one().replace("}}", "}} asleep"));
    await runtime.resume(id, { onEvent });
    expect(inputs().at(-1)).toEqual({ prompt: "a cat asleep", seed: 7 });

    await edit(one(", seed: 1").replace("}}", "}} asleep"));
    await runtime.resume(id, { onEvent });
    await runtime.resume(id, { onEvent });
    expect(inputs().slice(4)).toEqual([{ prompt: "a cat asleep", seed: 1 }]);
    expect(notices()).toEqual([
      "The input of picture has changed, so the note has lapsed.",
      'The input of picture has changed, so the value set for "seed" has lapsed.',
    ]);
  });

  it("survive an edit that changes no input, as do the earlier takes", async () => {
    const { runtime, bought, edit } = await studio(one());
    const first = await runtime.run("demo", { topic: "a cat" });
    const second = await runtime.redo(first.id, { step: "picture", note: "bigger" });
    bought();
    await edit(one().replace("topic", "input.topic"));
    expect((await runtime.resume(first.id)).output.value).toEqual(second.output.value);
    expect((await runtime.use(first.id, { step: "picture", take: 1 })).output.value).toEqual(
      first.output.value,
    );
    expect([bought(), (await runtime.takes(first.id, "picture")).length]).toEqual([[], 2]);
  });

  it("are read as take.number and take.note, and the note is then not added", async () => {
    const yaml = one(', seed: "${{ take.number }}"').replace("}}", "}} (${{ take.note or 'plain' }})");
    const { runtime, inputs } = await studio(yaml);
    const { id } = await runtime.run("demo", { topic: "a cat" });
    await runtime.redo(id, { step: "picture", note: "bigger" });
    await runtime.redo(id, { step: "picture" });
    await runtime.resume(id);
    expect(inputs()).toEqual([
      { prompt: "a cat (plain)", seed: 1 },
      { prompt: "a cat (bigger)", seed: 2 },
      { prompt: "a cat (plain)", seed: 3 },
    ]);
  });

  it("give way to an input named take, with a warning", async () => {
    const { runtime, inputs, onEvent, notices } = await studio(one().replace("topic", "take.note"));
    const { id } = await runtime.run("demo", { take: { note: "mine" } }, { onEvent });
    await runtime.redo(id, { step: "picture", note: "bigger" });
    expect(inputs()).toEqual([{ prompt: "mine" }, { prompt: "mine\nbigger" }]);
    expect(notices()).toEqual([expect.stringContaining('"take" is a key of the input')]);
  });

  it("only record a note where there is no prompt, and say so", async () => {
    const models = [modelWith("acme/voice", { text: { type: "string" } }, () => "sound")];
    const { runtime, inputs, onEvent, notices } = await studio(definitions("{ agent: acme/voice }"), {
      models,
    });
    const { id } = await runtime.run("demo", "Hello");
    await runtime.redo(id, { step: "voice", note: "slower", onEvent });
    expect(inputs()).toEqual([{ text: "Hello" }, { text: "Hello" }]);
    expect(notices()).toEqual([
      expect.stringContaining("the note is only recorded"),
      expect.stringContaining("is the same as take 1"),
    ]);
    expect((await runtime.takes(id, "voice")).map(({ note }) => note)).toEqual([null, "slower"]);
  });

  it("keep a copy of a file, and keep a secret out of the journal", async () => {
    const properties = {
      prompt: { type: "string" },
      api_key: { type: "string" },
      image: { type: "string", format: "uri" },
    };
    const { runtime, dir, standIn, inputs } = await studio(definitions("{ agent: acme/guest }"), {
      models: [modelWith("acme/guest", properties, () => "done")],
      files: { "photo.png": "me" },
    });
    const { id } = await runtime.run("demo", "Hello");
    const api_key = "sk-a-long-secret-1234";
    await runtime.redo(id, { step: "guest", set: { api_key, image: join(dir, "photo.png") } });
    rmSync(join(dir, "photo.png"));
    expect((await runtime.resume(id)).status).toBe("succeeded");
    expect(inputs()).toEqual([{ prompt: "Hello" }, { prompt: "Hello", api_key, image: expect.any(String) }]);
    expect(standIn.predictions[1].status).toBe("succeeded");
    expect(JSON.stringify([await runtime.store.records(id), await runtime.takes(id, "guest")])).not.toContain(
      api_key,
    );
  });

  it("reach the payload of an agent with a function", async () => {
    const { runtime, agent, inputs } = await studio(one());
    agent({ name: "poster", model: PAINTER }, ({ topic }) => ({ prompt: `A poster of ${topic}` }));
    const { id } = await runtime.runAgent("poster", { topic: "a cat" });
    await runtime.redo(id, { step: "poster", set: { topic: "a dog", seed: 3 }, note: "in red" });
    expect(inputs().at(-1)).toEqual({ prompt: "A poster of a dog\nin red", seed: 3 });
  });
});

describe("a redo of a step that holds steps", () => {
  it("gives a handler new answers and new recorded values, and keeps the old ones", async () => {
    const { runtime, agent, bought, shown } = await studio(one());
    let drawn = 0;
    const define = (name) =>
      agent({
        name,
        handler: async ({ prompt }, { callAgent, record }) => [
          await record("lot", () => ++drawn),
          await callAgent(PAINTER, { prompt }),
        ],
      });
    const workflow = pipeline({ name: "handled", steps: [define("director")] });
    const first = await runtime.run(workflow, { prompt: "a cat" });
    const { id } = first;
    const before = await shown(id);
    const second = await runtime.redo(id, { workflow, step: "director" });
    expect([second.output.value[0], bought()]).toEqual([2, ["painter a cat", "painter a cat"]]);
    expect((await runtime.takes(id, "director")).map(({ prompt }) => prompt)).toEqual(["a cat", "a cat"]);

    expect((await runtime.use(id, { workflow, step: "director", take: 1 })).output).toEqual(first.output);
    expect([await shown(id), bought()]).toEqual([before, []]);
  });

  it("runs a tool-calling loop again", async () => {
    const { runtime, agent, tool, standIn } = await studio(one(), {
      models: [textModel(WRITER, { reply: (_, { index }) => `answer ${index}` })],
    });
    tool({ name: "clock" }, () => "noon");
    agent({ name: "helper", model: WRITER, tools: ["clock"] });
    const { id } = await runtime.runAgent("helper", "What time is it?");
    expect((await runtime.redo(id, { step: "helper" })).output.value).toBe("answer 1");
    expect((await runtime.use(id, { step: "helper", take: 1 })).output.value).toBe("answer 0");
    expect(standIn.predictions).toHaveLength(2);
  });

  it("goes between the takes of a step and of its fallback", async () => {
    const yaml = definitions(`{ id: picture, agent: ${PAINTER}, fallback: ${ANIMATOR} }`);
    const { runtime, fail, bought } = await studio(yaml);
    const mend = fail(PAINTER);
    const first = await runtime.run("demo", "a cat");
    mend();
    const second = await runtime.redo(first.id, { step: "picture" });
    expect(bought()).toEqual(["animator a cat", "painter a cat", "painter a cat"]);
    for (const [take, { output }] of [first, second].entries())
      expect((await runtime.use(first.id, { step: "picture", take: take + 1 })).output).toEqual(output);
    expect(bought()).toEqual([]);
  });
});
