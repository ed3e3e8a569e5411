import type { NodeEnded, PassEntry } from "../log-entries.js";

/** How far a pass has come, according to the entries that one worker has written or read. */
export class Progress {
  readonly entered: Set<string> = new Set();
  readonly closed: Set<string> = new Set();
  readonly declined: Set<string> = new Set();
  /** Every node that has ended, in order. */
  readonly ends: NodeEnded[] = [];
  hasEnded = false;
  private readonly byGraph = new Map<string, NodeEnded[]>();
  private readonly byNode = new Map<string, NodeEnded>();

  apply(entry: PassEntry): void {
    if (entry.type === "pass.entered") this.entered.add(entry.node);
    else if (entry.type === "pass.closed") this.closed.add(entry.stage);
    else if (entry.type === "pass.declined") this.declined.add(entry.step);
    else if (entry.type === "pass.ended") this.hasEnded = true;
    else if (entry.type === "pass.left") {
      this.ends.push(entry);
      this.byNode.set(`${entry.stage}:${entry.position}`, entry);
      const graphEnds = this.byGraph.get(entry.stage) ?? [];
      graphEnds.push(entry);
      this.byGraph.set(entry.stage, graphEnds);
    }
  }

  endOf(node: string): NodeEnded | undefined {
    return this.byNode.get(node);
  }

  endsIn(graphId: string): readonly NodeEnded[] {
    return this.byGraph.get(graphId) ?? [];
  }

  /**
   * Returns the value of `GraphShape.known`. An item counts as settled when all of its steps have ended, or one of
   * them is held.
   */
  known(graphId: string, size: number, chain: number | undefined): string {
    const letterAt = (index: number): string => {
      const node = `${graphId}:${index}`;
      if (chain === undefined) {
        const end = this.endOf(node);
        if (!end) return " ";
        return end.isHeld ? "h" : "s";
      }
      const steps = this.endsIn(`${node}/`);
      return steps.length === chain || steps.at(-1)?.isHeld ? "s" : " ";
    };
    return Array.from({ length: size }, (_, index) => letterAt(index))
      .join("")
      .trimEnd();
  }
}
