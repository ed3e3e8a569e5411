import { expect, it } from "vitest";
import { errorsIn } from "./compile.js";
import { PRELUDE } from "./prelude.js";

const CANNOT_TAKE = "This step cannot take the value of the step before it.";
const DECLARED = "workflow([write], { inputSchema: Topic })";

// Each row has a name, a line with a mistake, a part of its error, and the replacement that corrects the line.
const MISTAKES = [
  [
    "a name in place of a list",
    'workflow("write");',
    "Argument of type 'string' is not assignable",
    ['"write"', '["write"]'],
  ],
  [
    "a run's input of the wrong type",
    "workflow([write]).run({ topic: 1 });",
    "Type 'number' is not assignable to type 'string'",
    ["1", '"tea"'],
  ],
  [
    "a wrong input given to a runtime",
    'runtime.run(workflow([write]), { topic: "tea", count: "two" });',
    "Type 'string' is not assignable to type 'number'",
    ["two", "2"],
  ],
  [
    "a wrong input of a run in the background",
    'runtime.start(workflow([write]), { topic: "tea", count: "two" }, { idempotencyKey: "k" });',
    "Type 'string' is not assignable to type 'number'",
    ["two", "2"],
  ],
  [
    "a background run's result of the wrong type",
    "(await (await runtime.start(workflow([add]), { a: 1, b: 2 })).result).output.value satisfies string;",
    "Type 'number' does not satisfy",
    ["string", "number"],
  ],
  [
    "a run's input that lacks a key",
    "workflow([add]).run({ a: 1 });",
    "Property 'b' is missing",
    ["a: 1", "a: 1, b: 2"],
  ],
  [
    "a misspelt key of a declared input",
    `${DECLARED}.run({ topik: "tea" });`,
    "Did you mean to write 'topic'?",
    ["topik", "topic"],
  ],
  ["a run with no input", "workflow([write]).run();", "arguments, but got", ["run()", 'run("tea")']],
  [
    "a runtime's run with no input",
    `runtime.run(${DECLARED});`,
    "arguments, but got",
    ["));", '), { topic: "tea" });'],
  ],
  [
    "a wrong input of a group",
    "parallel([write, judge]).run({ topic: 'tea', count: 1 });",
    "'title' is missing",
    ["count: 1", "title: 'Tea'"],
  ],
  [
    "a misspelt key in when",
    "workflow([write, { agent: judge, when: (r) => r.value.wrds > 1 }]);",
    "Did you mean 'words'?",
    ["wrds", "words"],
  ],
  [
    "a wrong type in transform",
    "workflow([write, { agent: echo, transform: (r) => r.value.words.trim() }]);",
    "'trim' does not exist on type 'number'",
    ["words", "title"],
  ],
  [
    "a misspelt key of an earlier step",
    "workflow([write, judge, { agent: echo, transform: (_, { steps }) => steps.write.value.titel }]);",
    "Did you mean 'title'?",
    ["titel", "title"],
  ],
  [
    "a misspelt key of the input in a callback",
    "workflow([{ agent: write, when: (_, { input }) => input.cont > 1 }], { inputSchema: Topic });",
    "Did you mean 'count'?",
    ["cont", "count"],
  ],
  [
    "a transform that gives the wrong input",
    "workflow([write, { agent: add, transform: (r) => ({ a: r.value.words }) }]);",
    "This step cannot take what its transform returns. Its input 'b' would be missing or of the wrong type.",
    ["a: r", "b: 1, a: r"],
  ],
  [
    "a step that cannot take an object",
    "workflow([judge, judge]);",
    `${CANNOT_TAKE} Its input 'title' would be missing or of the wrong type. Add a transform.`,
    ["[judge", "[write"],
  ],
  [
    "a step that cannot take a number",
    "workflow([add, { agent: judge, retries: 1 }]);",
    CANNOT_TAKE,
    ["add", "write"],
  ],
  [
    "a wrong step after a callback",
    "workflow([write, { agent: add, transform: (r) => ({ a: r.value.words, b: 1 }) }, judge]);",
    CANNOT_TAKE,
    ["judge", "echo"],
  ],
  [
    "a member of a group that cannot take the value",
    "workflow([write, parallel([judge, add])]);",
    CANNOT_TAKE,
    ["add", "echo"],
  ],
  [
    "a nested workflow that cannot take the value",
    "workflow([add, workflow([judge])]);",
    CANNOT_TAKE,
    ["add", "write"],
  ],
  [
    "a first step that cannot take the declared input",
    "workflow([add], { inputSchema: Topic });",
    "This step cannot take the run's input.",
    ["add", "write"],
  ],
  [
    "a handler's value of the wrong type",
    'agent({ name: "h", outputSchema: Verdict, handler: () => ({ score: "1", verdict: "keep" }) });',
    "Types of property 'score' are incompatible",
    ['"1"', "1"],
  ],
  [
    "an async handler's value that lacks a key",
    'agent({ name: "h", outputSchema: Verdict, handler: async (_) => ({ verdict: "keep" }) });',
    "Property 'score' is missing",
    ["{ verdict", "{ score: 1, verdict"],
  ],
  [
    "a handler's value that is not a choice",
    'agent({ name: "h", outputSchema: Verdict, handler: (score) => ({ score, verdict: "maybe" }) });',
    `Type '"maybe"' is not assignable`,
    ["maybe", "keep"],
  ],
  [
    "a handler that returns nothing",
    'agent({ name: "h", outputSchema: z.number(), handler: async () => { 1; } });',
    "Type 'void' is not assignable",
    ["1;", "return 1;"],
  ],
  [
    "a misspelt key of the result",
    '(await workflow([write, judge]).run("tea")).output.value.scor;',
    "Did you mean 'score'?",
    ["scor", "score"],
  ],
  [
    "a runtime's result of the wrong type",
    "(await runtime.run(workflow([add]), { a: 1, b: 2 })).output.value satisfies string;",
    "Type 'number' does not satisfy",
    ["string", "number"],
  ],
  [
    "the value of a run that failed",
    '{ const r = await workflow([write]).run("tea"); if (r.status === "failed") r.output.value.title; }',
    "'title' does not exist on type 'never'",
    ["failed", "succeeded"],
  ],
  [
    "a member that may have failed",
    '(await parallel([write]).run("tea")).output.value.write.title;',
    "possibly 'null'",
    ["[write]", '[write], { errorPolicy: "fail_fast" }'],
  ],
  [
    "a misspelt member",
    '(await parallel([write]).run("tea")).output.value.writ;',
    "Did you mean 'write'?",
    ["writ;", "write;"],
  ],
  [
    "the value of a step that may be skipped",
    'workflow([write, { agent: judge, when: "True" }, { agent: echo, when: (r) => r.value.score > 1 }]);',
    "'score' does not exist",
    [', when: "True"', ""],
  ],
  [
    "a misspelt key of the header",
    'workflow([write], { nmae: "w" });',
    "'nmae' does not exist",
    ["nmae", "name"],
  ],
].map(([name, line, message, [wrong, right]]) => ({
  name,
  line,
  message,
  corrected: line.replace(wrong, right),
}));

const errors = errorsIn([PRELUDE + MISTAKES.flatMap(({ line, corrected }) => [line, corrected]).join("\n")]);
const messagesAt = (text) => errors.filter(({ line }) => line === text).map(({ message }) => message);

it.each(MISTAKES)("reports $name, and accepts its correction", ({ line, message, corrected }) => {
  expect(messagesAt(line)).toEqual([expect.stringContaining(message)]);
  expect(messagesAt(corrected)).toEqual([]);
});
