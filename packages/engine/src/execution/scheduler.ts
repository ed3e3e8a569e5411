import type { Topology } from "../workflow/topology.js";

// The scheduler sees no values, and uses no I/O, clock, randomness, user code or Node API, because it also runs inside
// a deterministic sandbox.

/** What a node's outcome means for the others: its children may go on, they must wait, or nothing more may start. */
export type Verdict = "settled" | "held" | "halt";

/**
 * Starts each node as soon as its own parents have settled, at most `limit` at once, and resolves when nothing is
 * running. If `runNode` rejects, nothing more starts, and the rejection is passed on once the running nodes have ended.
 */
export function schedule(
  topology: Topology,
  runNode: (index: number) => Promise<Verdict>,
  limit: number = Infinity,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const waiting = topology.map((node) => node.parents.length);
    const ready = [...waiting.keys()].filter((index) => waiting[index] === 0);
    let started = 0;
    let running = 0;
    let halted = false;
    let finish: () => void = resolve;

    const end = (index: number, verdict: Verdict): void => {
      running -= 1;
      halted ||= verdict === "halt";
      for (const child of verdict === "settled" ? (topology[index]?.children ?? []) : []) {
        if (--(waiting[child] as number) === 0) ready.push(child);
      }
      advance();
    };

    const advance = (): void => {
      while (!halted && running < limit && started < ready.length) {
        const index = ready[started++] as number;
        running += 1;
        runNode(index).then(
          (verdict) => end(index, verdict),
          (error) => {
            finish = () => reject(error);
            end(index, "halt");
          },
        );
      }
      if (running === 0) finish();
    };

    advance();
  });
}
