import type { Graph } from "./graph.js";

/** The shape of a graph, with each step named by its index in `steps`. */
export type Topology = readonly {
  readonly parents: readonly number[];
  readonly children: readonly number[];
}[];

type StepsAndEdges = Pick<Graph, "steps" | "edges">;

export function topologyOf({ steps, edges }: StepsAndEdges): Topology {
  const indexes = new Map(steps.map((step, index) => [step.id, index]));
  const nodes = steps.map(() => ({ parents: [] as number[], children: [] as number[] }));
  for (const edge of edges) {
    const from = indexes.get(edge.from) as number;
    const to = indexes.get(edge.to) as number;
    nodes[from]?.children.push(to);
    nodes[to]?.parents.push(from);
  }
  return nodes;
}

/** Groups the indexes by the length of the longest path that leads to them. */
export function levelsOf(topology: Topology): number[][] {
  const waiting = topology.map((node) => node.parents.length);
  const levels: number[][] = [];
  let level = [...waiting.keys()].filter((index) => waiting[index] === 0);
  while (level.length > 0) {
    levels.push(level);
    const next: number[] = [];
    for (const index of level) {
      for (const child of topology[index]?.children ?? [])
        if (--(waiting[child] as number) === 0) next.push(child);
    }
    level = next;
  }
  return levels;
}

/** Gives the step ids by level, each level sorted. Levels are for display: a step starts when its own parents have settled. */
export function executionLevels(graph: StepsAndEdges): string[][] {
  const ids = graph.steps.map((step) => step.id);
  return levelsOf(topologyOf(graph)).map((level) => level.map((index) => ids[index] as string).sort());
}
