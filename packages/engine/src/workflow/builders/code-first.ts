import {
  type AgentMetadata,
  assertOptions,
  compact,
  DefinitionError,
  isPlainObject,
  rules,
  type ToolMetadata,
} from "@replicate-agent/core";
import type { ActionDeclaration, GroupSettings } from "../declaration.js";
import {
  declarationOf,
  type Only,
  type StepDeclaration,
  type StepLike,
  type StepOptions,
} from "../declaration.js";
import type { StepCallback, WorkflowDefinition } from "../graph.js";
import { mapNestedSteps } from "../kind.js";
import type { Workflow, WorkflowHeader } from "./header.js";
import { sequence } from "./sequence.js";

const GROUP: unique symbol = Symbol.for("replicate-agent.group");

/** What `parallel()` gives: a step of a workflow, or a workflow on its own. */
export interface Group extends Pick<Workflow, "run"> {
  readonly [GROUP]: StepDeclaration;
}

type StepTarget = string | AgentMetadata | ToolMetadata | WorkflowDefinition | Group;

interface CodeOptions extends Omit<StepOptions, "condition" | "transform"> {
  /** The step is skipped unless this holds. */
  readonly when?: StepCallback<boolean> | string;
  /** Makes the step's input from the result before it: text, an object, or a list of texts and files. */
  readonly transform?: StepCallback<NonNullable<unknown>> | string;
}

/**
 * A step of `workflow([...])`: the thing to call, with or without options, or a declaration of any other kind of step.
 */
export type WorkflowStep = StepTarget | CodeStep;

type CodeStep = CodeOptions &
  (({ readonly agent: StepTarget } & Only<"agent">) | ActionDeclaration<readonly WorkflowStep[]>);

/** A sequence written in code. It needs no name, and is not registered. */
export function workflow(steps: readonly WorkflowStep[], header: Partial<WorkflowHeader> = {}): Workflow {
  return sequence({ name: "workflow", ...header }, declarationsOf(steps, "workflow()"));
}

/** Runs steps at once on the same input. A step that fails gives `null`, and the group fails only if all do. */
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
