import { setImmediate, setTimeout } from "node:timers/promises";
import { compact, type ErrorInfo, errorInfo, messageOf } from "@replicate-agent/core";
import { BREAKER_RULE, OPEN_MS } from "../../calls/breakers.js";
import { History } from "../../journal/history.js";
import { ownOpenCalls } from "../../journal/open-calls.js";
import { replyDetailsByStep } from "../../journal/reply-details.js";
import { hasCode } from "../../values/errors.js";
import type { Cost } from "../../values/money.js";
import type { RunSettings } from "../../workflow/running/options.js";
import { RunResults } from "../delivery/run-results.js";
import type { InnerControls } from "../types.js";
import type { BatchJournal } from "./batch-journal.js";
import { FinishedRows } from "./finished-rows.js";
import { RowDeliveries } from "./out/row-deliveries.js";
import type { RowLimiter } from "./row-limiter.js";
import { runRow } from "./run-row.js";
import type { BatchOptions, RowResult } from "./types.js";
import type { BatchPass, RowTask } from "./validate-rows.js";

/** These errors stop the batch, because every other row would meet them too. */
const FATAL_CODES = [
  "unauthenticated",
  "insufficient_credit",
  "over_budget",
  "unreachable",
  "store_unwritable",
  "store_damaged",
];
/** After this many waits for a breaker, with no row succeeding between them, the model is taken to be down. */
const MAX_BREAKER_WAITS = 3;
const BREAKER_POLL_MS = 100;

type RowOutcome = Pick<RowResult, "status" | "error">;

/** Takes the rows of one pass through their runs, a bounded number at a time. */
export class Runner {
  readonly deliveries: RowDeliveries;
  private fatalError: ErrorInfo | undefined;
  /** The wait that is shared by all the rows which a circuit breaker has refused. */
  private breakerWait: Promise<void> | undefined;
  private waits = 0;
  private readonly controls: InnerControls;
  private readonly settings: RunSettings;
  private readonly finishedRows: FinishedRows;

  constructor(
    private readonly pass: BatchPass,
    private readonly batchJournal: BatchJournal,
    { signal, detach, drain, onProgress, timeout, cache, context }: BatchOptions,
    private readonly onCost: (run: string, cost: Cost) => void,
  ) {
    this.deliveries = new RowDeliveries(pass, batchJournal);
    this.finishedRows = new FinishedRows(pass, batchJournal);
    this.settings = compact({ timeout, cache, context });
    this.controls = {
      signal,
      detach,
      drain,
      onProgress,
      noticesOnly: true,
      onEvent: (event) => event.type === "notice" && pass.notice(event.message),
    };
  }

  /**
   * Runs the tasks. Every task gets a result, even if the batch stops before its turn. `finish` gives what the row has
   * spent.
   */
  async runAll(
    tasks: readonly RowTask[],
    limiter: RowLimiter,
    finish: (task: RowTask, result: RowResult) => number,
  ): Promise<void> {
    const inFlight = new Set<Promise<void>>();
    let wake = (): void => {};
    for (const task of tasks) {
      if (task.finished) {
        const { cost, truncated, files } = task.finished;
        const run = this.batchJournal.runOf(task.row);
        finish(
          task,
          compact({ ...this.bareResult(task, { status: "succeeded" }), run, cost, truncated, files }),
        );
        continue;
      }

      while (!limiter.admits(task)) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      limiter.begin(task);
      const turn = this.resultOf(task).then((result) => {
        limiter.end(task, finish(task, result));
        inFlight.delete(turn);
        wake();
      });
      inFlight.add(turn);
      // Replayed rows never wait for I/O, so without this yield they would starve signal handlers and timers.
      if (task.was !== undefined || this.stop) await setImmediate();
    }
    await Promise.all(inFlight);
  }

  /** The reason that no more rows may begin, if there is one. */
  get stop(): ErrorInfo | undefined {
    const { signal, detach, drain } = this.controls;
    if (signal?.aborted) return { code: "canceled", message: "The batch was canceled.", retryable: false };
    if (detach?.aborted || drain?.aborted)
      return { code: "detached", message: "The batch was told to stop.", retryable: false };
    return this.fatalError;
  }

