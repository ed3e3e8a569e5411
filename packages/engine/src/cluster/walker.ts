import type { Stage } from "../execution/position.js";

/** A walker that waits for a stage to be scheduled. */
export interface Wait {
  readonly key: string;
  readonly stage: Stage;
  /** The walkers of the stage's nodes that are under way here, by position. */
  readonly walkers: Map<number, Walker>;
  /** How many of the stage's outcomes have been put in it. */
  loaded: number;
  goOn(): void;
}

/** One node's own code, run until it ends or comes to a stage, and kept waiting there until the stage is closed. */
export class Walker {
  /** Where it next stops. `undefined` is its end. */
  rest!: Promise<Wait | undefined>;
  /** Set while it waits. */
  at: Wait | undefined;
  private arrive!: (waiting: Wait | undefined) => void;
  private fail!: (error: unknown) => void;

  /** @param stamp The caller's own note of when it began. */
  constructor(
    readonly stamp: number,
    walk: (wait: (key: string, stage: Stage) => Promise<Wait>) => Promise<unknown>,
  ) {
    this.setOff();
    walk((key, stage) => this.wait(key, stage)).then(
      () => this.arrive(undefined),
      (error) => this.fail(error),
    );
  }

  private setOff(): void {
    this.at = undefined;
    this.rest = new Promise((resolve, reject) => {
      this.arrive = resolve;
      this.fail = reject;
    });
  }

  private wait(key: string, stage: Stage): Promise<Wait> {
    return new Promise((resolve) => {
      const goOn = (): void => {
        if (this.at !== waiting) return;
        this.setOff();
        resolve(waiting);
      };
      const waiting: Wait = { key, stage, walkers: new Map(), loaded: 0, goOn };
      this.at = waiting;
      this.arrive(waiting);
    });
  }
}
