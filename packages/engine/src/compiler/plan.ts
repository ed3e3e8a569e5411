import type { CompiledExpression } from "@replicate-agent/dsl";
import type { StepOutline } from "../journal/outline.js";
import type { MappedInput } from "../workflow/expressions.js";
import type { Graph, Link, WorkflowDefinition } from "../workflow/graph.js";
import type { SourceLocation } from "../workflow/source-location.js";
import type { Topology } from "../workflow/topology.js";
import type { Ancestry } from "./ancestry.js";
import type { PlannedCondition, UserFunction } from "./conditions.js";
import type { CompiledKind } from "./kind.js";
import type { Target } from "./target.js";

// A plan is a workflow with every name resolved and every expression compiled. Nothing changes it once it is made.

/** What a step or its fallback does. It has the same fields for every kind, so code that walks a plan knows no kinds. */
export interface PlannedAction<Parameters extends object = object> {
  readonly kind: CompiledKind;
  /** Has the step's mapping and settings. For a call, it also has the agent or the tool. */
  readonly target: Target;
  /** The agents and tools that the action itself may call. */
  readonly callees: readonly Target[];
  /** The graphs that the action runs. */
  readonly children: readonly PlannedGraph[];
  /**
   * Everything else that the kind needs. A compiled part keeps the user's text or function as `source`, for the digest.
   */
  readonly parameters: Parameters;
  readonly links: readonly Link[];
}

/** Steps and edges both have these. */
export interface ConditionAndTransform {
  readonly location: SourceLocation;
  readonly condition: PlannedCondition | undefined;
  readonly transform: UserFunction | undefined;
}

export interface PlannedEdge extends ConditionAndTransform {
  readonly from: string;
  /** The index of the step that the edge comes from. */
  readonly parent: number;
}

export interface PlannedStep extends ConditionAndTransform {
  readonly id: string;
  readonly hasDefaultId?: boolean | undefined;
  /** Its index in its graph. */
  readonly index: number;
  /** They are in the order in which the parents were declared. */
  readonly incoming: readonly PlannedEdge[];
  /** Its own action, and then its fallback. */
  readonly actions: readonly [PlannedAction, ...PlannedAction[]];
  /** The agents and tools that those actions themselves may call. */
  readonly callees: readonly Target[];
  /** The conditions of its edges, and then its own. */
  readonly conditions: readonly PlannedCondition[];
  /** The transforms of its edges, and then its own. */
  readonly transforms: readonly UserFunction[];
  /** The template that names its result in a folder of results. It is no part of any step key. */
  readonly saveAs?: MappedInput & { readonly kind: "with" };
}

export interface PlannedGraph {
  readonly shape: Graph["shape"];
  readonly steps: readonly PlannedStep[];
  readonly topology: Topology;
  readonly ancestry: Ancestry;
}

export interface Plan extends PlannedGraph {
  readonly workflow: WorkflowDefinition;
  readonly location: SourceLocation;
  readonly output: CompiledExpression | undefined;
  /** The agents and tools that it may call, at any depth. */
  readonly callees: readonly Target[];
  readonly outline: readonly StepOutline[];
}

/** A plan whose agents have their models and tools. Only `resolvePlan` makes one, and only such a plan is checked or run. */
export interface ResolvedPlan extends Plan {
  readonly isResolved: true;
}

/** Turns values by index into values by step id. */
export function keyedById({ steps }: PlannedGraph, values: readonly unknown[]): Record<string, unknown> {
  return Object.fromEntries(steps.map(({ id, index }) => [id, values[index]]));
}

/** Makes a step that is in no graph, for a call that a handler or a model asks for while the run is under way. */
export function standaloneStep(id: string, action: PlannedAction): PlannedStep {
  const plain = { condition: undefined, transform: undefined, incoming: [], conditions: [], transforms: [] };
  return {
    ...plain,
    id,
    index: 0,
    location: action.target.location,
    actions: [action],
    callees: action.callees,
  };
}
