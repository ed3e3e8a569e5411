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
  /** Lower than every child's. */
  rank: number;
  readonly parents: Vertex[];
  readonly children: Vertex[];
  /** The number of the last search in each direction that came to it. */
  down: number;
  up: number;
}

/**
 * A directed graph that refuses the edge that would close a cycle. It keeps its vertices in order, so an edge that
 * follows the order needs no search, and one against it searches only what lies between its ends.
 */
export class AcyclicGraph {
  private readonly vertices = new Map<string, Vertex>();

  has(id: string): boolean {
    return this.vertices.has(id);
  }

  add(id: string): void {
    this.vertices.set(id, { id, rank: this.vertices.size, parents: [], children: [], down: 0, up: 0 });
  }

  hasEdge(from: string, to: string): boolean {
    const parent = this.vertex(from);
    const child = this.vertex(to);
    return parent.children.length < child.parents.length
      ? parent.children.includes(child)
      : child.parents.includes(parent);
  }

  connect(from: string, to: string): void {
    const parent = this.vertex(from);
    const child = this.vertex(to);
    while (parent.rank >= child.rank && !reorder(parent, child)) this.renumber();
    parent.children.push(child);
    child.parents.push(parent);
  }

  /** Makes room again once repeated halving has used up the numbers between two ranks. */
  private renumber(): void {
    [...this.vertices.values()]
      .sort((a, b) => a.rank - b.rank)
      .forEach((vertex, rank) => {
        vertex.rank = rank;
      });
  }

  private vertex(id: string): Vertex {
    return this.vertices.get(id) as Vertex;
  }
}

/** Searches from both ends in turn, and moves the side that is found whole first. False if there is no room for it. */
function reorder(parent: Vertex, child: Vertex): boolean {
  const down = new Search(child, parent, 1);
  const up = new Search(parent, child, -1);
  let search = down;
  while (search.advance()) search = search === down ? up : down;
  const path = search.pathBack();
  if (path)
    throw new CycleDetectedError([...(search === down ? path.reverse() : path), child].map(({ id }) => id));
  return search.movePastGoal();
}

/** Finds what `start` leads to, downwards (1) or upwards (-1), among the vertices that are not ranked past `goal`. */
class Search {
  private static count = 0;
  private readonly number = ++Search.count;
  private readonly queue: Vertex[] = [];
  /** For each vertex in the queue, the index of the one that led to it. */
  private readonly cameFrom: number[] = [];
  private searched = 0;
  private followed = 0;
  /** How far past the goal the nearest vertex is that they lead to. */
  private room = Infinity;

  constructor(
    start: Vertex,
    private readonly goal: Vertex,
    private readonly direction: 1 | -1,
  ) {
    this.reach(start, -1);
  }

  /** Follows one edge. False once the goal is found, or all that there is. */
  advance(): boolean {
    const { queue, goal, direction } = this;
    const vertex = queue[this.searched];
    if (!vertex || queue.at(-1) === goal) return false;
    const next = (direction === 1 ? vertex.children : vertex.parents)[this.followed++];
    if (!next) {
      this.followed = 0;
      this.searched += 1;
      return true;
    }
    const past = (next.rank - goal.rank) * direction;
    if (past > 0) this.room = Math.min(this.room, past);
    else if ((direction === 1 ? next.down : next.up) !== this.number) this.reach(next, this.searched);
    return true;
  }

  /** From the goal to the start, if it was found. */
  pathBack(): Vertex[] | undefined {
    const { queue, cameFrom, goal } = this;
    if (queue.at(-1) !== goal) return undefined;
    const path: Vertex[] = [];
    for (let at = queue.length - 1; at >= 0; at = cameFrom[at] as number) path.push(queue[at] as Vertex);
    return path;
  }

  movePastGoal(): boolean {
    const { queue, goal, direction } = this;
    const gap = Math.min(this.room / (queue.length + 1), 1);
    if (gap < (Math.abs(goal.rank) + queue.length) * 4 * Number.EPSILON) return false;
    queue.sort((a, b) => (a.rank - b.rank) * direction);
    queue.forEach((vertex, index) => {
      vertex.rank = goal.rank + direction * gap * (index + 1);
    });
    return true;
  }

  private reach(vertex: Vertex, from: number): void {
    if (this.direction === 1) vertex.down = this.number;
    else vertex.up = this.number;
    this.queue.push(vertex);
    this.cameFrom.push(from);
  }
}
