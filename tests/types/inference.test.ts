import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { errorsIn, flaggedLines, programOf, wrongLines } from "./compile.js";
import { PRELUDE } from "./prelude.js";

const EXACT = `
is<number>()("" as string); // wrong
is<number>()(0 as any); // wrong
is<Verdict>()(await outputOf(workflow([write, judge])));
is<number>()(await outputOf(workflow([{ tool: add }])));
is<Draft>()(await outputOf(registerWorkflow(workflow([{ workflow: workflow([workflow([write])]) }]))));
is<Draft | Verdict>()(await outputOf(workflow([write, { agent: judge, when: (r) => is<Draft>()(r.value) }])));
is<Draft | Verdict>()(await outputOf(workflow([{ agent: write, fallback: judge }])));
is<Draft | Verdict>()(await outputOf(workflow([Math.random() > 0.5 ? write : judge])));
is<Draft>()(await outputOf(workflow([write, { approval: "Go on?" }])));
is<Verdict>()(await outputOf(workflow([{ agent: "o/m", outputSchema: Verdict }])));
is<null>()(await outputOf(workflow([tool({ name: "t" }, () => {})])));
is<{ at: string }[]>()(await outputOf(workflow([tool({ name: "t" }, () => [{ at: new Date() }])])));
is<FileValue>()(await outputOf(workflow([tool({ name: "t" }, () => file("a"))])));
is<Json>()(await outputOf(workflow([tool({ name: "t" }, (): Json => 1)])));
is<{ n?: string }>()(await outputOf(workflow([agent({ name: "m", outputSchema: z.object({ n: z.string().transform(Number).default(1) }) })])));
is<number>()(await outputOf(workflow([agent({ name: "a", handler: (text) => \`\${text}\` }), { agent: tool({ name: "t" }, (_) => 1), when: undefined, transform: async (r) => is<string>()(r.value) }])));
workflow([{ agent: write, id: "first", when: (r, { input }) => is<number>()(input.count) && is<string>()(r.value.topic) }, { agent: echo, when: (_, { steps }) => is<Draft | null>()(steps.first.value) }], { inputSchema: Topic });
workflow([write, parallel([judge, { agent: echo, id: "same" }, "o/m"]), { agent: echo, when: ({ value }) => is<Verdict | null>()(value.judge) && is<any>()(value.m) }]);
workflow([write, judge, parallel([{ agent: judge, with: { title: "t" } }]), { agent: echo, when: (r) => is<Verdict | null>()(r.value.judge_2) }]);
is<Draft | null>()((await parallel([parallel([write], { id: "inner" }), write]).run("tea")).output.value.write);
is<number | null>()((await parallel([tool({ name: "t" }, () => 1), agent({ name: "a", handler: () => "" })]).run()).output.value.t);
workflow([parallel([agent({ name: "a", handler: () => "" })]), { agent: echo, when: (r) => is<string | null>()(r.value.a) }]);
const result = await runtime.run(workflow([write]), "tea", { onEvent: (event) => event.type });
if (result.status === "succeeded") is<Draft>()(result.output.value);
else is<string>()(result.error.message);
`;

