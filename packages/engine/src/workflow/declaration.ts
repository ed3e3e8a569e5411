import type { AgentMetadata, Schema, ToolMetadata } from "@replicate-agent/core";
import type {
  Action,
  CallSpec,
  Condition,
  GroupSettings,
  Optimize,
  Step,
  WorkflowDefinition,
} from "./graph.js";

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
  readonly fallback?: string | AgentMetadata | (SimpleAction & CallOptions);
}

type ActionKey = Action["kind"] | "choose" | "steps" | keyof GroupSettings;

/** Refuses the keys of every other kind of step, so that a step cannot do two things. */
export type Only<Own extends ActionKey> = { readonly [Key in Exclude<ActionKey, Own>]?: never };

type SimpleAction =
  | ({ readonly agent: string | AgentMetadata } & Only<"agent">)
  | ({ readonly tool: string | ToolMetadata } & Only<"tool">)
  | ({ readonly workflow: string | WorkflowDefinition } & Only<"workflow">)
  | ({ readonly route: { readonly tags: readonly string[]; readonly optimize?: Optimize } } & Only<"route">)
  | ({ readonly value: string } & Only<"value">);

/** The kinds of step that hold no others. */
export type FlatAction =
  SimpleAction | ({ readonly approval: string; readonly choose?: string } & Only<"approval" | "choose">);

export interface ParallelAction<Inner>
  extends Partial<GroupSettings>,
    Only<"parallel" | keyof GroupSettings> {
  readonly parallel: readonly Inner[];
}

export interface ForeachAction<Inner>
  extends Partial<GroupSettings>,
    Only<"foreach" | "steps" | keyof GroupSettings> {
  /** An expression that gives a list. */
  readonly foreach: string;
  readonly steps: readonly Inner[];
}

export interface LoopAction<Inner> extends Only<"loop"> {
  readonly loop: {
    readonly steps: readonly Inner[];
    /** Tested after each round. */
    readonly until?: Condition;
    /** Default 3. */
    readonly maxIterations?: number;
    /** An expression that scores a round. Later steps see the highest, and not the last. */
    readonly best?: string;
  };
}

export type ActionDeclaration =
  FlatAction | ParallelAction<StepLike> | ForeachAction<StepLike> | LoopAction<StepLike>;

export type StepDeclaration = StepOptions & ActionDeclaration;

/** A declaration, or just the agent, model, tool or workflow to call. */
export type StepLike = string | AgentMetadata | ToolMetadata | WorkflowDefinition | StepDeclaration;

/** The declaration that calls `step`, or `step` itself if it is one. */
export function declarationOf(step: StepLike): StepDeclaration {
  if (typeof step !== "object" || step === null) return { agent: step };
  if ("safeName" in step) return { agent: step };
  if ("declaresInput" in step) return { tool: step };
  return "edges" in step ? { workflow: step } : step;
}
