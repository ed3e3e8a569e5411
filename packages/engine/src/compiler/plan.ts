import { type AgentRegistry, setOwn, type ToolRegistry } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import type { Topology } from "../execution/scheduler.js";
import type { MappedInput } from "../workflow/expressions.js";
import type { GroupSettings, Optimize, WorkflowDefinition } from "../workflow/graph.js";
import type { WorkflowRegistry } from "../workflow/registry.js";
import type { Site } from "../workflow/source-location.js";
import type { TransformRegistry } from "../workflow/transforms.js";
import type { Ancestry } from "./ancestry.js";
import type { Guard, Hook } from "./conditions.js";
import type { Target } from "./target.js";

/** What a step or its fallback does. `target` has its mapping and settings, and for a `call` its agent or tool. */
export type Work = { readonly target: Target } & (
  | { readonly kind: "call" }
  | {
      readonly kind: "route";
      readonly candidates: readonly Target[];
      readonly tags: readonly string[];
      readonly optimize: Optimize;
    }
  | { readonly kind: "value"; readonly expression: CompiledExpression }
  | {
      readonly kind: "approval";
      readonly message: MappedInput;
      readonly choose: CompiledExpression | undefined;
    }
  | { readonly kind: "workflow"; readonly plan: Plan }
  | ({ readonly kind: "parallel"; readonly body: PlannedGraph } & GroupSettings)
  | ({
      readonly kind: "foreach";
      readonly items: CompiledExpression;
      readonly body: PlannedGraph;
    } & GroupSettings)
  | {
      readonly kind: "loop";
      readonly body: PlannedGraph;
      readonly until: Guard | undefined;
      readonly maxIterations: number;
      readonly best: CompiledExpression | undefined;
    }
);

export type WorkOf<Kind extends Work["kind"]> = Extract<Work, { kind: Kind }>;

/** Work that calls nothing itself. */
export type Construct = Exclude<Work, { kind: "call" | "route" }>;

/** What steps and edges share. */
export interface Passage {
  readonly site: Site;
  readonly guard: Guard | undefined;
  readonly transform: Hook | undefined;
}

export interface PlannedEdge extends Passage {
  readonly from: string;
  readonly parent: number;
}

export interface PlannedStep extends Passage {
  readonly id: string;
  readonly position: number;
  /** In the order in which the parents were declared. */
  readonly incoming: readonly PlannedEdge[];
  /** Its own work, then its fallback's. */
  readonly works: readonly [Work, ...Work[]];
  /** The agents and tools that those may call themselves. */
  readonly callees: readonly Target[];
  /** Its edges' transforms, then its own. */
  readonly transforms: readonly Hook[];
  /** Whether it, or an edge into it, has a condition. */
  readonly isGated: boolean;
}

export interface PlannedGraph {
  readonly shape: "sequence" | "dag";
  readonly steps: readonly PlannedStep[];
  readonly topology: Topology;
  readonly ancestry: Ancestry;
}

/** A workflow with every name resolved and every expression compiled. */
export interface Plan extends PlannedGraph {
  readonly workflow: WorkflowDefinition;
  readonly site: Site;
  readonly output: CompiledExpression | undefined;
  /** The agents and tools that it may call, however deep. */
  readonly callees: readonly Target[];
}

export interface Registries {
  readonly agents: AgentRegistry;
  readonly tools: ToolRegistry;
  readonly workflows: WorkflowRegistry;
  readonly transforms: TransformRegistry;
}

export function isConstruct(work: Work): work is Construct {
  return work.kind !== "call" && work.kind !== "route";
}

/** The agents and tools that a work may call itself. */
export function calleesOf(work: Work): readonly Target[] {
  return work.kind === "route" ? work.candidates : work.kind === "call" ? [work.target] : [];
}

/** From values by position to values by step id. */
export function keyedById({ steps }: PlannedGraph, values: readonly unknown[]): Record<string, unknown> {
  const keyed = {};
  for (const { id, position } of steps) setOwn(keyed, id, values[position]);
  return keyed;
}

/** A step that a handler or a model asks for while the run is under way. */
export function loneStep(id: string, work: Work): PlannedStep {
  return {
    id,
    position: 0,
    site: work.target.site,
    guard: undefined,
    transform: undefined,
    incoming: [],
    works: [work],
    callees: calleesOf(work),
    transforms: [],
    isGated: false,
  };
}
