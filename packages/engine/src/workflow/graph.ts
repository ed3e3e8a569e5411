import type {
  Access,
  AgentMetadata,
  ErrorInfo,
  JsonSchema,
  Origin,
  ToolMetadata,
  Untyped,
} from "@replicate-agent/core";

export interface StepResult {
  readonly id: string;
  /** `skipped` is only in a callback's `steps`, and in the `output` of a run in which no step ran. */
  readonly status: "succeeded" | "failed" | "paused" | "canceled" | "skipped";
  /** `null` unless the step succeeded. */
  readonly value: Untyped;
  /** The value as people read it: text as it is, files as their paths, a group one member a line, else JSON. */
  readonly text: string;
  readonly error?: ErrorInfo;
}

/** A callback of `workflow([...])`. Before the first step, `previous` holds the input. */
export type StepCallback<T = unknown> = (
  previous: StepResult,
  context: { readonly input: Untyped; readonly steps: Readonly<Record<string, StepResult>> },
) => T | Promise<T>;

/** A registered name or a function of the value. A condition's string may also be an expression. */
export type Callback = string | ((value: Untyped) => unknown) | { readonly onResult: StepCallback };
export type Condition = Callback;
export type Transform = Callback;

export const OPTIMIZE = ["cost", "latency", "balanced"] as const;
export type Optimize = (typeof OPTIMIZE)[number];

export const ERROR_POLICIES = ["fail_fast", "collect_errors"] as const;
export type ErrorPolicy = (typeof ERROR_POLICIES)[number];

export interface GroupSettings {
  readonly errorPolicy: ErrorPolicy;
  readonly maxConcurrency?: number;
}

/** What a step does. */
export type Action =
  /** A name is a registered agent's or a Replicate model's. */
  | { readonly kind: "agent"; readonly agent: string | AgentMetadata }
  | { readonly kind: "tool"; readonly tool: string | ToolMetadata }
  | { readonly kind: "workflow"; readonly workflow: string | WorkflowDefinition }
  | { readonly kind: "route"; readonly tags: readonly string[]; readonly optimize: Optimize }
  | { readonly kind: "value"; readonly value: string }
  | { readonly kind: "approval"; readonly message: string; readonly choose?: string }
  | ({ readonly kind: "parallel"; readonly body: Graph } & GroupSettings)
  | ({ readonly kind: "foreach"; readonly items: string; readonly body: Graph } & GroupSettings)
  | {
      readonly kind: "loop";
      readonly body: Graph;
      readonly until?: Condition;
      readonly maxIterations: number;
      readonly best?: string;
    };

/** What a step and its fallback each say about their work. */
export interface CallSpec {
  readonly action: Action;
  /** Input names to expressions. */
  readonly inputMap?: Readonly<Record<string, string>>;
  /** Input names to constants and `${{ expression }}` templates. */
  readonly with?: Readonly<Record<string, unknown>>;
  readonly outputSchema?: JsonSchema;
  /** Accepts an empty answer from a model even where one would be a failed attempt. Default: the agent's. */
  readonly allowEmpty?: boolean;
  /** Further attempts after a failure that a retry can help. Default 0. */
  readonly retries?: number;
  /** Seconds between attempts. Default 1. */
  readonly retryDelay?: number;
  /** Seconds for one attempt at a model or tool, here or inside this step, after which it is canceled. */
  readonly timeout?: number;
  readonly estimatedCost?: number;
  /** Whether to reuse an earlier run's answer to the same call. Overrides the run's setting. */
  readonly cache?: boolean;
}

export interface Step extends CallSpec {
  /** Unique in its workflow, however deep it is nested. */
  readonly id: string;
  readonly condition?: Condition;
  readonly transform?: Transform;
  readonly fallback?: CallSpec;
  /** A label for people. */
  readonly role?: string;
  readonly streaming?: boolean;
  /** The keys of an object input are this step's inputs, so an unknown one is refused and not dropped. */
  readonly spreadsInput?: boolean;
  readonly origin?: Origin;
}

export interface Edge {
  readonly from: string;
  readonly to: string;
  readonly condition?: Condition;
  readonly transform?: Transform;
  readonly origin?: Origin;
}

/** The one graph that every builder and both YAML shapes produce. A sequence's edges form a chain. */
export interface Graph {
  readonly shape: "sequence" | "dag";
  readonly steps: readonly Step[];
  readonly edges: readonly Edge[];
}

export interface WorkflowDefinition extends Graph {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema?: JsonSchema;
  /** An expression for the run's value. */
  readonly output?: string;
  /** Narrows the access of every tool and handler that it calls. */
  readonly access?: Access;
  readonly origin?: Origin;
}

export function chainOf(steps: readonly Step[]): Graph {
  const edges = steps.slice(1).map((step, index) => ({ from: steps[index]?.id as string, to: step.id }));
  return { shape: "sequence", steps, edges };
}

/** The name of what an action calls, or else its kind. */
export function nameOfAction(action: Action): string {
  switch (action.kind) {
    case "agent":
      return typeof action.agent === "string" ? action.agent : action.agent.safeName;
    case "tool":
      return typeof action.tool === "string" ? action.tool : action.tool.name;
    case "workflow":
      return typeof action.workflow === "string" ? action.workflow : action.workflow.name;
    default:
      return action.kind;
  }
}
