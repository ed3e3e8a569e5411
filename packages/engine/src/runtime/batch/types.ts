import type { ErrorInfo } from "@replicate-agent/core";
import type { Cost, CostBasis } from "../../values/money.js";
import type { RunControls } from "../../workflow/running/options.js";
import type { RunStatus } from "../../workflow/running/result.js";

export interface BatchOptions
  extends Pick<
    RunControls,
    "timeout" | "cache" | "context" | "allowDirs" | "signal" | "detach" | "drain" | "onProgress"
  > {
  /**
   * The path of a CSV, TSV, JSON, JSON Lines or XLSX file, or the rows themselves. A folder gives one row for each file
   * in it, with the columns `file` and `name`.
   */
  readonly rows: string | readonly Readonly<Record<string, unknown>>[];
  /** The encoding of a rows file that is not Unicode, such as `gbk`. Later passes inherit it. */
  readonly encoding?: string;
  /** Pays again for finished steps whose cells were not edited, but now read differently. */
  readonly buyAgain?: boolean;
  /** The folder for the results. Using the same folder again continues the same batch. */
  readonly out: string;
  /** The column that tells rows apart. Without it, they are matched by content, or in a folder by `name`. */
  readonly key?: string;
  /** US dollars for this `out`, over all passes. A later pass inherits it unless it sets its own. */
  readonly budget?: number;
  /** How many paid calls this `out` may make, over all passes. It is inherited in the same way, and needs no prices. */
  readonly maxCalls?: number;
  /** A step to invalidate and run again, along with the steps that read it. */
  readonly redo?: string;
  /** The keys of the rows to redo. Default: all. */
  readonly only?: readonly string[];
  /** Runs only this many rows from the top, as a trial that a full pass then reuses. Every row is still checked. */
  readonly limit?: number;
  /** Checks the rows and forecasts the pass, without running or writing anything. */
  readonly dryRun?: boolean;
  readonly onEvent?: (event: BatchEvent) => void;
  /** It is called whenever a call begins or ends, with what the batch has cost, including its calls in flight. */
  readonly onCost?: (cost: Cost) => void;
  /** Starts a new batch in an empty `out`, even if the store has one whose folder there was deleted. */
  readonly new?: boolean;
  /** Makes the page that is written as `report.html`, whole or in pieces. Without a page, the file is left as it is. */
  readonly report?: (result: BatchResult) => Promise<string | Iterable<string> | undefined>;
}

/** A row is `pending` if the batch stopped before its turn. */
export type RowStatus = RunStatus | "pending";

export interface RowResult {
  /** The row's key, or else the name of its folder. */
  readonly key: string;
  /** The row's line in the rows file, counted from 1. */
  readonly line: number;
  /** The id of its run, once it has one. */
  readonly run?: string;
  readonly status: RowStatus;
  readonly error?: ErrorInfo;
  /** The steps whose reply reached its token limit. Absent if there are none. */
  readonly truncated?: readonly string[];
  /** The row's cost over all passes. */
  readonly cost: Cost;
  /** The copies of the row's files, as a map from a file's SHA-256 to a path inside `out`. */
  readonly files: Readonly<Record<string, string>>;
}

export interface Forecast extends Cost {
  /** How many rows have something to do. */
  readonly rows: number;
  /** There are lists of unknown length, or agents that choose their own calls, so it may cost more. */
  readonly openEnded: boolean;
}

export interface BatchProgress {
  readonly counts: Readonly<Record<RowStatus, number>>;
  /** All that this `out` has cost, with calls in flight and rows that are no longer in the file. */
  readonly cost: Cost;
}

/** What a pass is about to do, or in a dry run what it would do. */
export interface BatchForecast {
  readonly workflow: string;
  readonly offline: boolean;
  /** How many rows are in the pass. */
  readonly rows: number;
  readonly forecast: Forecast;
  /** What the earlier passes have cost. */
  readonly cost: Cost;
  readonly budget?: number;
}

export interface BatchResult extends BatchProgress {
  readonly workflow: string;
  readonly out: string;
  readonly offline: boolean;
  /** How its cost is known. It is absent if that is zero. */
  readonly costBasis?: CostBasis | undefined;
  /** `failed` if any row failed, else `paused` if any is unfinished. */
  readonly status: RunStatus;
  /** Why the batch stopped before every row had had its turn. */
  readonly error?: ErrorInfo;
  /** Set by a dry run, whose status is `succeeded`, and in which the rows that have something to do are `pending`. */
  readonly forecast?: Forecast;
  /** Set by `limit`: the forecast for the rows after the trial's. Only those that have run before are in `rows`. */
  readonly remaining?: Forecast;
  /** In input order. Their outputs are in the results files and in their runs. */
  readonly rows: readonly RowResult[];
}

/** Secret inputs never appear in an event. */
export type BatchEvent =
  /** Every row has passed its check, and nothing has been called yet. */
  | ({ readonly type: "batch.started" } & BatchForecast)
  /** `due` counts the rows of the forecast that are still to finish. */
  | ({ readonly type: "row.finished"; readonly row: RowResult; readonly due: number } & BatchProgress)
  | { readonly type: "notice"; readonly message: string }
  | ({ readonly type: "batch.finished" } & Omit<BatchResult, "rows">);