const LOOSE = `
is<any>()(await outputOf(workflow([write, "o/m"])));
is<any>()(await outputOf(workflow([agent({ name: "o-m", model: "o/m" }, () => ({ prompt: "p" }))])));
is<any>()(await outputOf(workflow([agent({ name: "j", outputSchema: { type: "object" }, handler: () => "{}" })])));
is<any>()(await outputOf(workflow([tool({ name: "t" }, (): unknown => 1)])));
is<any>()(await outputOf(workflow([tool({ name: "t" }, () => { throw new Error(); })])));
is<any>()(await outputOf(workflow([write], { output: "output.title" })));
is<any>()(await outputOf(workflow([{ agent: write, fallback: "o/m" }])));
is<any>()(await outputOf(workflow([write, { foreach: "output", steps: [add, { agent: add, when: (r) => r.value.x }] }])));
is<any>()((await runtime.run("by-name", { any: 1 })).output.value);
is<any>()((await runtime.run("by-name")).output.value);
is<any>()((await new WorkflowBuilder("w").then(write).then(add).build().run()).output.value);
is<any>()((await pipeline({ name: "p", steps: [{ agent: write }] }).run(1)).output.value);
workflow([new AgentBuilder("b").build(), add, agent({ name: "n", handler: (text: string) => text })]).run();
workflow([write, { agent: add, inputMap: { a: "words", b: "words" } }, { agent: judge, transform: "named" }]);
workflow([{ agent: add, transform: (r, { input, steps }) => ({ a: r.value.a, b: input.b ?? steps[r.id]?.value }) }]).run();
workflow([write, parallel([{ agent: judge, when: (r) => is<any>()(r.value) }, parallel([parallel([echo])])])]);

declare const steps: WorkflowStep[], step: WorkflowStep, header: WorkflowHeader, options: AgentOptions, handler: Handler;
declare const input: unknown, row: Record<string, string>, flag: boolean, callback: StepCallback<boolean>;
is<any>()(await outputOf(workflow(steps, header)));
is<any>()(await outputOf(workflow([write, step])));
is<any>()(await outputOf(workflow([agent(options), agent({ name: "h", handler })])));
is<any>()(await outputOf(workflow([...steps, { agent: add, when: (r, { steps }) => r.value.x || steps.a?.text }])));
workflow([write, { agent: judge, when: (r) => is<Draft>()(r.value) }, ...steps, { agent: add, when: (r) => r.value.x }]);
workflow([write, ...(flag ? [judge] : []), { agent: echo, when: (r) => r.value.x }]);
workflow(flag ? [write] : [add, { agent: echo, when: (r) => r.value.x }]);
workflow([1, 2].map((n) => ({ agent: write, id: \`s\${n}\` })));
workflow([write, { agent: judge, when: callback, transform: (r: StepResult) => r.value.x }]);
const list = [write, judge, add];
workflow([parallel(list), ...list]).run(1);
const pair = [write, judge] as const;
workflow([...pair, { agent: echo, when: (r) => r.value.score > 1 }]);
workflow([echo, ...pair, { agent: echo, when: (r) => r.value.score > 1 }]);

const typed = workflow([write, judge], { inputSchema: Topic });
typed.run(input);
typed.run(row);
typed.run(JSON.parse("{}"));
const plain: [Workflow, WorkflowDefinition, Group, AgentMetadata, RunResult] = [typed, typed, parallel([add]), write, await typed.run({ topic: "tea" })];
const made: [ReturnType<typeof workflow>, ReturnType<typeof agent>, ReturnType<typeof tool>, ReturnType<typeof parallel>] = [typed, write, add, parallel([add])];
const forward = (...given: Parameters<typeof runtime.run>) => runtime.run(...given);
const define = (given: Parameters<typeof agent>[0], list: Parameters<typeof workflow>[0]) => [agent(given), workflow(list)];
const { run } = runtime;
run(typed, { topic: "tea" });
runtime.resume("id", { workflow: typed });
agent<{ n: number }>({ name: "n", defaults: { n: 1 }, outputSchema: Verdict, handler: ({ n }) => n.toFixed() });
tool<{ n: number }>({ name: "n", inputSchema: z.object({ n: z.number() }) }, ({ n }) => n.toFixed());
const start = <Input extends { topic: string }>(given: Input) => [typed.run(given), workflow(steps).run(given)];
const ask = <Answer>(schema: z.ZodType<Answer>, answer: Answer) => workflow([write, agent({ name: "a", outputSchema: schema, handler: () => answer })]);
const wrap = <Flow extends Workflow>(flow: Flow) => [runtime.run(flow, 1), flow.run(1)];
interface Tree { label: string; children: Tree[]; parent?: Tree }
const Tree: z.ZodType<Tree, Tree> = z.lazy(() => z.object({ label: z.string(), children: z.array(Tree) }));
workflow([tool({ name: "t" }, (): Tree => ({ label: "", children: [] })), tool({ name: "u", inputSchema: Tree }, (tree) => tree), tool({ name: "v", inputSchema: z.json() }, (json) => json), echo]);
`;

it("infers the exact type of each value", () => {
  expect(flaggedLines(PRELUDE + EXACT)).toEqual(wrongLines(EXACT));
});

it.each([{}, { exactOptionalPropertyTypes: true, noUncheckedIndexedAccess: true }, { strict: false }])(
  "leaves loose what it cannot know, with the options %j",
  (options) => {
    expect(errorsIn([PRELUDE + LOOSE], options)).toEqual([]);
  },
);

it("can write the declarations of a module that exports its workflows", () => {
  const source = `${PRELUDE}
    export const group = parallel([judge, echo]);
    export const preset = agent({ name: "p", inputSchema: Topic, defaults: { topic: "tea" }, handler: () => [new Date()] });
    export const flow = workflow([write, group], { inputSchema: Topic });
    export const result = await flow.run({ topic: "tea" });`;
  expect(errorsIn([source], { noEmit: false, declaration: true })).toEqual([]);
});

const chain = (length, last) => `${PRELUDE}
const step = agent({ name: "step", inputSchema: z.object({ words: z.number() }), handler: ({ words }) => ({ words }) });
workflow([
  write,
${Array.from({ length }, (_, n) => `  { agent: step, id: "s${n}", when: (r) => r.value.words > 0, transform: (r, { steps }) => ({ words: r.value.words + steps.write.value.words }) },`).join("\n")}
  ${last}
]);`;

it("checks the 32nd step of a workflow", () => {
  const source = chain(30, "{ agent: add, when: (r) => r.value.wrds > 0 }, // wrong");
  expect(errorsIn([source]).map(({ message }) => message)).toEqual([
    expect.stringContaining("This step cannot take"),
    expect.stringContaining("Did you mean 'words'?"),
  ]);
});

it("compiles a workflow of 300 steps with bounded work", () => {
  const program = programOf([chain(300, "{ agent: add, when: (r) => is<any>()(r.value) },")]);
  const [name] = program.getRootFileNames();
  expect(program.getSemanticDiagnostics(program.getSourceFile(name))).toEqual([]);
  expect(program.getInstantiationCount()).toBeLessThan(1_000_000);
});

it("compiles the programs in the docs", () => {
  const root = join(import.meta.dirname, "../..");
  const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)];
  // The programs on these pages define no workflow, and are JavaScript with no annotations.
  const untyped = ["docs/expressions.md", "docs/writing-a-provider.md"];
  const blocks = pages
    .filter((page) => page.endsWith(".md") && !untyped.includes(page))
    .flatMap((page) => [...readFileSync(join(root, page), "utf8").matchAll(/^```ts\n(.*?)^```$/gms)])
    .map(([, code]) => code);
  expect(blocks.length).toBeGreaterThan(5);
  expect(errorsIn(blocks)).toEqual([]);
});
