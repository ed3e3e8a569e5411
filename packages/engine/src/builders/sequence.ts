import { defineSteps, type StepOptions } from "../definition/steps.js";
import { defaultRuntime } from "../runtime/default-runtime.js";
import { defineHeader, type Workflow, type WorkflowHeader } from "./header.js";

export type SequenceEntry = readonly [agent: string, options: StepOptions];

/** A sequence is a graph whose edges form a chain. */
export function sequence(header: WorkflowHeader, entries: readonly SequenceEntry[]): Workflow {
  const described = defineHeader(header);
  const steps = defineSteps(entries);
  const workflow: Workflow = {
    ...described,
    shape: "sequence",
    steps,
    edges: steps.slice(1).map((step, index) => ({ from: steps[index]?.id as string, to: step.id })),
    run: (input, options) => defaultRuntime().run(workflow, input, options),
  };
  return workflow;
}
