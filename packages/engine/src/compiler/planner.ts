import { DefinitionError, type JsonSchema } from "@replicate-agent/core";
import { assertSchema } from "../values/schema/validate.js";
import { compileExpression, compileWith } from "../workflow/expressions.js";
import {
  type Action,
  type Edge,
  type Graph,
  nameOfAction,
  type Step,
  type WorkflowDefinition,
} from "../workflow/graph.js";
import { assertBuilt } from "../workflow/registry.js";
import { at, describeSite, edgeSite, type Site, stepSite } from "../workflow/source-location.js";
import { topologyOf } from "../workflow/topology.js";
import { agentWork, routeWork } from "./agent-work.js";
import { Ancestry } from "./ancestry.js";
import { guardFor, transformFor } from "./conditions.js";
import {
  calleesOf,
  type Passage,
  type Plan,
  type PlannedEdge,
  type PlannedGraph,
  type PlannedStep,
  type Registries,
  type Work,
} from "./plan.js";
import { bareAgent, type Calling, resolveAgent, type Target, targetFor, toolTarget } from "./target.js";

/** Plans one workflow. */
export class Planner {
  /** The workflows that have been read, called ones too. */
  readonly sources: Set<WorkflowDefinition> = new Set();
  /** The workflows being planned, outermost first. */
  private readonly open: WorkflowDefinition[] = [];

  constructor(private readonly registries: Registries) {}

  workflow(workflow: WorkflowDefinition): Plan {
    assertBuilt(workflow);
    const { name, origin, inputSchema, output } = workflow;
    const site = { label: `workflow "${name}"`, origin };
    if (workflow.steps.length === 0) {
      throw new DefinitionError(`${describeSite(site)} has no steps.`, { code: "empty_workflow" });
    }
    if (inputSchema) at(site, "input_schema", () => assertSchema(inputSchema, "The input schema"));
    this.sources.add(workflow);
    this.open.push(workflow);
    const graph = this.graph(workflow);
    this.open.pop();
    const compiled = output === undefined ? undefined : compileExpression(output);
    return { ...graph, workflow, site, output: compiled, callees: collectCallees(graph, []) };
  }

  private graph(graph: Graph): PlannedGraph {
    const topology = topologyOf(graph);
    const ancestry = new Ancestry(graph, topology);
    const incoming = graph.steps.map((): PlannedEdge[] => []);
    for (const edge of graph.edges) {
      const { site, guard, transform } = this.passage(edge, edgeSite(edge));
      const parent = ancestry.position(edge.from);
      incoming[ancestry.position(edge.to)]?.push({ site, guard, transform, from: edge.from, parent });
    }
    const steps = graph.steps.map((step, position) => this.step(step, position, incoming[position] ?? []));
    return { shape: graph.shape, steps, topology, ancestry };
  }

  private step(step: Step, position: number, incoming: PlannedEdge[]): PlannedStep {
    const { site, guard, transform } = this.passage(step, stepSite(step));
    const works = this.works(step, site);
    incoming.sort((a, b) => a.parent - b.parent);
    return {
      id: step.id,
      position,
      site,
      guard,
      transform,
      incoming,
      works,
      callees: works.flatMap(calleesOf),
      transforms: [...incoming.map((edge) => edge.transform), transform].filter((hook) => hook !== undefined),
      isGated: guard !== undefined || incoming.some((edge) => edge.guard),
    };
  }

  private passage({ condition, transform }: Step | Edge, site: Site): Passage {
    const { transforms } = this.registries;
    return {
      site,
      guard: condition === undefined ? undefined : guardFor(condition, transforms),
      transform:
        transform === undefined
          ? undefined
          : at(site, "transform", () => transformFor(transform, transforms)),
    };
  }

  private works(step: Step, site: Site): PlannedStep["works"] {
    const own = this.work(step.action, { site, ...step });
    const { inputMap, with: constants, outputSchema, allowEmpty, timeout, cache, streaming, fallback } = step;
    if (!fallback) return [own];
    const borrowsMapping = !fallback.inputMap && !fallback.with && fallback.action.kind !== "value";
    const inherited = {
      outputSchema,
      allowEmpty,
      timeout,
      cache,
      streaming,
      ...(borrowsMapping && { inputMap, with: constants }),
    };
    const fallbackSite = { ...site, label: `fallback of step "${step.id}"` };
    const calling = {
      ...inherited,
      ...fallback,
      site: fallbackSite,
      prefix: "fallback.",
      borrowsMapping,
    } as const;
    return [own, this.work(fallback.action, calling)];
  }

  private work(action: Action, calling: Calling): Work {
    const { agents, tools, transforms } = this.registries;
    const resolved = <T>(find: () => T): T =>
      at(calling.site, calling.prefix ? "fallback" : action.kind, find);
    const intake = (inputSchema?: JsonSchema): Target =>
      targetFor(bareAgent(nameOfAction(action), { handler: passOn, inputSchema }), calling);
    const optional = (source: string | undefined) =>
      source === undefined ? undefined : compileExpression(source);
    switch (action.kind) {
      case "agent":
        return agentWork(
          resolved(() => resolveAgent(action.agent, agents)),
          calling,
          agents,
        );
      case "tool": {
        const { tool } = action;
        return {
          kind: "call",
          target: toolTarget(typeof tool === "string" ? resolved(() => tools.require(tool)) : tool, calling),
        };
      }
      case "route":
        return routeWork(action.tags, action.optimize, calling, agents);
      case "workflow": {
        const called = resolved(() => this.callable(action.workflow));
        return { kind: "workflow", target: intake(called.inputSchema), plan: this.workflow(called) };
      }
      case "value":
        return { kind: "value", target: intake(), expression: compileExpression(action.value) };
      case "approval":
        return {
          kind: "approval",
          target: intake(),
          message: compileWith("approval", action.message),
          choose: optional(action.choose),
        };
      case "parallel":
        return { ...action, target: intake(), body: this.graph(action.body) };
      case "foreach":
        return {
          ...action,
          target: intake(),
          body: this.graph(action.body),
          items: compileExpression(action.items),
        };
      case "loop": {
        const until = action.until === undefined ? undefined : guardFor(action.until, transforms);
        return {
          ...action,
          target: intake(),
          body: this.graph(action.body),
          until,
          best: optional(action.best),
        };
      }
    }
  }

  private callable(workflow: string | WorkflowDefinition): WorkflowDefinition {
    const called = typeof workflow === "string" ? this.registries.workflows.require(workflow) : workflow;
    if (!this.open.includes(called)) return called;
    const cycle = [...this.open.slice(this.open.indexOf(called)), called].map(({ name }) => name);
    throw new DefinitionError(`A workflow cannot call itself: ${cycle.join(" -> ")}. Use a loop.`, {
      code: "cycle",
    });
  }
}

function collectCallees({ steps }: PlannedGraph, found: Target[]): Target[] {
  for (const { works } of steps) {
    for (const work of works) {
      if ("body" in work || "plan" in work) collectCallees("body" in work ? work.body : work.plan, found);
      else found.push(...calleesOf(work));
    }
  }
  return found;
}

function passOn(input: unknown): unknown {
  return input;
}
