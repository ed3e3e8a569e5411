import { WorkflowBuilder } from "@replicate-agent/engine";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { writerOn } from "../providers/support.js";
import { modelWith, URI, world } from "../support/world.js";

const MODEL = "acme/model";

/** An agent whose model writes `text` one character at a time. */
function writing(text, options = {}, { truncated = false } = {}) {
  const run = ({ onChunk, reportTruncated }) => {
    for (const character of text) onChunk(character);
    if (truncated) reportTruncated();
    return text;
  };
  return writerOn({ name: "mine", run }, options);
}

describe("reasoning", () => {
  it.each([
    "<think>Hm.</think>A fox.",
    "\n<think>\nHm.\n</think>\n\nA fox.",
    "<think>\n\n</think>\n\nA fox.",
    "<thinking>Hm.</thinking> A fox.",
    "<thought>Hm.</thought><reasoning>So.</reasoning>A fox.",
    "<think>I must end with `</think>` soon, and this is a rather long thought.</think>A fox.",
    "[THINK]Hm.[/THINK]A fox.",
    "◁think▷Hm.◁/think▷A fox.",
    "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>A fox.",
  ])("is in neither the answer nor the chunks of %j", async (text) => {
    const { ask, chunks } = writing(text);
    expect([(await ask("Hi")).output.value, chunks().join("")]).toEqual(["A fox.", "A fox."]);
  });

  it.each(["Hm.\n</think>\n\nA fox.", "Hm</think>A fox.", "Hm. </think> A fox.", "</think>A fox."])(
    "may have only a closing tag, as in %j",
    async (text) => {
      expect((await writing(text).ask("Hi")).output.value).toBe("A fox.");
    },
  );

  it.each([
    "Models write <think>this</think> first.",
    "End it with </think> and answer.",
    "It ends with `</think>`",
    "<think> is a tag that some models write.",
    "<think> and </think> enclose reasoning.",
    "Like so:\n```\n</think>\n```",
    '{"tag": "a</think>b"}',
    "  <b>Bold</b>\n",
  ])("is not seen in %j", async (text) => {
    const { ask, chunks } = writing(text);
    expect([(await ask("Hi")).output.value, chunks().join("")]).toEqual([text, text]);
  });

  it("is no answer if it never closes", async () => {
    const { ask, chunks } = writing(
      '<think>Say {"score": 0.2} or',
      { outputSchema: {} },
      { truncated: true },
    );
    const { error } = await ask("Hi");
    expect([error.code, chunks()]).toEqual(["empty_output", []]);
    expect(error.message).toMatch(/token limit.*reasoning but no answer/);
  });

  it("is taken out of an answer that an earlier release cached whole", async () => {
    const { runtime, standIn } = await world({ models: [textModel(MODEL)] });
    runtime.store.cached = async () => "<think>Hm.</think>A fox.";
    const { output } = await runtime.runAgent(MODEL, "Hi", { cache: true });
    expect([output.value, standIn.predictions.length]).toEqual(["A fox.", 0]);
  });
});

describe("nearly valid JSON", () => {
  const read = (text) => writing(text, { outputSchema: { type: ["object", "array"] } }).ask("Hi");

  it.each([
    ['{"score":0.9,}', { score: 0.9 }],
    ["{'score': 0.9, 'ok': True, 'why': 'a } b'}", { score: 0.9, ok: true, why: "a } b" }],
    ["Here:\n```json\n{score: 0.9 // it's good\n}\n```", { score: 0.9 }],
    ['Not {"score":0.2} but {"score":0.9,}', { score: 0.9 }],
    ['{"why": "two\nlines"}', { why: "two\nlines" }],
    ['["a", "b",]', ["a", "b"]],
    ['{"score":0.9} [see the note]', { score: 0.9 }],
  ])("is read from %j", async (text, value) => {
    expect((await read(text)).output.value).toEqual(value);
  });

  it.each([
    '{"score":0.9',
    '[{"score":0.9},{"sco',
    '```json\n{"score":0.9,',
    "{'why': 'a }', 'more': 'cut",
    'Not {"score":0.2} but {"score":0.',
    '{"score": }',
    '{"score": <number>}',
    '["a", ...]',
    "I cannot help [with that].",
  ])("is not made up from %j", async (text) => {
    expect((await read(text)).error.code).toBe("output_mismatch");
  });

  it("calls a tool, and a call inside reasoning does not", async () => {
    const call = (n) => `{"tool_calls": [{"name": "double", "arguments": {"n": ${n}}},]}`;
    const replies = [`<think>${call(1)}</think>${call(2)}`, '{"answer": "Four.",}'];
    const { runtime, agent, tool } = await world({
      models: [textModel(MODEL, { reply: (_input, { index }) => replies[index] })],
    });
    const asked = [];
    tool({ name: "double", description: "Doubles." }, ({ n }) => asked.push(n));
    agent({ name: "solver", model: MODEL, tools: ["double"] });
    expect([(await runtime.runAgent("solver", "Hi")).output.value, asked]).toEqual(["Four.", [2]]);
  });
});

describe("an empty answer", () => {
  const [prompt, audio] = [{ prompt: "Hi" }, { audio: "https://example.com/quiet.wav" }];
  const [text, list] = [{ type: "string" }, { type: "array", items: { type: "object" } }];
  const inputs = { prompt: text, audio: URI };

  it.each([
    ["blank text for a prompt", prompt, text, " \n", "empty_output"],
    ["null for a prompt", prompt, text, null, "empty_output"],
    ["no file for a file", audio, URI, null, "empty_output"],
    ["an empty list of files", prompt, { type: "array", items: URI }, [], "empty_output"],
    ["a silent transcript", { ...audio, ...prompt }, text, "", undefined],
    ["no detections", audio, list, [], undefined],
    ["nothing found in a prompt", prompt, list, [], undefined],
  ])("is judged rightly: %s", async (_name, input, output, value, code) => {
    const { runtime, agent } = await world({ models: [modelWith(MODEL, inputs, () => value, { output })] });
    agent({ name: "lenient", model: MODEL, allowEmpty: true });
    expect((await runtime.runAgent(MODEL, input)).error?.code).toBe(code);
    expect((await runtime.runAgent("lenient", input)).status).toBe("succeeded");
  });

  it("is accepted in a handler's calls if its agent allows it", async () => {
    const { runtime, agent } = await world({ models: [textModel(MODEL, { reply: () => "" })] });
    agent({ name: "asker", allowEmpty: true, handler: (input, { callAgent }) => callAgent(MODEL, input) });
    expect((await runtime.runAgent("asker", "Hi")).status).toBe("succeeded");
  });

  it("uses a retry, and allowEmpty does not make a finished step run again", async () => {
    const { runtime, standIn } = await world({
      models: [textModel(MODEL, { reply: (_input, { index }) => (index === 0 ? "" : "A fox.") })],
    });
    const demo = (more) =>
      new WorkflowBuilder("demo").then(MODEL, { retries: 1, retryDelay: 0, ...more }).build();
    const { id, output } = await runtime.run(demo({}), "Hi");
    const reused = [];
    const onEvent = (event) => event.type === "step.succeeded" && reused.push(event.reused);
    await runtime.resume(id, { workflow: demo({ allowEmpty: true }), onEvent });
    expect([output.value, standIn.predictions.length, reused]).toEqual(["A fox.", 2, ["journal"]]);
  });
});