  /** Runs a row and copies its files. It never rejects, since any error becomes the row's result. */
  private async resultOf(task: RowTask): Promise<RowResult> {
    const { store } = this.pass.services;
    const { row, was, isDue } = task;
    const id = this.batchJournal.runOf(row);

    const untouched: RowOutcome = { status: isDue ? "pending" : "succeeded" };
    // Waiting for a person takes no money, so such a row still shows its question when the money is gone.
    const isStopped = this.stop && !(task.wasWaiting && this.stop.code === "over_budget");
    const outcome = isStopped ? untouched : await this.attempt(task);
    let result = this.bareResult(task, outcome);
    if (outcome === untouched && was === undefined) return result;

    try {
      if (task.continues !== undefined && was === undefined) await this.recount(task.continues);
      const results = await RunResults.read(store, id);
      const cost = results.history.calls.cost();
      result = compact({ ...result, run: id, cost, truncated: truncatedSteps(results) });

      const hasRun = outcome !== untouched;
      result = { ...result, files: await this.deliveries.deliver(task, results, hasRun) };
      if (hasRun) task.finished = await this.finishedRows.keep(task, results, result);
      return result;
    } catch (cause) {
      const error = {
        code: "bad_out",
        message: `Cannot copy the row's files: ${messageOf(cause)}`,
        retryable: true,
      };
      return result.error ? result : { ...result, status: "failed", error };
    }
  }

  private bareResult({ row }: RowTask, outcome: RowOutcome): RowResult {
    const key = row.key ?? (this.batchJournal.folders.get(row.identity) as string);
    return { key, line: row.line, ...outcome, cost: { usd: 0, unpriced: 0 }, files: {} };
  }

  /** Reports an earlier row's cost again, without the calls in flight that an edit of it has now taken over. */
  private async recount(identity: string): Promise<void> {
    const { store } = this.pass.services;
    const run = this.batchJournal.runOf({ identity });
    const history = new History(await store.records(run, { lazy: true }));
    this.onCost(run, history.calls.cost(await ownOpenCalls(store, run, history)));
  }

  private async attempt(task: RowTask): Promise<RowOutcome> {
    const { row, isDue } = task;
    const { pass, batchJournal, settings } = this;
    const controls = { ...this.controls, onCost: (cost: Cost) => this.onCost(batchJournal.runOf(row), cost) };
    for (;;) {
      const { status, error }: RowOutcome = await runRow(pass, batchJournal, task, settings, controls).catch(
        (cause) => ({
          status: hasCode(cause, "run_held", "store_unwritable") ? "paused" : "failed",
          error: errorInfo(cause),
        }),
      );
      if (error && FATAL_CODES.includes(error.code)) this.fatalError ??= error;
      if (status === "succeeded" && isDue) this.waits = 0;
      if (error?.code !== "circuit_open") return { status, error };

      // A breaker refused the row, which is not a failure of the row, so it waits and tries again.
      this.breakerWait ??= this.waitForBreakers(error).finally(() => {
        this.breakerWait = undefined;
      });
      await this.breakerWait;
      if (this.stop) return { status: "pending" };
    }
  }

  private async waitForBreakers(error: ErrorInfo): Promise<void> {
    const { notice, services } = this.pass;
    this.waits += 1;
    if (this.waits > MAX_BREAKER_WAITS) this.fatalError ??= error;
    notice(`A model has ${BREAKER_RULE}. The rows that need it wait.`);
    // A worker's breakers cannot be seen from here.
    const until = services.executor.isRemote ? Date.now() + OPEN_MS : 0;
    while ((services.breakers.anyOpen || Date.now() < until) && !this.stop) await setTimeout(BREAKER_POLL_MS);
  }
}

function truncatedSteps({ records, history }: RunResults): string[] | undefined {
  const steps = [...replyDetailsByStep(records)].filter(
    ([step, { truncated }]) => truncated && !history.isOutdated(step),
  );
  return steps.length > 0 ? steps.map(([step]) => step) : undefined;
}
