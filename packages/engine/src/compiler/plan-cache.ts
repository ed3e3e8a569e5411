import { isText } from "@replicate-agent/core/internal";
import type { WorkflowDefinition } from "../workflow/graph.js";
import type { Plan } from "./plan.js";
import type { Registries } from "./planner.js";
import { Planner } from "./planner.js";

interface Entry {
  readonly plan: Plan;
  /** The workflow and those that it calls. */
  readonly workflows: readonly WorkflowDefinition[];
  readonly sources: readonly unknown[];
}

/** Lets the runs of one workflow share its plan, until anything that the planner could have read has changed. */
export class PlanCache {
  private readonly entries = new WeakMap<WorkflowDefinition, Entry>();

  constructor(private readonly registries: Registries) {}

  /** Gives the workflow's plan, without its models and tools. */
  get(given: WorkflowDefinition | string): Plan {
    const workflow = isText(given) ? this.registries.workflows.require(given) : given;
    const entry = this.entries.get(workflow);
    if (entry && isSameList(entry.sources, this.sourcesOf(entry.workflows))) return entry.plan;

    const planner = new Planner(this.registries);
    const plan = planner.workflow(workflow);
    const workflows = [...planner.planned];
    this.entries.set(workflow, { plan, workflows, sources: this.sourcesOf(workflows) });
    return plan;
  }

  /** Definitions are replaced and never changed, except that an `AgentWorkflow` can gain steps and edges. */
  private sourcesOf(planned: readonly WorkflowDefinition[]): unknown[] {
    const { agents, tools, workflows, transforms } = this.registries;
    const sizes = planned.map(({ steps, edges }) => steps.length + edges.length);
    return [...agents.list(), ...tools.list(), ...workflows.list(), ...transforms.list(), ...sizes];
  }
}

function isSameList(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
