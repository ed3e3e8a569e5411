import { DefinitionError } from "@replicate-agent/core";

export class CycleDetectedError extends DefinitionError {
  override readonly name: string = "CycleDetectedError";

  /** @param cycle The ids around the cycle, with the first repeated at the end. */
  constructor(readonly cycle: readonly string[]) {
    super(`This edge would make a cycle: ${cycle.join(" -> ")}.`, { code: "cycle" });
  }
}

interface Vertex {
  readonly id: string;
  readonly rank: number;
  readonly parents: Set<Vertex>;
  readonly children: Set<Vertex>;
}

/** A directed graph that refuses the edge that would close a cycle. */
export class AcyclicGraph {
  private readonly vertices = new Map<string, Vertex>();
  /** While every edge follows the order of declaration there can be no cycle, and no search is needed. */
  private inOrder = true;

  has(id: string): boolean {
    return this.vertices.has(id);
  }

  add(id: string): void {
    this.vertices.set(id, { id, rank: this.vertices.size, parents: new Set(), children: new Set() });
  }

  hasEdge(from: string, to: string): boolean {
    return this.vertex(from).children.has(this.vertex(to));
  }

  connect(from: string, to: string): void {
    const parent = this.vertex(from);
    const child = this.vertex(to);
    const inOrder = this.inOrder && parent.rank < child.rank;
    const path = inOrder ? undefined : findPath(child, parent);
    if (path) throw new CycleDetectedError([...path.map((vertex) => vertex.id), to]);
    this.inOrder = inOrder;
    parent.children.add(child);
    child.parents.add(parent);
  }

  private vertex(id: string): Vertex {
    return this.vertices.get(id) as Vertex;
  }
}

/** Searches from both ends in turn, so that joining a long chain to a short one costs only the short one. */
function findPath(start: Vertex, goal: Vertex): Vertex[] | undefined {
  const down = search(start, goal, "children");
  const up = search(goal, start, "parents");
  for (;;) {
    const fromStart = down.next();
    if (fromStart.done) return fromStart.value?.reverse();
    const fromGoal = up.next();
    if (fromGoal.done) return fromGoal.value;
  }
}

/** Yields after each edge, and returns the path from `goal` back to `start`. */
function* search(
  start: Vertex,
  goal: Vertex,
  direction: "parents" | "children",
): Generator<void, Vertex[] | undefined> {
  const cameFrom = new Map<Vertex, Vertex | undefined>([[start, undefined]]);
  for (const vertex of cameFrom.keys()) {
    if (vertex === goal) {
      const path: Vertex[] = [];
      for (let step: Vertex | undefined = goal; step; step = cameFrom.get(step)) path.push(step);
      return path;
    }
    for (const next of vertex[direction]) {
      if (!cameFrom.has(next)) cameFrom.set(next, vertex);
      yield;
    }
  }
  return undefined;
}
