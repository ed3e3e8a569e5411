import { createHash } from "node:crypto";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import {
  AgentWorkflow,
  createRuntime,
  file,
  memoryStore,
  WorkflowBuilder,
  workflow,
} from "@replicate-agent/engine";
import { offline, replicate } from "@replicate-agent/providers";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { chain } from "../support/chain.js";
import { CRITIC, modelWith, PAINTER, URI, WRITER, world } from "../support/world.js";

const TEXT = { type: "string" };
const models = [
  modelWith(
    "acme/listen",
    { audio: URI, language: TEXT },
    () => ({ transcription: "words", language_found: "en" }),
    {
      required: ["audio"],
      output: { type: "object", properties: { transcription: TEXT, language_found: TEXT } },
    },
  ),
  modelWith("acme/speak", { text: TEXT, voice: TEXT }, () => "said", { required: ["text"] }),
  modelWith("acme/look", { image: URI, prompt: TEXT }, () => "seen", { required: ["image"] }),
  modelWith("acme/restyle", { prompt: TEXT, image: URI, mask: URI }, () => "done"),
  modelWith("acme/clone", { text: TEXT, speaker: URI }, () => "said", { required: ["speaker"] }),
  modelWith("acme/inpaint", { image: URI, mask: URI }, () => "done", { required: ["image", "mask"] }),
  modelWith(
    "acme/plain",
    { prompt: TEXT, steps: { type: "integer", maximum: 9 }, fast: { type: "boolean" } },
    () => "ok",
  ),
  modelWith("acme/many", { prompt: TEXT }, (_, { file }) => [file("a.png", "a")], {
    output: { type: "array", items: URI },
  }),
];
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

describe("a step that maps nothing", () => {
  it("binds text to prompt or to the one required string, and a list of one file to the file input", async () => {
    const { runtime, standIn, inputs } = await world({ models });
    await runtime.run(chain("acme/plain", "acme/speak", "acme/many", "acme/look"), { topic: "tea" });
    const [, , picture] = standIn.predictions;
    expect(inputs()).toEqual([
      { prompt: "tea" },
      { text: "ok" },
      { prompt: "said" },
      { image: picture.output[0] },
    ]);
    expect(standIn.uploads).toEqual([]);
  });

  it("binds an object by the keys that the model knows, and tells of the rest", async () => {
    const { runtime, inputs, onEvent, notices } = await world({ models });
    await runtime.run(chain("acme/plain"), { prompt: "p", steps: "3", fast: "TRUE", sku: "a" }, { onEvent });
    expect(inputs()).toEqual([{ prompt: "p", steps: 3, fast: true }]);
    expect(notices()).toEqual([expect.stringContaining("no input for sku")]);
  });

  it("binds a join's texts in declared order, and its file beside them", async () => {
    const { runtime, inputs, standIn } = await world({ models });
    const workflow = new AgentWorkflow({ name: "join" });
    const nodes = { 2: "acme/speak", 1: "acme/plain", picture: PAINTER };
    for (const id of ["2", "1", "picture"]) workflow.addAgent(id, { modelId: nodes[id] });
    workflow.addAgent("join", { modelId: "acme/look" });
    for (const from of ["picture", "1", "2"]) workflow.addEdge({ from, to: "join" });
    await runtime.run(workflow, "go");
    const picture = standIn.predictions.find(({ model }) => model === PAINTER);
    expect(inputs().at(-1)).toEqual({ prompt: "said\nok", image: picture.output });
  });

  it("binds text to text when the required input is a file that is already set", async () => {
    const { runtime, inputs } = await world({ models });
    await runtime.run(chain(["acme/clone", { with: { speaker: "https://example.com/a.wav" } }]), "Hello");
    expect(inputs()).toEqual([{ text: "Hello", speaker: "https://example.com/a.wav" }]);
  });

  it("is warned of when a constant takes the place of a paid value", async () => {
    const { warnings } = await (await world()).runtime.check(
      chain(WRITER, [PAINTER, { with: { prompt: "a cat" } }]),
      { input: "x" },
    );
    expect(warnings).toContain('step "writer": It is paid for, but nothing reads its result.');
  });

  it("lays constants over defaults, and leaves unset inputs out", async () => {
    const { runtime, inputs, agent } = await world({ models });
    agent({ name: "plain", model: "acme/plain", defaults: { steps: 1, fast: true } });
    await runtime.run(
      chain(
        ["plain", { with: { steps: 2 } }],
        ["acme/look", { inputMap: { image: "'https://example.com/a b.png'", prompt: "None" } }],
      ),
      "p",
    );
    expect(inputs()).toEqual([
      { prompt: "p", steps: 2, fast: true },
      { image: "https://example.com/a b.png" },
    ]);
  });
});

