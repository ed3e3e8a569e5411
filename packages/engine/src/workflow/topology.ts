import type { Topology } from "../execution/scheduler.js";
import type { WorkflowDefinition } from "./graph.js";

type Graph = Pick<WorkflowDefinition, "steps" | "edges">;

/** The graph by position in `steps`. */
export function topologyOf({ steps, edges }: Graph): Topology {
  const positions = new Map(steps.map((step, position) => [step.id, position]));
  const nodes = steps.map(() => ({ parents: [] as number[], children: [] as number[] }));
  for (const edge of edges) {
    const from = positions.get(edge.from) as number;
    const to = positions.get(edge.to) as number;
    nodes[from]?.children.push(to);
    nodes[to]?.parents.push(from);
  }
  return nodes;
}

/** Positions grouped by the length of the longest path that leads to them. */
export function levelsOf(topology: Topology): number[][] {
  const waiting = topology.map((node) => node.parents.length);
  const levels: number[][] = [];
  let level = [...waiting.keys()].filter((position) => waiting[position] === 0);
  while (level.length > 0) {
    levels.push(level);
    const next: number[] = [];
    for (const position of level) {
      for (const child of topology[position]?.children ?? [])
        if (--(waiting[child] as number) === 0) next.push(child);
    }
    level = next;
  }
  return levels;
}

/** Step ids by level, each level sorted. Levels are for display: a step starts when its own parents have settled. */
export function executionLevels(graph: Graph): string[][] {
  const ids = graph.steps.map((step) => step.id);
  return levelsOf(topologyOf(graph)).map((level) => level.map((position) => ids[position] as string).sort());
}
