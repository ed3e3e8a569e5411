import type { Provider } from "@replicate-agent/engine";
import type { Budget, Reservation, Settlement } from "@replicate-agent/engine/internal";
import type { BudgetSpec, LogEntry } from "../log-entries.js";

/** How one worker's replica of a pass reaches the run's log, and the budgets and rate limits that all workers share. */
export interface LogClient {
  /** Queues an entry, which is logged soon and in order. It never throws. */
  append(entry: LogEntry): void;
  /**
   * Resolves when every appended entry is logged, and every entry that other workers had logged by then has been
   * read.
   */
  sync(): Promise<void>;
  /** Reads what the other workers have logged. */
  catchUp(): Promise<void>;
  /**
   * Asks for a turn to start a call, after making all workers hold their starts for `holdMs`. Returns 0 if the start
   * was counted, or else the milliseconds to wait before asking again.
   */
  admitStart(provider: Provider, holdMs: number): Promise<number>;
  budget(spec: BudgetSpec): Budget;
  /** Ends a reservation that a lost worker may have left open. */
  settle(spec: BudgetSpec, call: Reservation, settlement: Settlement): Promise<void>;
}