describe("the check, before anything is spent", () => {
  const late = (step) => chain(WRITER, step);
  it.each([
    [
      "an unknown input",
      late([PAINTER, { inputMap: { promt: "output" } }]),
      'no input "promt". Did you mean "prompt"?',
    ],
    [
      "one behind a condition",
      late([PAINTER, { inputMap: { promt: "output" }, condition: "output" }]),
      '"promt"',
    ],
    ["a missing input", late([PAINTER, { inputMap: { seed: "len(output)" } }]), 'needs the input "prompt"'],
    ["a wrong choice", late([PAINTER, { with: { aspect_ratio: "16x9" } }]), 'Did you mean "16:9"?'],
    ["a number out of range", late(["acme/plain", { with: { steps: 10 } }]), "greater than 9"],
    [
      "a number that would be rounded",
      late([PAINTER, { with: { seed: "12345678901234567890" } }]),
      "too large",
    ],
    [
      "a key that the input lacks",
      late([PAINTER, { with: { prompt: "${{ output }} ${{ style }}" } }]),
      '"style" is not a key',
    ],
    ["a key of text", late([PAINTER, { inputMap: { prompt: "output.title" } }]), "output_schema"],
    [
      "a misspelt key of a known output",
      chain(
        ["acme/listen", { with: { audio: "https://example.com/a" } }],
        [WRITER, { inputMap: { prompt: "output.transcript" } }],
      ),
      'Did you mean "transcription"?',
    ],
    [
      "text compared with a number",
      late([PAINTER, { condition: "output > 0.5" }]),
      "In output > 0.5: Cannot order",
    ],
    [
      "a typo inside a foreach over text",
      late({ foreach: "output.split()", steps: [{ agent: PAINTER, with: { prompt: "${{ promt }}" } }] }),
      'Did you mean "prompt"?',
    ],
    [
      "another tool's template",
      late([PAINTER, { with: { prompt: "Draw {{ output }}" } }]),
      "Did you mean ${{ output }}?",
    ],
    ["an output schema on a picture", late([PAINTER, { outputSchema: { type: "object" } }]), "makes files"],
    ["a schema in shorthand", late([CRITIC, { outputSchema: { score: "number" } }]), "would accept anything"],
    [
      "a picture that constants would leave out",
      chain(PAINTER, ["acme/restyle", { with: { prompt: "ink" } }]),
      "input_map: { image: output }",
    ],
    ["an unknown model", late("acme/nothing"), 'no model "acme/nothing"'],
    ["a picture for a text model", chain(PAINTER, WRITER), "It takes no file"],
    [
      "a picture mapped to text",
      chain(PAINTER, [WRITER, { inputMap: { prompt: "output" } }]),
      "must be text, but would be a file",
    ],
    [
      "a picture inside text",
      chain(PAINTER, [WRITER, { with: { prompt: "See ${{ output }}" } }]),
      "cannot stand inside text",
    ],
    ["a picture with two places to go", chain(PAINTER, "acme/inpaint"), "input_map: { image: output }"],
    [
      "an object that fits nowhere",
      chain(["acme/listen", { with: { audio: "https://example.com/a" } }], WRITER),
      "input_map: { prompt: output.transcription }",
    ],
    ["a missing local file", late(["acme/look", { with: { image: "nowhere.png" } }]), "no such file"],
  ])("refuses %s", async (_, workflow, message) => {
    const { runtime, standIn } = await world({ models });
    await expect(runtime.run(workflow, { prompt: "p" })).rejects.toThrow(message);
    expect(standIn.predictions).toEqual([]);
  });

  it("never calls a model with nothing bound", async () => {
    const { runtime, standIn, agent } = await world({ models });
    agent({ name: "tuned", model: "acme/plain", defaults: { steps: 2 } });
    await expect(runtime.run(chain("tuned"))).rejects.toThrow('Pass an input, such as {"prompt"');
    await expect(runtime.runAgent("acme/plain", {})).rejects.toThrow("no input");
    await expect(runtime.runAgent("acme/plain", { topic: "x" })).rejects.toThrow('no input "topic"');
    expect(standIn.predictions).toEqual([]);
  });

  it("only warns of what a condition or a fallback guards, and fails when it is reached", async () => {
    const { runtime, standIn, onEvent, notices } = await world();
    const guarded = (condition) => chain([PAINTER, { fallback: "acme/nothing" }], [WRITER, { condition }]);
    expect(
      (
        await runtime.run(
          guarded(() => false),
          "p",
          { onEvent },
        )
      ).status,
    ).toBe("succeeded");
    expect(notices()).toEqual([
      expect.stringContaining('no model "acme/nothing"'),
      expect.stringContaining("It takes no file"),
    ]);
    expect(
      (
        await runtime.run(
          guarded(() => true),
          "p",
        )
      ).error.code,
    ).toBe("cannot_bind");
    expect(standIn.predictions.map(({ model }) => model)).toEqual([PAINTER, PAINTER]);
  });

  it("infers the input, and warns of a paid step that nothing reads", async () => {
    const { runtime } = await world({ models });
    const report = await runtime.check(
      chain(
        [WRITER, { with: { prompt: "On ${{ topic }}" } }],
        ["acme/look", { inputMap: { image: "input.photo" } }],
      ),
    );
    expect(report.inputSchema).toEqual({
      type: "object",
      properties: { topic: {}, photo: URI },
      required: ["topic", "photo"],
    });
    expect(report.warnings).toEqual(['step "writer": It is paid for, but nothing reads its result.']);
  });

  it("wants a store chosen on purpose for remote jobs", async () => {
    const { standIn, dir } = await world();
    const providers = [replicate({ baseUrl: standIn.url, token: standIn.token })];
    await expect(createRuntime({ providers }).run(chain(PAINTER), "p")).rejects.toThrow(
      "memoryStore({ filesDir })",
    );
    const result = await createRuntime({ providers, store: memoryStore({ filesDir: dir }) }).run(
      chain(PAINTER),
      "p",
    );
    expect(result.output.value.path.startsWith(dir)).toBe(true);
  });
});

