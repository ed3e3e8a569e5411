/** The start of a program under test. `is<T>()(value)` compiles only if the value has exactly the type `T`. */
export const PRELUDE = `
import { type AgentMetadata, type AgentOptions, type FileValue, type Group, type Handler, type Json, type RunResult, type StepCallback, type StepResult, type Workflow, type WorkflowDefinition, type WorkflowHeader, type WorkflowStep } from "@replicate-agent/engine";
import { AgentBuilder, agent, createRuntime, file, parallel, pipeline, registerWorkflow, tool, WorkflowBuilder, workflow } from "@replicate-agent/engine";
import * as z from "zod";

type Same<A, B> = 0 extends 1 & A ? (0 extends 1 & B ? true : false) : 0 extends 1 & B ? false : [A, B] extends [B, A] ? true : false;
declare function is<T>(): <U>(value: U, ...proof: Same<T, U> extends true ? [] : [never]) => true;
type Draft = { title: string; words: number };
type Verdict = { score: number; verdict: "keep" | "drop" };

const Topic = z.object({ topic: z.string(), count: z.number().default(2) });
const Verdict = z.object({ score: z.number(), verdict: z.enum(["keep", "drop"]) });
const write = agent({ name: "write", inputSchema: Topic, handler: ({ topic, count }) => ({ title: topic, words: count }) });
const judge = agent({ name: "judge", model: "o/m", inputSchema: z.object({ title: z.string() }), outputSchema: Verdict }, ({ title }) => ({ prompt: title }));
const add = tool({ name: "add", inputSchema: z.object({ a: z.number(), b: z.number() }) }, async ({ a, b }) => a + b);
const echo = agent({ name: "echo", handler: (value) => value });
const runtime = createRuntime();
const outputOf = async <Output>(flow: WorkflowDefinition<any, Output>) => null as Output;
`;
