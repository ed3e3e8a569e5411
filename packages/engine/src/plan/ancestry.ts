import type { WorkflowDefinition } from "../definition/workflow.js";
import type { Topology } from "../scheduler/schedule.js";

/** Which steps a step can see. The position after the last step stands for the workflow's `output`, which sees all. */
export class Ancestry {
  private readonly positions: ReadonlyMap<string, number>;
  private readonly descendants = new Map<number, ReadonlySet<number>>();

  constructor(
    private readonly workflow: WorkflowDefinition,
    private readonly topology: Topology,
  ) {
    this.positions = new Map(workflow.steps.map((step, position) => [step.id, position]));
  }

  position(id: string): number | undefined {
    return this.positions.get(id);
  }

  /** The ancestors of the step at `position`, among `ids` or among all. */
  visible(position: number, ids: Iterable<string> = this.positions.keys()): [id: string, position: number][] {
    return [...ids].flatMap((id) => {
      const ancestor = this.positions.get(id);
      return ancestor !== undefined && this.leadsTo(ancestor, position) ? [[id, ancestor]] : [];
    });
  }

  private leadsTo(ancestor: number, position: number): boolean {
    if (this.workflow.shape === "sequence" || position === this.topology.length) return ancestor < position;
    const children = this.topology[ancestor]?.children ?? [];
    if (children.length < 16 && children.includes(position)) return true;
    let reached = this.descendants.get(ancestor);
    if (!reached) {
      const found = new Set(children);
      for (const node of found) for (const child of this.topology[node]?.children ?? []) found.add(child);
      reached = found;
      this.descendants.set(ancestor, reached);
    }
    return reached.has(position);
  }
}
