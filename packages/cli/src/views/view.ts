import type { RunEvent, StepDetail } from "@replicate-agent/engine";
import type { Layout } from "./layout.js";

export type EventOf<Type extends RunEvent["type"]> = RunEvent & { readonly type: Type };

/** How a run ended, with the paths of the result's files: the copies, if there is an `--out`. */
export type Finished = EventOf<"run.finished"> & { readonly files: readonly string[] };

/** Shows one run. It is given only events, because those hide secret inputs. */
export interface RunView {
  readonly listeners: Layout["listeners"];
  show(event: Exclude<RunEvent, { type: "run.finished" }>): void;
  /** `matrices` are the steps that have cells to compare. */
  finish(finished: Finished, matrices: readonly StepDetail[]): void;
  /** Pauses the display while `ask` asks the user something. */
  standAside<T>(ask: () => Promise<T>): Promise<T>;
  /** Stops drawing, however the run ended. */
  close(): void;
}
