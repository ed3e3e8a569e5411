import { DefinitionError, type JsonSchema } from "@replicate-agent/core";
import { compileExpression, compileWith } from "../dataflow/compile.js";
import { assertBuilt } from "../definition/registry.js";
import { at, describeSite, edgeSite, type Site, stepSite } from "../definition/site.js";
import { topologyOf } from "../definition/topology.js";
import {
  type Action,
  type Edge,
  type Graph,
  nameOfAction,
  type Step,
  type WorkflowDefinition,
} from "../definition/workflow.js";
import { assertSchema } from "../schema/validate.js";
import { agentWork, routeWork } from "./agent-work.js";
import { Ancestry } from "./ancestry.js";
import { guardFor, transformFor } from "./hooks.js";
import { bareAgent, type Calling, resolveAgent, type Target, targetFor, toolTarget } from "./target.js";
import type { Passage, Plan, PlannedEdge, PlannedGraph, PlannedStep, Registries, Work } from "./types.js";

export function planWorkflow(workflow: WorkflowDefinition, registries: Registries): Plan {
  return new Planner(registries).workflow(workflow);
}

class Planner {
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
    this.open.push(workflow);
    const graph = this.graph(workflow);
    this.open.pop();
    return { ...graph, workflow, site, output: output === undefined ? undefined : compileExpression(output) };
  }

  private graph(graph: Graph): PlannedGraph {
    const topology = topologyOf(graph);
    const ancestry = new Ancestry(graph, topology);
    const incoming = graph.steps.map((): PlannedEdge[] => []);
    for (const edge of graph.edges) {
      const planned = {
        ...this.passage(edge, edgeSite(edge)),
        from: edge.from,
        parent: ancestry.position(edge.from),
      };
      incoming[ancestry.position(edge.to)]?.push(planned);
    }
    const steps = graph.steps.map((step, position) => ({
      ...this.passage(step, stepSite(step)),
      id: step.id,
      position,
      incoming: (incoming[position] ?? []).sort((a, b) => a.parent - b.parent),
      works: this.works(step),
    }));
    return { shape: graph.shape, steps, topology, ancestry };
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

  private works(step: Step): PlannedStep["works"] {
    const site = stepSite(step);
    const own = this.work(step.action, { ...step, site });
    const { inputMap, with: constants, outputSchema, timeout, cache, streaming, fallback } = step;
    if (!fallback) return [own];
    const borrowsMapping = !fallback.inputMap && !fallback.with && fallback.action.kind !== "value";
    const inherited = {
      outputSchema,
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

function passOn(input: unknown): unknown {
  return input;
}
