import type { AgentMetadata, JsonSchema } from "@replicate-agent/core";
import { type AgentRegistry, DefinitionError, type ToolRegistry } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { pinSource } from "../values/pinned-sources.js";
import { assertSchema } from "../values/schema/validate.js";
import { compileOptional, compileWith } from "../workflow/expressions.js";
import type {
  Action,
  CallSpec,
  Condition,
  Graph,
  Step,
  Transform,
  WorkflowDefinition,
} from "../workflow/graph.js";
import { assertBuilt, type WorkflowRegistry } from "../workflow/registry.js";
import type { SourceLocation } from "../workflow/source-location.js";
import { at, describeLocation, edgeLocation, stepLocation } from "../workflow/source-location.js";
import { topologyOf } from "../workflow/topology.js";
import type { TransformRegistry } from "../workflow/transforms.js";
import type { CellInPlanning } from "./agent-template.js";
import { Ancestry } from "./ancestry.js";
import type { PlannedCondition, UserFunction } from "./conditions.js";
import { planCondition, planTransform } from "./conditions.js";
import type { CompiledKinds } from "./kind.js";
import { outlineOf } from "./outline.js";
import type { Plan, PlannedAction, PlannedEdge, PlannedGraph, PlannedStep } from "./plan.js";
import type { AgentResources, CallSettings, Target } from "./target.js";
import { bareAgent, targetFor } from "./target.js";

/** Where the planner looks names up. */
export interface Registries {
  readonly agents: AgentRegistry;
  readonly tools: ToolRegistry;
  readonly workflows: WorkflowRegistry;
  readonly transforms: TransformRegistry;
  readonly kinds: CompiledKinds;
}

/** Gives the model and the tools of an agent, if they have been looked up. */
export type Resources = (agent: AgentMetadata) => AgentResources;

/** The handler of an action that calls nothing. It lets the action's input be built in the same way as an agent's. */
const passOn = pinSource("passOn", (input: unknown): unknown => input);

/** Turns a workflow into a plan. It does no I/O: `resolve.ts` looks up models and tools, and hands them in. */
export class Planner {
  /** Every workflow that has been planned, with those that others call. */
  readonly planned: Set<WorkflowDefinition> = new Set();
  /** The workflows that are being planned, outermost first. */
  private readonly open: WorkflowDefinition[] = [];

  /** The cell of the matrix whose steps are being planned, if there is one. */
  cell: CellInPlanning | undefined;

  constructor(
    readonly registries: Registries,
    private readonly resources: Resources = () => ({}),
  ) {}

  workflow(workflow: WorkflowDefinition): Plan {
    assertBuilt(workflow);
    const { name, origin, inputSchema, output } = workflow;
    const location = { label: `workflow "${name}"`, origin };
    if (workflow.steps.length === 0)
      throw new DefinitionError(`${describeLocation(location)} has no steps.`, { code: "empty_workflow" });
    if (inputSchema) at(location, "input_schema", () => assertSchema(inputSchema, "The input schema"));

    this.planned.add(workflow);
    this.open.push(workflow);
    const graph = this.graphIn(undefined, workflow);
    this.open.pop();
    return {
      ...graph,
      workflow,
      location,
      output: compileOptional(output),
      callees: allCallees(graph),
      outline: outlineOf(graph),
    };
  }

  /** Finds a workflow that a step calls, and refuses one that would call itself. */
  calledWorkflow(given: WorkflowDefinition | string): WorkflowDefinition {
    const called = isText(given) ? this.registries.workflows.require(given) : given;
    if (!this.open.includes(called)) return called;
    const cycle = [...this.open.slice(this.open.indexOf(called)), called].map(({ name }) => name);
    throw new DefinitionError(`A workflow cannot call itself: ${cycle.join(" -> ")}. Use a loop.`, {
      code: "cycle",
    });
  }

  /** Plans a graph for one cell of a matrix, or for none. */
  graphIn(cell: CellInPlanning | undefined, graph: Graph): PlannedGraph {
    const outer = this.cell;
    this.cell = cell;
    const planned = this.graph(graph);
    this.cell = outer;
    return planned;
  }

