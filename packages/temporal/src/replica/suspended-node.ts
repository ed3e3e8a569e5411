import type { GraphRun } from "@replicate-agent/engine/internal";

/** A graph that a node has reached, and whose nodes the run's workflow must schedule. */
export interface WaitingGraph {
  readonly key: string;
  readonly graph: GraphRun;
  /** The graph's nodes that are under way on this worker, by index. */
  readonly nodes: Map<number, SuspendedNode>;
  /** How many of the graph's outcomes have been read from the log. */
  loaded: number;
  resume(): void;
}

/** Runs one node's own code until it ends or comes to a graph, and keeps it suspended there until that graph is closed. */
export class SuspendedNode {
  /** Resolves with the graph that the node next waits for, or with `undefined` at its end. */
  nextStop!: Promise<WaitingGraph | undefined>;
  waitingFor: WaitingGraph | undefined;
  private stop!: (waiting: WaitingGraph | undefined) => void;
  private fail!: (error: unknown) => void;

  /** @param retriesAtStart How many retries other workers had made when the node began. */
  constructor(
    readonly retriesAtStart: number,
    run: (suspend: (key: string, graph: GraphRun) => Promise<WaitingGraph>) => Promise<unknown>,
  ) {
    this.expectStop();
    run((key, graph) => this.suspend(key, graph)).then(
      () => this.stop(undefined),
      (error) => this.fail(error),
    );
  }

  private expectStop(): void {
    this.waitingFor = undefined;
    this.nextStop = new Promise((resolve, reject) => {
      this.stop = resolve;
      this.fail = reject;
    });
  }

  private suspend(key: string, graph: GraphRun): Promise<WaitingGraph> {
    return new Promise((resolve) => {
      const resume = (): void => {
        if (this.waitingFor !== waiting) return;
        this.expectStop();
        resolve(waiting);
      };
      const waiting: WaitingGraph = { key, graph, nodes: new Map(), loaded: 0, resume };
      this.waitingFor = waiting;
      this.stop(waiting);
    });
  }
}
