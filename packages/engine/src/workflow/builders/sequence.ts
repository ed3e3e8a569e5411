import type { StepLike } from "../declaration.js";
import { defineSteps } from "../define-steps.js";
import { chainOf } from "../graph.js";
import { bindings } from "../kind.js";
import { defineHeader, type Workflow, type WorkflowHeader } from "./header.js";

export function sequence(header: WorkflowHeader, steps: readonly StepLike[]): Workflow {
  const workflow: Workflow = {
    ...defineHeader(header),
    ...chainOf(defineSteps(steps)),
    run: (input, options) => bindings().run(workflow, input, options),
  };
  return workflow;
}