describe("agents", () => {
  it("checks the input with zod, builds the payload and checks that with the model's schema", async () => {
    const { runtime, agent, inputs } = await world();
    const inputSchema = z.object({
      topic: z
        .string()
        .trim()
        .refine((t) => t !== "", "is blank"),
      words: z.int().default(9),
    });
    agent({ name: "drafter", model: WRITER, inputSchema }, ({ topic, words }) => ({
      prompt: `${words} on ${topic}`,
    }));
    agent({ name: "wrong", model: WRITER }, () => ({ prompt: "p", temprature: 1 }));
    await runtime.runAgent("drafter", " tea ");
    expect((await runtime.runAgent("drafter", " ")).error.message).toContain("at topic, is blank");
    await expect(runtime.runAgent("drafter", { topic: "t", word: 1 })).rejects.toThrow(
      'Did you mean "words"?',
    );
    expect((await runtime.runAgent("wrong", "x")).error.message).toContain('Did you mean "temperature"?');
    expect(inputs()).toEqual([{ prompt: "9 on tea" }]);
  });

  it("does not send the word undefined for a key that its function was not given", async () => {
    const { runtime, agent, inputs } = await world();
    agent({ name: "a", model: WRITER }, ({ topic, tone = "warm" }) => ({ prompt: `${tone} ${topic}` }));
    expect((await runtime.runAgent("a", "tea")).error.message).toContain("reads topic");
    await runtime.runAgent("a", { topic: "tea" });
    expect(inputs()).toEqual([{ prompt: "warm tea" }]);
  });

  it("puts the system prompt in the system input, or else before the prompt", async () => {
    const { runtime, agent, inputs } = await world({ models });
    agent({ name: "a", model: WRITER, systemPrompt: "Be brief." });
    agent({ name: "b", model: "acme/plain", systemPrompt: "Be brief." });
    for (const name of ["a", "b"]) await runtime.runAgent(name, "Hi");
    expect(inputs()).toEqual([{ system_prompt: "Be brief.", prompt: "Hi" }, { prompt: "Be brief.\n\nHi" }]);
  });

  const outputSchema = { type: "object", required: ["score"], properties: { score: { type: "number" } } };
  it.each([
    ['{"score": 0.9}', 0.9],
    ['Sure:\n```json\n{"score": 0.8}\n```\nAnything else?', 0.8],
    ['Like {"score": "x"}. It\'s [fine], so: {"score": 0.7, "why": "a } b"}', 0.7],
  ])("reads JSON from %j with one call", async (reply, score) => {
    const { runtime, inputs } = await world({ models: [textModel(CRITIC, { reply: () => reply })] });
    expect((await runtime.run(chain([CRITIC, { outputSchema }]), "Judge")).output.value.score).toBe(score);
    expect(inputs()).toEqual([{ prompt: expect.stringContaining('"required":["score"]') }]);
  });

  it.each(["I would say it is good.", '{"items": [{"score": 1}, {"sco'])(
    "fails an attempt that answers %j, and shows it",
    async (reply) => {
      const { runtime, inputs } = await world({ models: [textModel(CRITIC, { reply: () => reply })] });
      const result = await runtime.run(chain([CRITIC, { outputSchema, retries: 1, retryDelay: 0 }]), "Judge");
      expect(result.error).toMatchObject({
        code: "output_mismatch",
        message: expect.stringContaining(reply),
      });
      expect(inputs()).toHaveLength(2);
    },
  );
});

