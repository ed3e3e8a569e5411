import { expect, it } from "vitest";
import { flaggedLines, wrongLines } from "./types/compile.js";

// Compiled against the shipped declarations. Each line marked `wrong` must be a type error, and no other may be.
const SOURCE = `
import { AgentWorkflow, agent, parallel, pipeline, tool, WorkflowBuilder, workflow } from "@replicate-agent/engine";
import * as z from "zod";

const a = agent({ name: "a", inputSchema: z.object({ topic: z.string() }) }, ({ topic }) => ({ prompt: topic.trim() }));
const t = tool({ name: "t", inputSchema: z.object({ n: z.number() }) }, async ({ n }, context) => context.readFile(n.toFixed()));
agent({ name: "h", tools: ["t"], handler: async (input, context) => context.callTool("t", input) });
const flow = workflow([
  a, "name", t, parallel([a, { agent: a, retries: 1 }]),
  { agent: a, when: (r) => !!r.text, transform: (r, { steps }) => \`\${r.text} \${steps.a?.text}\`, retries: 1, retryDelay: 2 },
  { agent: parallel([a]), when: async () => true },
  { foreach: "output", steps: [a, { loop: { steps: [{ agent: a, when: (r) => r.value.score < 1 }], until: "True" } }] },
  { approval: "Go on?", choose: "output" },
]);
const text: string = (await flow.run("x")).output.text;
pipeline({ name: "p", steps: [{ tool: "t" }, { parallel: [{ agent: "a" }, { workflow: flow }] }] });
new WorkflowBuilder("w").then(a).then({ route: { tags: ["x"] } }, { fallback: { value: "1" } }).then(parallel([a])).build();
new AgentWorkflow({ name: "g" }).addAgent("a", { modelId: "o/m" }).addAgent("b", { value: "1" });

agent({ name: "a", inputSchema: z.object({ topic: z.string() }) }, ({ title }) => ({ prompt: title })); // wrong
agent({ name: "a" }, () => "not a payload"); // wrong
tool({ name: "t", inputSchema: z.object({ n: z.number() }) }, ({ n }) => n.trim()); // wrong
tool({ name: "t", allowedUrls: [] }, () => 1); // wrong
workflow([42]); // wrong
workflow([() => 1]); // wrong
workflow([{ when: () => true }]); // wrong
workflow([{ agent: a, when: (r) => r.text }]); // wrong
workflow([{ agent: a, when: (r) => r.txt === "" }]); // wrong
workflow([{ agent: a, transform: () => {} }]); // wrong
workflow([{ agent: a, retries: "1" }]); // wrong
workflow([{ agent: a, retry_delay: 1 }]); // wrong
workflow([{ agent: a, tool: t }]); // wrong
workflow([{ foreach: "output" }]); // wrong
workflow([{ agent: a, choose: "output" }]); // wrong
workflow([new WorkflowBuilder("unbuilt")]); // wrong
parallel([a], { errorPolicy: "ignore" }); // wrong
pipeline({ name: "p", steps: [{ parallel: [{ tool: "t", agent: "a" }] }] }); // wrong
pipeline({ name: "p", steps: [{ route: { tags: ["x"], optimize: "speed" } }] }); // wrong
new AgentWorkflow({ name: "g" }).addAgent("a", { modelId: "o/m", agent: "a" }); // wrong
new AgentWorkflow({ name: "g" }).addAgent("a", { role: "critic" }); // wrong
`;

it("makes a type error of wrong use, and of nothing else", () => {
  expect(flaggedLines(SOURCE)).toEqual(wrongLines(SOURCE));
});
