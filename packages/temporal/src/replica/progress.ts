import type { NodeEnded, PassEntry } from "../log-entries.js";

/** How far a pass has come, from the entries that one worker has made or learnt. */
export class Progress {
  readonly entered: Set<string> = new Set();
  readonly closed: Set<string> = new Set();
  readonly declined: Set<string> = new Set();
  /** Every node that has ended, in order. */
  readonly ends: NodeEnded[] = [];
  hasEnded = false;
  private readonly byStage = new Map<string, NodeEnded[]>();
  private readonly byNode = new Map<string, NodeEnded>();

  apply(entry: PassEntry): void {
    if (entry.type === "pass.entered") this.entered.add(entry.node);
    else if (entry.type === "pass.closed") this.closed.add(entry.stage);
    else if (entry.type === "pass.declined") this.declined.add(entry.step);
    else if (entry.type === "pass.ended") this.hasEnded = true;
    else if (entry.type === "pass.left") {
      this.ends.push(entry);
      this.byNode.set(`${entry.stage}:${entry.position}`, entry);
      if (!this.byStage.get(entry.stage)?.push(entry)) this.byStage.set(entry.stage, [entry]);
    }
  }

  endOf(node: string): NodeEnded | undefined {
    return this.byNode.get(node);
  }

  endsIn(stage: string): readonly NodeEnded[] {
    return this.byStage.get(stage) ?? [];
  }

  /** As `StageShape.known` has it. An item is done when its chain is, or is held. */
  known(stage: string, size: number, chain: number | undefined): string {
    const letterAt = (index: number): string => {
      const node = `${stage}:${index}`;
      if (chain === undefined) return this.byNode.has(node) ? (this.endOf(node)?.isHeld ? "h" : "s") : " ";
      const steps = this.endsIn(`${node}/`);
      return steps.length === chain || steps.at(-1)?.isHeld ? "s" : " ";
    };
    return Array.from({ length: size }, (_, index) => letterAt(index))
      .join("")
      .trimEnd();
  }
}
