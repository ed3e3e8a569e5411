import type { JsonSchema, Origin, Untyped } from "@replicate-agent/core";

/** A registered condition's name, an expression, or a function of the value. */
export type Condition = string | ((value: Untyped) => unknown);

/** A registered transform's name, or a function of the value. */
export type Transform = string | ((value: Untyped) => unknown);

/** What a step and its fallback each say about their call. */
export interface CallSpec {
  /** A registered agent's name, or a Replicate model. */
  readonly agent: string;
  /** Input names to expressions. */
  readonly inputMap?: Readonly<Record<string, string>>;
  /** Input names to constants and `${{ expression }}` templates. */
  readonly with?: Readonly<Record<string, unknown>>;
  readonly outputSchema?: JsonSchema;
  /** Further attempts after a failure that a retry can help. Default 0. */
  readonly retries?: number;
  /** Seconds between attempts. Default 1. */
  readonly retryDelay?: number;
  /** Seconds for one attempt, after which its job is canceled. */
  readonly timeout?: number;
  readonly estimatedCost?: number;
  /** Whether to reuse an earlier run's answer to the same call. Overrides the run's setting. */
  readonly cache?: boolean;
}

export interface Step extends CallSpec {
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
export interface WorkflowDefinition {
  readonly name: string;
  readonly description?: string;
  readonly shape: "sequence" | "dag";
  readonly steps: readonly Step[];
  readonly edges: readonly Edge[];
  readonly inputSchema?: JsonSchema;
  /** An expression for the run's value. */
  readonly output?: string;
  readonly origin?: Origin;
}
