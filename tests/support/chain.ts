import { AgentWorkflow, WorkflowBuilder } from "@replicate-agent/engine";

/** A sequence named `demo`. Each step is an agent, or `[agent, options]`. */
export function chain(...steps) {
  const builder = new WorkflowBuilder("demo");
  for (const step of steps) builder.then(...[step].flat());
  return builder.build();
}

/** A DAG of `count` unconnected nodes, `n0` to `n…`. */
export function fan(count, node) {
  const workflow = new AgentWorkflow({ name: "fan" });
  for (let n = 0; n < count; n += 1) workflow.addAgent(`n${n}`, typeof node === "function" ? node(n) : node);
  return workflow;
}
