import type { Access, JsonSchema, Origin, Untyped } from "@replicate-agent/core";
import type { Typed } from "@replicate-agent/core/internal";
import type { KindName } from "./declaration.js";
import type { StepResult } from "./running/result.js";

/** A callback of `workflow([...])`. Before the first step, `previous` holds the input. */
export type StepCallback<T = unknown, Previous = Untyped, Input = Untyped, Steps = unknown> = (
  previous: StepResult<Previous>,
  context: { readonly input: Input; readonly steps: Steps & Readonly<Record<string, StepResult>> },
) => T | Promise<T>;

/** A registered name or a function of the value. A condition's string may also be an expression. */
export type Callback = string | ((value: Untyped) => unknown) | { readonly onResult: StepCallback };
export type Condition = Callback;
export type Transform = Callback;

/** What a step does. It has the same fields for every kind of step, so code that walks a graph knows no kinds. */
export interface Action {
  readonly kind: KindName;
  /** The name of the agent, tool or workflow that it calls, or else its kind. */
  readonly name: string;
  /** The options that belong to its kind, with a graph in place of each list of steps. */
  readonly options: object;
  /** The graphs in `options`. */
  readonly children: readonly ChildGraph[];
  readonly drawing: Drawing;
}

export interface ChildGraph extends Graph {
  /** Set if the user has named it, as the key of a mapping. */
  readonly name?: string | undefined;
}

/** How an action appears in a diagram. */
export interface Drawing {
  readonly label: string;
  readonly waitsForPerson?: boolean;
  readonly links?: readonly Link[];
}

/** An arrow between two steps inside an action, by their ids. Unlike edges, links may form cycles. */
export interface Link {
  readonly from: string;
  readonly to: string;
  readonly label: string;
}

/** An action with its settings. A step has one, and so does its fallback. */
export interface CallSpec {
  readonly action: Action;
  /** Maps input names to expressions. */
  readonly inputMap?: Readonly<Record<string, string>>;
  /** Maps input names to constants and `${{ expression }}` templates. */
  readonly with?: Readonly<Record<string, unknown>>;
  readonly outputSchema?: JsonSchema;
  /** Accepts an empty answer from a model even where one would be a failed attempt. Default: the agent's setting. */
  readonly allowEmpty?: boolean;
  /** Further attempts after a failure that a retry can help. Default 0. */
  readonly retries?: number;
  /** Seconds between attempts. Default 1. */
  readonly retryDelay?: number;
  /** Seconds for one attempt at a model or tool, here or inside this step, after which it is canceled. */
  readonly timeout?: number;
  readonly estimatedCost?: number;
  /** Whether to reuse an earlier run's answer to the same call. It overrides the run's setting. */
  readonly cache?: boolean;
}

export interface Step extends CallSpec {
  /** No other step of the workflow has this id, however deep it is nested. */
  readonly id: string;
  /** The user wrote no id, so an edit of other steps may change it. */
  readonly hasDefaultId?: boolean;
  readonly condition?: Condition;
  readonly transform?: Transform;
  readonly fallback?: CallSpec;
  /** A label for people. */
  readonly role?: string;
  /** A template for the name under which the step's result is delivered, without an extension. `/` makes folders. */
  readonly saveAs?: string;
  readonly streaming?: boolean;
  /** The keys of an object input are this step's inputs, so an unknown key is refused and not dropped. */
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

/** The one graph that every builder and both YAML shapes produce. The edges of a sequence form a chain. */
export interface Graph {
  readonly shape: "sequence" | "dag";
  readonly steps: readonly Step[];
  readonly edges: readonly Edge[];
}

export interface WorkflowDefinition<Input = Untyped, Output = Untyped> extends Graph, Typed<Input, Output> {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema?: JsonSchema;
  /** An expression for the run's value. */
  readonly output?: string;
  /** Narrows the access of every tool and handler that the workflow calls. */
  readonly access?: Access;
  readonly origin?: Origin;
}

export function chainOf(steps: readonly Step[]): Graph {
  const edges = steps.slice(1).map((step, index) => ({ from: steps[index]?.id as string, to: step.id }));
  return { shape: "sequence", steps, edges };
}

/** Makes a link from the last step of one sequence to the first step of another. */
export function linkBetween(from: Graph, to: Graph, label: string): Link {
  return { from: from.steps.at(-1)?.id as string, to: to.steps[0]?.id as string, label };
}

/** How a diagram names a condition or a transform. */
export function nameOfCallback(callback: Callback): string {
  if (typeof callback === "string") return callback;
  return `${(typeof callback === "function" ? callback : callback.onResult).name || "function"}()`;
}
