import type { AgentMetadata, Schema, ToolMetadata } from "@replicate-agent/core";
import type { CallSpec, Condition, GroupSettings, Optimize, Step, WorkflowDefinition } from "./workflow.js";

// Steps as people write them: YAML's keys, in camelCase.

export interface CallOptions extends Omit<CallSpec, "action" | "outputSchema"> {
  readonly outputSchema?: Schema;
}

export interface StepOptions
  extends CallOptions,
    Pick<Step, "condition" | "transform" | "role" | "streaming" | "origin"> {
  /** Defaults to the target's name. */
  readonly id?: string;
  /** Tried when the step has failed. Without a mapping of its own, it gets the step's. */
  readonly fallback?: string | AgentMetadata | (OneSimpleAction<SimpleActions> & CallOptions);
}

interface SimpleActions {
  readonly agent: string | AgentMetadata;
  readonly tool: string | ToolMetadata;
  readonly workflow: string | WorkflowDefinition;
  readonly route: { readonly tags: readonly string[]; readonly optimize?: Optimize };
  readonly value: string;
}

export interface LoopDeclaration<Inner> {
  readonly steps: readonly Inner[];
  /** Tested after each round. */
  readonly until?: Condition;
  /** Default 3. */
  readonly maxIterations?: number;
  /** An expression that scores a round. Later steps see the highest, and not the last. */
  readonly best?: string;
}

/** The keys that say what a step does, with `Inner` for the steps nested in it. */
export interface ActionFields<Inner> extends SimpleActions, Required<GroupSettings> {
  readonly approval: string;
  readonly choose: string;
  readonly parallel: readonly Inner[];
  readonly foreach: string;
  readonly steps: readonly Inner[];
  readonly loop: LoopDeclaration<Inner>;
}

/** Some of the fields and none of the others, so that a step cannot do two things. */
type Only<Fields, Needed extends keyof Fields, Allowed extends keyof Fields = never> = Pick<Fields, Needed> &
  Partial<Pick<Fields, Allowed>> & { readonly [Key in Exclude<keyof Fields, Needed | Allowed>]?: never };

type OneSimpleAction<Fields extends Record<keyof SimpleActions, unknown>> = {
  [Kind in keyof SimpleActions]: Only<Fields, Kind>;
}[keyof SimpleActions];

export type OneAction<Fields extends Record<keyof ActionFields<unknown>, unknown>> =
  | OneSimpleAction<Fields>
  | Only<Fields, "approval", "choose">
  | Only<Fields, "parallel", keyof GroupSettings>
  | Only<Fields, "foreach" | "steps", keyof GroupSettings>
  | Only<Fields, "loop">;

// An interface, unlike an alias, may refer to itself.
export interface DeclaredFields extends ActionFields<StepLike> {}

export type StepDeclaration = StepOptions & OneAction<DeclaredFields>;

/** A declaration, or just the agent, model, tool or workflow to call. */
export type StepLike = string | AgentMetadata | ToolMetadata | WorkflowDefinition | StepDeclaration;

/** The declaration that calls `step`, or `step` itself if it is one. */
export function declarationOf(step: StepLike): StepDeclaration {
  if (typeof step !== "object" || step === null) return { agent: step };
  if ("safeName" in step) return { agent: step };
  if ("declaresInput" in step) return { tool: step };
  return "edges" in step ? { workflow: step } : step;
}
