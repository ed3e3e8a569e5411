import { AgentRegistry, agent, createRuntime, memoryStore, WorkflowBuilder } from "@replicate-agent/engine";
import { expect, it } from "vitest";

/** The key that the release journalled for the fallback. It did not record what the fallback had replaced. */
const KEY = "TCU_X9Wp1G7J6YnxDnkXWG0DJYB-EI3vMWi-Qn6ShfU";

it.each([
  [
    "reuses the result of",
    [{ type: "step.succeeded", step: "first", key: KEY, value: "before", ms: 1 }],
    "before",
  ],
  ["goes on with", [], "now"],
])("%s a fallback that the release had begun", async (_, later, value) => {
  const agents = new AgentRegistry();
  agent({ name: "first", handler: () => "tried again", registry: agents });
  // No transpiler can change the source of this function.
  agent({ name: "second", handler: new Function("return 'now'"), registry: agents });
  const workflow = new WorkflowBuilder("demo").then("first", { fallback: "second" }).build();

  const store = memoryStore();
  const hold = await store.create({ id: "old", workflow: "demo", offline: false });
  const records = [
    { type: "run.created", input: "tea", cwd: process.cwd() },
    { type: "run.started", settings: {} },
    { type: "step.retrying", step: "first", key: KEY, work: 1, attempt: 0 },
    ...later,
  ];
  for (const record of records) hold.append({ ...record, at: 0 });
  await hold.release("paused");

  const { output } = await createRuntime({ agents, store }).resume("old", { workflow });
  expect(output.value).toBe(value);
});
