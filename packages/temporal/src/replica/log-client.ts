import type { Provider } from "@replicate-agent/engine";
import type { Budget, Reservation, Settlement } from "@replicate-agent/engine/internal";
import type { BudgetSpec, LogEntry } from "../log-entries.js";

/** How one worker's replica of a pass reaches the run's log, and the budgets and rate limits that all workers share. */
export interface LogClient {
  /** It never throws. The entry is logged soon, and in order. */
  append(entry: LogEntry): void;
  /** Resolves when all that was appended is logged, and all that the other workers had logged by then has been read. */
  sync(): Promise<void>;
  /** Reads what the other workers have logged. */
  catchUp(): Promise<void>;
  /** Tells all workers to start nothing for `holdMs`. It then counts a start and gives 0, or gives how long to wait. */
  admitStart(provider: Provider, holdMs: number): Promise<number>;
  budget(budget: BudgetSpec): Budget;
  /** Ends a reservation that a lost worker may have left open. */
  settle(budget: BudgetSpec, call: Reservation, settlement: Settlement): Promise<void>;
}
