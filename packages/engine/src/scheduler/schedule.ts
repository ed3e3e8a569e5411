// No values, I/O, clock, randomness, user code or Node API here, and no imports: this file must be able to run
// inside a deterministic sandbox.

/** A graph by position. */
export type Topology = readonly {
  readonly parents: readonly number[];
  readonly children: readonly number[];
}[];

/** What a node's outcome means for the others: its children may go on, or nothing more may start. */
export type Verdict = "settled" | "halt";

/**
 * Starts each node as soon as its own parents have settled, and resolves when nothing is running. If `runNode`
 * rejects, nothing more starts, and the rejection is passed on once the running nodes have ended.
 */
export function schedule(topology: Topology, runNode: (position: number) => Promise<Verdict>): Promise<void> {
  return new Promise((resolve, reject) => {
    const waiting = topology.map((node) => node.parents.length);
    let running = 0;
    let halted = false;
    let finish: () => void = resolve;

    const end = (position: number, verdict: Verdict): void => {
      halted ||= verdict === "halt";
      if (!halted) {
        for (const child of topology[position]?.children ?? []) {
          if (--(waiting[child] as number) === 0) start(child);
        }
      }
      if (--running === 0) finish();
    };

    const start = (position: number): void => {
      running += 1;
      runNode(position).then(
        (verdict) => end(position, verdict),
        (error) => {
          finish = () => reject(error);
          end(position, "halt");
        },
      );
    };

    topology.forEach((node, position) => {
      if (node.parents.length === 0) start(position);
    });
    if (running === 0) finish();
  });
}