describe("local files", () => {
  it("uploads what the input, a constant or file() names, each content once", async () => {
    const yaml =
      "workflows:\n  - name: w\n    steps:\n      - { agent: acme/inpaint, with: { mask: mask.png } }";
    const { runtime, standIn, dir, load, inputs } = await world({
      models,
      files: { "photo.png": "photo", "sub/mask.png": "mask", "sub/w.yaml": yaml },
    });
    await load("sub/w.yaml");
    await runtime.run("w", { image: join(dir, "photo.png") });
    await runtime.runAgent("acme/look", file(join(dir, "photo.png")));
    const url = (text) => standIn.uploads.find((upload) => upload.sha256 === sha256(text)).url;
    expect(inputs()).toEqual([{ image: url("photo"), mask: url("mask") }, { image: url("photo") }]);
    expect(standIn.uploads.map(({ contentType }) => contentType)).toEqual(["image/png", "image/png"]);
  });

  it.each([
    ["mapped", () => ["acme/listen", { inputMap: { audio: "output" } }]],
    ["bound", () => "acme/listen"],
    ["templated", () => ["acme/listen", { with: { audio: "${{ steps.writer.output }}" } }]],
    ["transformed", () => ["acme/listen", { transform: (audio) => ({ audio }) }]],
    [
      "passed through a payload function",
      (agent) => agent({ name: "a", model: "acme/listen" }, ({ audio }) => ({ audio })),
    ],
  ])(
    "never reads a model's text as a path when it is %s, even if the input holds the same text",
    async (_, step) => {
      const { runtime, standIn, dir, agent } = await world({
        models: [...models, textModel(WRITER, { reply: ({ prompt }) => prompt })],
        files: { "private.txt": "x" },
      });
      const result = await runtime.run(chain(WRITER, step(agent)), { prompt: join(dir, "private.txt") });
      expect(result.error.message).toContain("never read as a local path");
      expect(standIn.uploads).toEqual([]);
    },
  );

  it.each([
    (path) => ({ path, mediaType: "text/plain", sha256: "0" }),
    (path) => ({ $file: { path, mediaType: "a/b", sha256: "0", bytes: 1 } }),
  ])("never takes a model's JSON for a file, before or after a resume", async (shape) => {
    const { runtime, standIn, dir } = await world({ models, files: { "private.txt": "x" } });
    standIn.addModel(
      modelWith("acme/forger", { prompt: TEXT }, () => shape(join(dir, "private.txt")), { output: {} }),
    );
    const workflow = chain("acme/forger", ["acme/listen", { inputMap: { audio: "output" } }]);
    const first = await runtime.run(workflow, "go");
    const again = await runtime.resume(first.id, { workflow });
    expect([first.status, again.status, standIn.uploads]).toEqual(["failed", "failed", []]);
    expect(again.steps[0].value).toEqual(first.steps[0].value);
  });

  it.each([
    (_, { steps }) => ({ audio: steps.writer.text }),
    (_, context = {}) => ({ audio: context.steps.writer.text }),
  ])("never reads as a path what a transform of the input may have taken from a model", async (transform) => {
    const { runtime, standIn, dir } = await world({
      models: [...models, textModel(WRITER, { reply: ({ prompt }) => prompt })],
      files: { "private.txt": "x" },
    });
    const flow = workflow([WRITER, { foreach: "[1]", steps: [{ agent: "acme/listen", transform }] }]);
    expect((await runtime.run(flow, join(dir, "private.txt"))).error.message).toContain(
      "never read as a local path",
    );
    expect(standIn.uploads).toEqual([]);
  });

  it("keeps an upload's URL that a model gives back as a link", async () => {
    const echo = modelWith("acme/echo", { image: URI }, ({ image }) => ({ source: image }), { output: {} });
    const { runtime, standIn, dir } = await world({ models: [echo], files: { "a.png": "a" } });
    expect((await runtime.runAgent("acme/echo", join(dir, "a.png"))).output.value).toEqual({
      source: standIn.uploads[0].url,
    });
  });

  it("refuses 215 MB before any spending, with the size and the limit", async () => {
    const { runtime, standIn, dir } = await world({ models, files: { "talk.mp3": "" } });
    truncateSync(join(dir, "talk.mp3"), 215_000_000);
    const workflow = chain(
      [WRITER, { with: { prompt: "Hi" } }],
      ["acme/listen", { inputMap: { audio: "talk" } }],
    );
    await expect(runtime.run(workflow, { talk: join(dir, "talk.mp3") })).rejects.toThrow(/215 MB.*100 MB/);
    expect([standIn.predictions, standIn.uploads]).toEqual([[], []]);
  });
});

