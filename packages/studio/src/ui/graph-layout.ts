import { Graph, layout } from "@dagrejs/dagre";
import type { GraphStep } from "@replicate-agent/server";

const NODE = { width: 164, height: 56 };
/** The room inside a group around its steps. The top has the group's own name. */
const PADDING = { top: 50, side: 12 };

interface Point {
  readonly x: number;
  readonly y: number;
}

export interface PlacedStep extends Point, Size {
  readonly path: string;
  readonly step: GraphStep;
}

export interface PlacedEdge {
  readonly points: readonly Point[];
  /** A link may lead back to an earlier step, and may have a label. */
  readonly link?: Point & { readonly label: string };
}

interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Drawing extends Size {
  /** A group comes before the steps in it. */
  readonly steps: readonly PlacedStep[];
  readonly edges: readonly PlacedEdge[];
}

/** Places steps from left to right, or from top to bottom. A group is laid out first, and is then one large step. */
export function layOut(
  steps: readonly GraphStep[],
  direction: "LR" | "TB",
  prefix: string = "",
  links: GraphStep["links"] = [],
): Drawing {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: 14, ranksep: 34, marginx: 2, marginy: 2 });
  const insides = steps.map(({ id, steps: inner, links }) =>
    inner?.length ? layOut(inner, direction, `${prefix}${id}/`, links) : undefined,
  );
  // Steps are known by their positions, since two branches of a choice may have a step of one id.
  for (const [index, inside] of insides.entries())
    graph.setNode(
      `${index}`,
      inside
        ? { width: inside.width + 2 * PADDING.side, height: inside.height + PADDING.top + PADDING.side }
        : { ...NODE },
    );
  const nodeOf = (id: string): string => `${steps.findIndex((step) => step.id === id)}`;
  for (const [index, { parents }] of steps.entries())
    for (const parent of parents.map(nodeOf).filter((node) => graph.hasNode(node)))
      graph.setEdge(parent, `${index}`, {});
  for (const [index, { from, to, label = "" }] of links.entries()) {
    const room = { width: Math.min(240, label.length * 6.4), height: label ? 16 : 0, labelpos: "c" as const };
    if ([from, to].every((id) => graph.hasNode(nodeOf(id))))
      graph.setEdge(nodeOf(from), nodeOf(to), { ...room, text: label }, `link ${index}`);
  }
  layout(graph);

  const placed: PlacedStep[] = [];
  const edges = graph.edges().map((edge): PlacedEdge => {
    const { points = [], x = 0, y = 0, text } = graph.edge(edge);
    return { points, link: typeof text === "string" ? { x, y, label: text } : undefined };
  });
  for (const [index, step] of steps.entries()) {
    const { x = 0, y = 0, width, height } = graph.node(`${index}`);
    const corner = { x: x - width / 2, y: y - height / 2 };
    placed.push({ path: prefix + step.id, step, ...corner, width, height });

    const moved = <Thing extends Point>(thing: Thing): Thing => ({
      ...thing,
      x: thing.x + corner.x + PADDING.side,
      y: thing.y + corner.y + PADDING.top,
    });
    placed.push(...(insides[index]?.steps.map(moved) ?? []));
    edges.push(
      ...(insides[index]?.edges.map(({ points, link }) => ({
        points: points.map(moved),
        link: link && moved(link),
      })) ?? []),
    );
  }
  const { width = 0, height = 0 } = graph.graph();
  return { steps: placed, edges, width, height };
}
