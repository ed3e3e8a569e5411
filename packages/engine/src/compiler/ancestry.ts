import { setOwn } from "@replicate-agent/core";
import type { Topology } from "../execution/scheduler.js";
import type { Graph, Step } from "../workflow/graph.js";
import { levelsOf } from "../workflow/topology.js";

/** The descendants of one step, found only as far down as anyone has asked. */
interface Descent {
  readonly reached: Set<number>;
  /** Those that are reached and whose children are not, by level. */
  readonly frontier: Map<number, number[]>;
  level: number;
}

/** Which steps a step can see. The position after the last step stands for the end of the graph, which sees all. */
export class Ancestry {
  /** Every position, each after its ancestors. */
  readonly order: readonly number[];
  private readonly levels: number[];
  /** A step inside a loop or a parallel group is seen from outside, at the group's position. */
  private readonly positions = new Map<string, number>();
  private readonly descents = new Map<number, Descent>();

  constructor(
    private readonly graph: Graph,
    private readonly topology: Topology,
  ) {
    const levels = levelsOf(topology);
    this.order = levels.flat();
    this.levels = topology.map(() => 0);
    levels.forEach((positions, level) => {
      for (const position of positions) this.levels[position] = level;
    });
    graph.steps.forEach((step, position) => {
      for (const id of idsShownBy(step)) this.positions.set(id, position);
    });
  }

  position(id: string): number {
    return this.positions.get(id) as number;
  }

  /** What `view` makes of each ancestor of the step at `position`, among `ids` or among all. */
  views<T>(
    position: number,
    ids: readonly string[] | undefined,
    view: (id: string, position: number) => T,
  ): Record<string, T> {
    const views = {};
    const add = (ancestor: number | undefined, id: string): void => {
      if (ancestor !== undefined && this.leadsTo(ancestor, position)) setOwn(views, id, view(id, ancestor));
    };
    if (ids) for (const id of ids) add(this.positions.get(id), id);
    else this.positions.forEach(add);
    return views;
  }

  private leadsTo(ancestor: number, position: number): boolean {
    const { graph, topology, levels } = this;
    if (graph.shape === "sequence" || position === topology.length) return ancestor < position;
    const level = levels[ancestor] as number;
    const descent = this.descents.get(ancestor) ?? {
      reached: new Set(),
      frontier: new Map([[level, [ancestor]]]),
      level,
    };
    this.descents.set(ancestor, descent);
    const { reached, frontier } = descent;
    for (; descent.level < (levels[position] as number); descent.level += 1) {
      for (const child of (frontier.get(descent.level) ?? []).flatMap((at) => topology[at]?.children ?? [])) {
        if (reached.size === reached.add(child).size) continue;
        const below = levels[child] as number;
        if (!frontier.get(below)?.push(child)) frontier.set(below, [child]);
      }
      frontier.delete(descent.level);
    }
    return reached.has(position);
  }
}

function idsShownBy({ id, action }: Step): string[] {
  return action.kind === "loop" || action.kind === "parallel"
    ? [id, ...action.body.steps.flatMap(idsShownBy)]
    : [id];
}
