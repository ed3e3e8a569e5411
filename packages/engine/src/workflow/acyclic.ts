import { DefinitionError } from "@replicate-agent/core";

export class CycleDetectedError extends DefinitionError {
  override readonly name: string = "CycleDetectedError";

  /** @param cycle The ids around the cycle, with the first repeated at the end. */
  constructor(readonly cycle: readonly string[]) {
    super(`This edge would make a cycle: ${cycle.join(" -> ")}.`, { code: "cycle" });
  }
}

/** A directed graph that refuses an edge which would close a cycle. */
export class AcyclicGraph {
  private readonly children = new Map<string, Set<string>>();
  private readonly withParents = new Set<string>();

  has(id: string): boolean {
    return this.children.has(id);
  }

  add(id: string): void {
    this.children.set(id, new Set());
  }

  hasEdge(from: string, to: string): boolean {
    return this.children.get(from)?.has(to) === true;
  }

  connect(from: string, to: string): void {
    // No path leads back to a vertex without parents.
    const way = from === to || this.withParents.has(from) ? this.pathBetween(to, from) : undefined;
    if (way) throw new CycleDetectedError([...way, to]);
    this.children.get(from)?.add(to);
    this.withParents.add(to);
  }

  /** Searches breadth first, and gives a shortest path with both its ends. */
  private pathBetween(start: string, goal: string): string[] | undefined {
    const cameFrom = new Map<string, string | undefined>([[start, undefined]]);
    for (const id of cameFrom.keys()) {
      for (const child of this.children.get(id) ?? []) if (!cameFrom.has(child)) cameFrom.set(child, id);
    }
    if (!cameFrom.has(goal)) return undefined;

    const path: string[] = [];
    for (let id: string | undefined = goal; id !== undefined; id = cameFrom.get(id)) path.push(id);
    return path.reverse();
  }
}
