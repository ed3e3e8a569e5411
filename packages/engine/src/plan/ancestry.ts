import type { Graph, Step } from "../definition/workflow.js";
import type { Topology } from "../scheduler/schedule.js";

/** Which steps a step can see. The position after the last step stands for the end of the graph, which sees all. */
export class Ancestry {
  /** A step inside a loop or a parallel group is seen from outside, at the group's position. */
  private readonly positions: ReadonlyMap<string, number>;
  private readonly descendants = new Map<number, ReadonlySet<number>>();

  constructor(
    private readonly graph: Graph,
    private readonly topology: Topology,
  ) {
    this.positions = new Map(
      graph.steps.flatMap((step, position) => idsShownBy(step).map((id) => [id, position] as const)),
    );
  }

  position(id: string): number {
    return this.positions.get(id) as number;
  }

  /** The ancestors of the step at `position`, among `ids` or among all. */
  visible(position: number, ids: Iterable<string> = this.positions.keys()): [id: string, position: number][] {
    return [...ids].flatMap((id) => {
      const ancestor = this.positions.get(id);
      return ancestor !== undefined && this.leadsTo(ancestor, position) ? [[id, ancestor]] : [];
    });
  }

  private leadsTo(ancestor: number, position: number): boolean {
    if (this.graph.shape === "sequence" || position === this.topology.length) return ancestor < position;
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

function idsShownBy({ id, action }: Step): string[] {
  return action.kind === "loop" || action.kind === "parallel"
    ? [id, ...action.body.steps.flatMap(idsShownBy)]
    : [id];
}
