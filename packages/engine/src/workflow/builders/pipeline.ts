import { assertName, DefinitionError } from "@replicate-agent/core";
import type { StepDeclaration } from "../declaration.js";
import { defineSteps } from "../define-steps.js";
import { registerWorkflow, type WorkflowRegistry } from "../registry.js";
import type { Workflow, WorkflowHeader } from "./header.js";
import { sequence } from "./sequence.js";

/** A step that `pipelineStep()` has checked. */
export type PipelineStepDefinition = Readonly<StepDeclaration>;

export interface PipelineOptions extends WorkflowHeader {
  readonly steps: readonly (StepDeclaration | PipelineStepDefinition)[];
  readonly registry?: WorkflowRegistry;
}

/** Checks a step, and those nested in it, where it is written. It can then be used in any number of pipelines. */
export function pipelineStep(declaration: StepDeclaration): PipelineStepDefinition {
  defineSteps([declaration]);
  return Object.freeze({ ...declaration });
}

/** Defines a sequence of tools, agents and groups, and registers it as a workflow. */
export function pipeline({ steps, registry, ...header }: PipelineOptions): Workflow {
  assertName("pipeline", header.name);
  if (!Array.isArray(steps) || steps.length === 0) {
    throw new DefinitionError(`Pipeline "${header.name}" needs a list of one or more steps.`, {
      code: "invalid_option",
    });
  }
  return registerWorkflow(sequence(header, steps), registry);
}
