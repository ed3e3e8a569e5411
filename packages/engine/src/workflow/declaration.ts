import type { AgentMetadata, Schema, ToolMetadata } from "@replicate-agent/core";
import type { CallSpec, Condition, Step, WorkflowDefinition } from "./graph.js";

// These are the types of steps as people write them in code. YAML has the same keys, in snake_case.

export type Optimize = "cost" | "latency" | "balanced";

export interface GroupSettings {
  /** With `collect_errors`, a member that fails gives `null`. Default `fail_fast`. */
  readonly errorPolicy?: "fail_fast" | "collect_errors";
  readonly maxConcurrency?: number;
}

/**
 * The options of each kind of step, by the key that names the kind. `Steps` is the type of a nested list of steps.
 * Each kind listed here must have a module in `execution/kinds`, whose schema must have exactly these options.
 */
export interface KindOptions<Steps> {
  /** A name is that of a registered agent or of a Replicate model. In a matrix it may be `${{ matrix.NAME }}`. */
  agent: { readonly agent: string | AgentMetadata };
  tool: { readonly tool: string | ToolMetadata };
  workflow: { readonly workflow: string | WorkflowDefinition };
  route: { readonly route: { readonly tags: readonly string[]; readonly optimize?: Optimize } };
  value: { readonly value: string };
  approval: {
    readonly approval: string;
    readonly choose?: string;
    /** The id of an earlier step. A rejection buys a new take of that step and asks again, instead of failing. */
    readonly redo?: string;
  };
  parallel: GroupSettings & { readonly parallel: Steps };
  foreach: GroupSettings & {
    /** An expression that gives a list. */
    readonly foreach: string;
    readonly steps: Steps;
  };
  matrix: GroupSettings & {
    /** The values of each axis, which are constants. The steps run once for each combination. */
    readonly matrix: { readonly [axis: string]: readonly unknown[] };
    readonly steps: Steps;
  };
  loop: {
    readonly loop: {
      readonly steps: Steps;
      /** It is tested after each round. */
      readonly until?: Condition;
      /** Default 3. */
      readonly maxIterations?: number;
      /** An expression that scores a round. Later steps see the round with the highest score, and not the last. */
      readonly best?: string;
    };
  };
  states: {
    /** The states by name. The first is the start. */
    readonly states: { readonly [name: string]: State<Steps> };
    /** The most visits to all states together. A step that needs more fails. Default 25. */
    readonly maxVisits?: number;
  };
}

export interface State<Steps> {
  readonly steps: Steps;
  /**
   * The state to visit next, or a list of transitions. The first transition whose condition holds is taken, and if
   * there is none, the step ends.
   */
  readonly next?: string | readonly { readonly to: string; readonly condition?: Condition }[];
}

export type KindName = keyof KindOptions<never>;

type KeyOfKind<Kind extends KindName> = { [Each in Kind]: keyof KindOptions<never>[Each] }[Kind];

/** Refuses the keys of every other kind of step, so that a step cannot do two things. */
export type Only<Kind extends KindName> = {
  readonly [Key in Exclude<KeyOfKind<KindName>, KeyOfKind<Kind>>]?: never;
};

/** The options of exactly one of these kinds. */
export type ActionDeclaration<Steps, Kind extends KindName = KindName> = {
  [Each in Kind]: KindOptions<Steps>[Each] & Only<Each>;
}[Kind];

/** A fallback holds no steps and asks no person. */
export const FALLBACK_KINDS = ["agent", "tool", "workflow", "route", "value"] as const;

export interface CallOptions extends Omit<CallSpec, "action" | "outputSchema"> {
  readonly outputSchema?: Schema;
}

export interface StepOptions
  extends CallOptions,
    Pick<Step, "condition" | "transform" | "role" | "saveAs" | "streaming" | "origin"> {
  /** Default: the name of what the step calls. */
  readonly id?: string;
  /** The fallback is tried when the step has failed. If it has no mapping of its own, it uses the step's mapping. */
  readonly fallback?:
    | string
    | AgentMetadata
    | (ActionDeclaration<never, (typeof FALLBACK_KINDS)[number]> & CallOptions);
}

export type StepDeclaration = StepOptions & ActionDeclaration<readonly StepLike[]>;

/** A declaration, or just the agent, model, tool or workflow to call. */
export type StepLike = string | AgentMetadata | ToolMetadata | WorkflowDefinition | StepDeclaration;

/** Gives the declaration that calls `step`, or `step` itself if it is a declaration. */
export function declarationOf(step: StepLike): StepDeclaration {
  if (typeof step !== "object" || step === null) return { agent: step };
  if ("safeName" in step) return { agent: step };
  if ("declaresInput" in step) return { tool: step };
  return "edges" in step ? { workflow: step } : step;
}
