import type { NodeEnded, PassEntry } from "../log-entries.js";

/** How far a pass has come, from the entries that one worker has made or learnt. */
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

  /** As `StageShape.known` has it. An item is done when its chain is, or is held. */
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
