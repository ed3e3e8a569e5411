import type { Graph } from "../workflow/graph.js";
import type { Topology } from "../workflow/topology.js";
import { levelsOf } from "../workflow/topology.js";
import type { PlannedStep } from "./plan.js";

/** Says which steps a step can see. The index after the last step stands for the end of the graph, which sees them all. */
export class Ancestry {
  /** Every index, each after its ancestors. */
  readonly order: readonly number[];
  private readonly levels: number[] = [];
  /** The index of each step by its id. A step that its group exposes is seen at the index of the group. */
  private readonly indexes = new Map<string, number>();
  /** The descendants that searches have found so far, by ancestor. A later search can stop at one of them. */
  private readonly descendants = new Map<number, Set<number>>();

  constructor(
    private readonly shape: Graph["shape"],
    steps: readonly PlannedStep[],
    private readonly topology: Topology,
  ) {
    const levels = levelsOf(topology);
    this.order = levels.flat();
    for (const [level, indexes] of levels.entries()) for (const index of indexes) this.levels[index] = level;
    for (const step of steps) for (const id of idsExposedBy(step)) this.indexes.set(id, step.index);
  }

  /** Gives the result of `view` for each ancestor of the step at `index`. With `ids`, it looks only at those steps. */
  views<T>(
    index: number,
    ids: readonly string[] | undefined,
    view: (id: string, index: number) => T,
  ): Record<string, T> {
    const entries = (ids ?? [...this.indexes.keys()]).flatMap((id) => {
      const ancestor = this.indexes.get(id);
      return ancestor !== undefined && this.leadsTo(ancestor, index) ? [[id, view(id, ancestor)]] : [];
    });
    return Object.fromEntries(entries);
  }

  private leadsTo(ancestor: number, index: number): boolean {
    const { shape, topology, levels } = this;
    if (shape === "sequence" || index === topology.length) return ancestor < index;
    // A join may have thousands of parents and read them all, and this finds each without a search.
    if (topology[ancestor]?.children[0] === index) return true;

    const known = this.descendants.get(ancestor) ?? new Set([ancestor]);
    const reached = new Set([index]);
    for (const each of reached) {
      for (const parent of topology[each]?.parents ?? []) {
        if (known.has(parent)) {
          this.descendants.set(ancestor, known.add(index));
          return true;
        }
        if ((levels[parent] as number) > (levels[ancestor] as number)) reached.add(parent);
      }
    }
    return false;
  }
}

function idsExposedBy({ id, actions: [{ kind, children }] }: PlannedStep): string[] {
  return kind.exposesSteps ? [id, ...children.flatMap(({ steps }) => steps.flatMap(idsExposedBy))] : [id];
}
