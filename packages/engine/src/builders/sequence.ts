import type { StepLike } from "../definition/declaration.js";
import { defineSteps } from "../definition/steps.js";
import { chainOf } from "../definition/workflow.js";
import { defaultRuntime } from "../runtime/default-runtime.js";
import { defineHeader, type Workflow, type WorkflowHeader } from "./header.js";

export function sequence(header: WorkflowHeader, steps: readonly StepLike[]): Workflow {
  const workflow: Workflow = {
    ...defineHeader(header),
    ...chainOf(defineSteps(steps)),
    run: (input, options) => defaultRuntime().run(workflow, input, options),
  };
  return workflow;
}
