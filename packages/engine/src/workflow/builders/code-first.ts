import {
  assertOptions,
  compact,
  DefinitionError,
  isPlainObject,
  rules,
  type Untyped,
} from "@replicate-agent/core";
import type { Infer } from "@replicate-agent/core/internal";
import type { GroupSettings } from "../declaration.js";
import { declarationOf, type StepDeclaration, type StepLike } from "../declaration.js";
import type { StepCallback } from "../graph.js";
import { mapNestedSteps } from "../kind.js";
import { type CodeStep, GROUP, type Group, type WorkflowStep } from "./code-step.js";
import type { Workflow, WorkflowHeader } from "./header.js";
import { sequence } from "./sequence.js";
import type { GroupOf } from "./types/group.js";
import type { SequenceSteps, WorkflowOf } from "./types/sequence.js";

export type { Group, WorkflowStep };

/** A sequence written in code. It needs no name, and is not registered. */
export function workflow<const Outline, const Steps, Header = unknown>(
  steps: SequenceSteps<Outline, Steps, Header>,
  header?: Partial<WorkflowHeader> | Infer<Header>,
): WorkflowOf<Steps, Header>;
export function workflow(steps: Untyped, header: Untyped = {}): Workflow {
  return sequence({ name: "workflow", ...header }, declarationsOf(steps, "workflow()"));
}

/** Runs steps at once on the same input. A step that fails gives `null`, and the group fails only if all do. */
export function parallel<const Steps, Policy extends GroupSettings["errorPolicy"] = "collect_errors">(
  steps: readonly WorkflowStep[] | Infer<Steps>,
  options?: GroupSettings & { readonly id?: string; readonly errorPolicy?: Policy },
): GroupOf<Steps, NoInfer<Policy>>;
export function parallel(
  steps: readonly WorkflowStep[],
  options: GroupSettings & { readonly id?: string } = {},
): Group {
  assertOptions("parallel()", options, { id: rules.any, errorPolicy: rules.any, maxConcurrency: rules.any });
  const declaration = {
    errorPolicy: "collect_errors",
    ...compact(options),
    parallel: declarationsOf(steps, "parallel()"),
  } as const;
  return { [GROUP]: declaration, run: sequence({ name: "parallel" }, [declaration]).run };
}

/** The plain declaration for any way of writing a step in code. */
export function toDeclaration(step: WorkflowStep | StepLike): StepDeclaration {
  return isGroup(step) ? step[GROUP] : declarationOf(step as StepLike);
}

function declarationsOf(steps: readonly WorkflowStep[], label: string): StepDeclaration[] {
  if (Array.isArray(steps) && steps.length > 0) return steps.map(fromCode);
  throw new DefinitionError(`${label} takes a list of one or more steps.`, { code: "invalid_option" });
}

function fromCode(step: WorkflowStep): StepDeclaration {
  const declaration = toDeclaration(step);
  if (declaration !== step) return declaration;
  if (isPlainObject(step) && "condition" in step) {
    throw new DefinitionError('In workflow() and parallel(), a condition is written as "when".', {
      code: "unknown_key",
    });
  }

  const { when, transform, agent, ...rest } = step as CodeStep;
  const callback = (given: StepCallback | string | undefined) =>
    typeof given === "function" ? { onResult: given } : given;
  const options = mapNestedSteps(rest, (steps) => steps.map(fromCode));
  const callbacks = compact({ condition: callback(when), transform: callback(transform) });
  return {
    ...(agent !== undefined && toDeclaration(agent)),
    ...options,
    ...callbacks,
  } as StepDeclaration;
}

function isGroup(step: unknown): step is Group {
  return typeof step === "object" && step !== null && GROUP in step;
}
