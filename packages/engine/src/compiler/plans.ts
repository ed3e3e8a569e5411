import type { WorkflowDefinition } from "../workflow/graph.js";
import type { Plan, Registries } from "./plan.js";
import { Planner } from "./planner.js";
import { type Equipment, equip, haveModels, type Pins } from "./resolve.js";
import { usesTools } from "./toolbox.js";

interface Kept {
  readonly plan: Plan;
  readonly sources: readonly WorkflowDefinition[];
  readonly revision: number;
}

/** Keeps each workflow's plan for its next runs, for as long as its definitions and models stay as they are. */
export class Plans {
  private readonly kept = new WeakMap<WorkflowDefinition, Kept>();
  private readonly equipping = new WeakMap<Plan, Promise<void>>();

  constructor(private readonly from: Registries & Equipment) {}

  /** Other runs may have it too. Only what `equipped` gives may be checked or run. */
  of(given: WorkflowDefinition | string): Plan {
    const workflow = typeof given === "string" ? this.from.workflows.require(given) : given;
    const kept = this.kept.get(workflow);
    return kept && kept.revision === this.revisionOf(kept.sources) ? kept.plan : this.plan(workflow);
  }

  /** The plan with today's models, or the pinned ones. A plan that is in use is never changed, but replaced. */
  async equipped(plan: Plan, pins?: Pins): Promise<Plan> {
    const earlier = this.equipping.get(plan);
    if (!earlier) {
      const equipping = equip(plan.callees, this.from, pins);
      this.equipping.set(plan, equipping);
      return equipping.then(() => plan);
    }
    const fits = await earlier.then(
      () => haveModels(plan.callees, this.from.catalog, pins),
      () => false,
    );
    return fits ? plan : this.equipped(this.plan(plan.workflow), pins);
  }

  private plan(workflow: WorkflowDefinition): Plan {
    const planner = new Planner(this.from);
    const plan = planner.workflow(workflow);
    const sources = [...planner.sources];
    // Skills and the tools of MCP servers are read afresh for every run.
    if (!plan.callees.some(({ agent }) => usesTools(agent)))
      this.kept.set(workflow, { plan, sources, revision: this.revisionOf(sources) });
    return plan;
  }

  /** Registries and workflows only ever grow, so any change changes the sum. */
  private revisionOf(sources: readonly WorkflowDefinition[]): number {
    const { agents, tools, workflows, transforms } = this.from;
    return sources.reduce(
      (sum, { steps, edges }) => sum + steps.length + edges.length,
      agents.revision + tools.revision + workflows.revision + transforms.revision,
    );
  }
}