  graph(graph: Graph): PlannedGraph {
    const indexes = new Map(graph.steps.map(({ id }, index) => [id, index]));
    const incoming = graph.steps.map((): PlannedEdge[] => []);
    for (const edge of graph.edges) {
      const { from, to } = edge;
      const location = edgeLocation(edge);
      const [condition, transform] = [
        this.condition(edge.condition),
        this.transform(edge.transform, location),
      ];
      incoming[indexes.get(to) as number]?.push({
        location,
        condition,
        transform,
        from,
        parent: indexes.get(from) as number,
      });
    }

    const steps = graph.steps.map((step, index) => this.step(step, index, incoming[index] ?? []));
    const topology = topologyOf(graph);
    return { shape: graph.shape, steps, topology, ancestry: new Ancestry(graph.shape, steps, topology) };
  }

  action(
    { kind: name, options, drawing }: Pick<Action, "kind" | "options"> & Partial<Action>,
    settings: CallSettings,
  ): PlannedAction {
    const declared = this.registries.kinds[name];
    const parts = declared.plan(options, this, settings);
    const { kind = declared, parameters, callees = [], children = [] } = parts;
    const target = parts.target ?? this.mappingTarget(name, settings);
    return { kind, target, callees, children, parameters, links: drawing?.links ?? [] };
  }

  target(agent: AgentMetadata, settings: CallSettings): Target {
    return targetFor(agent, settings, this.resources(agent));
  }

  /** Makes the target of an action that calls nothing itself, which has only a mapping and settings. */
  mappingTarget(name: string, settings: CallSettings, inputSchema?: JsonSchema): Target {
    return targetFor(bareAgent(name, { handler: passOn, inputSchema }), settings);
  }

  condition(condition: Condition | undefined): PlannedCondition | undefined {
    return condition === undefined ? undefined : planCondition(condition, this.registries.transforms);
  }

  private transform(transform: Transform | undefined, location: SourceLocation): UserFunction | undefined {
    if (transform === undefined) return undefined;
    return at(location, "transform", () => planTransform(transform, this.registries.transforms));
  }

  private step(step: Step, index: number, edges: readonly PlannedEdge[]): PlannedStep {
    const location = stepLocation(step);
    const [condition, transform] = [this.condition(step.condition), this.transform(step.transform, location)];
    const own = this.action(step.action, { location, ...step });
    const fallback =
      step.fallback && this.action(step.fallback.action, fallbackSettings(step, step.fallback));
    const incoming = edges.toSorted((a, b) => a.parent - b.parent);
    return {
      id: step.id,
      hasDefaultId: step.hasDefaultId,
      index,
      location,
      condition,
      transform,
      incoming,
      actions: fallback ? [own, fallback] : [own],
      callees: fallback ? [...own.callees, ...fallback.callees] : own.callees,
      conditions: [...incoming.map((edge) => edge.condition), condition].filter((each) => each !== undefined),
      transforms: [...incoming.map((edge) => edge.transform), transform].filter((each) => each !== undefined),
      saveAs: step.saveAs === undefined ? undefined : compileWith("save_as", step.saveAs),
    };
  }
}

/** Runs a lookup by name, and puts the line of the step's or the fallback's option in front of its error. */
export function lookUpFor<T>({ location, prefix }: CallSettings, option: string, find: () => T): T {
  return at(location, prefix ? "fallback" : option, find);
}

function fallbackSettings(step: Step, fallback: CallSpec): CallSettings {
  const { id, origin, inputMap, outputSchema, allowEmpty, timeout, cache, streaming } = step;
  const borrowsMapping = !fallback.inputMap && !fallback.with && fallback.action.kind !== "value";
  return {
    outputSchema,
    allowEmpty,
    timeout,
    cache,
    streaming,
    ...(borrowsMapping && { inputMap, with: step.with }),
    ...fallback,
    location: { label: `fallback of step "${id}"`, origin },
    prefix: "fallback.",
    borrowsMapping,
  };
}

function allCallees(plan: PlannedGraph): Target[] {
  const found: Target[] = [];
  const collect = (graph: PlannedGraph): void => {
    for (const { callees, actions } of graph.steps) {
      found.push(...callees);
      for (const { children } of actions) children.forEach(collect);
    }
  };
  collect(plan);
  return found;
}
