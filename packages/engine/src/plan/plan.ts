import { type AgentRegistry, DefinitionError } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import { compileExpression } from "../dataflow/compile.js";
import { assertBuilt } from "../definition/registry.js";
import { at, describeSite, type Site } from "../definition/site.js";
import { edgeSite, stepSite } from "../definition/steps.js";
import { topologyOf } from "../definition/topology.js";
import type { ConditionFunction, TransformFunction, TransformRegistry } from "../definition/transforms.js";
import type { Condition, Edge, Step, Transform, WorkflowDefinition } from "../definition/workflow.js";
import type { Topology } from "../scheduler/schedule.js";
import { assertSchema } from "../schema/validate.js";
import { Ancestry } from "./ancestry.js";
import { type Target, targetsOf } from "./target.js";

/** A condition, ready to be tested. `name` is what a skipped step's reason calls it. */
export type Guard = { readonly name: string } & (
  | { readonly expression: CompiledExpression; readonly test?: undefined }
  | { readonly test: ConditionFunction; readonly expression?: undefined }
);

/** What steps and edges share. */
export interface Passage {
  readonly site: Site;
  readonly guard: Guard | undefined;
  readonly transform: TransformFunction | undefined;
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
  readonly targets: readonly Target[];
}

/** A workflow with every name resolved and every expression compiled. */
export interface Plan {
  readonly workflow: WorkflowDefinition;
  readonly site: Site;
  readonly steps: readonly PlannedStep[];
  readonly topology: Topology;
  readonly ancestry: Ancestry;
  readonly output: CompiledExpression | undefined;
}

export interface Registries {
  readonly agents: AgentRegistry;
  readonly transforms: TransformRegistry;
}

export function planWorkflow(workflow: WorkflowDefinition, { agents, transforms }: Registries): Plan {
  assertBuilt(workflow);
  const { name, origin, inputSchema, output } = workflow;
  const site = { label: `workflow "${name}"`, origin };
  if (workflow.steps.length === 0) {
    throw new DefinitionError(`${describeSite(site)} has no steps.`, { code: "empty_workflow" });
  }
  if (inputSchema) at(site, "input_schema", () => assertSchema(inputSchema, "The input schema"));
  const topology = topologyOf(workflow);
  const ancestry = new Ancestry(workflow, topology);
  const incoming = workflow.steps.map((): PlannedEdge[] => []);
  for (const edge of workflow.edges) {
    const parent = ancestry.position(edge.from) as number;
    const planned = { ...passage(edge, edgeSite(edge), transforms), from: edge.from, parent };
    incoming[ancestry.position(edge.to) as number]?.push(planned);
  }
  const steps = workflow.steps.map((step, position) => ({
    ...passage(step, stepSite(step), transforms),
    id: step.id,
    position,
    incoming: (incoming[position] ?? []).sort((a, b) => a.parent - b.parent),
    targets: targetsOf(step, agents),
  }));
  const compiled = output === undefined ? undefined : at(site, "output", () => compileExpression(output));
  return { workflow, site, steps, topology, ancestry, output: compiled };
}

function passage({ condition, transform }: Step | Edge, site: Site, registry: TransformRegistry): Passage {
  return {
    site,
    guard: condition === undefined ? undefined : guardFor(condition, registry),
    transform:
      transform === undefined ? undefined : at(site, "transform", () => transformFor(transform, registry)),
  };
}

function guardFor(condition: Condition, registry: TransformRegistry): Guard {
  if (typeof condition === "function") return { name: "its condition", test: condition };
  const test = registry.getCondition(condition);
  return test ? { name: condition, test } : { name: condition, expression: compileExpression(condition) };
}

function transformFor(transform: Transform, registry: TransformRegistry): TransformFunction {
  return typeof transform === "function" ? transform : registry.requireTransform(transform);
}