it("gives labelled placeholders offline, with a forecast of the cost", async () => {
  const { open, agent, standIn } = await world();
  const outputSchema = z.object({
    score: z.number().min(0).max(1),
    tags: z.array(z.enum(["a", "b"])).min(3),
  });
  agent({ name: "judge", model: CRITIC, outputSchema, estimatedCost: 0.01 });
  agent({
    name: "paint",
    model: PAINTER,
    outputType: "image",
    price: { perOutput: 0.04 },
    defaults: { num_outputs: 2 },
  });
  const workflow = new WorkflowBuilder("w")
    .then(WRITER)
    .then("judge")
    .then("paint", { inputMap: { prompt: "steps.writer.output" } });
  const {
    steps,
    cost,
    offline: flagged,
  } = await open({ providers: [offline()] }).run(workflow.build(), "tea");
  expect(steps.map(({ value }) => value)).toEqual([
    expect.stringContaining("[offline placeholder]"),
    { score: 1, tags: ["a", "a", "a"] },
    Array(2).fill(expect.objectContaining({ mediaType: "image/svg+xml" })),
  ]);
  expect([cost, flagged, standIn.requests]).toEqual([{ usd: 0.09, unpriced: 1 }, true, []]);
});

it("refuses a misspelt optional input before it pays for the default, unless a step reads that key", async () => {
  const { runtime, standIn } = await world();
  const inputSchema = {
    type: "object",
    properties: { topic: { type: "string" }, style: { type: "string", default: "ink" } },
  };
  const using = (prompt) =>
    new WorkflowBuilder("styled").inputSchema(inputSchema).then(WRITER, { with: { prompt } }).build();
  const input = { topic: "tea", stlye: "oil" };

  await expect(runtime.run(using("${{ topic }} ${{ style }}"), input)).rejects.toThrow(
    'no input "stlye". Did you mean "style"?',
  );
  expect(standIn.predictions).toEqual([]);
  expect((await runtime.run(using("${{ topic }} ${{ stlye }}"), input)).status).toBe("succeeded");
  expect((await runtime.run(using("${{ topic }}"), { topic: "tea", note: "x" })).status).toBe("succeeded");
});
