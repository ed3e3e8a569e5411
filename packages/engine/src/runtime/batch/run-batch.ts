import { resolve } from "node:path";
import { compact, type ErrorInfo, InputError } from "@replicate-agent/core";
import { plainName } from "@replicate-agent/core/internal";
import type { Plan } from "../../compiler/plan.js";
import { resolvePlan } from "../../compiler/resolve.js";
import { assertStoreFor, pinModels } from "../../execution/agents/plan-call.js";
import { findRuns } from "../../journal/find-runs.js";
import { costsWithOpenCalls } from "../../journal/open-calls.js";
import { basisOf, formatUsd, toNanos, toUsd } from "../../values/money.js";
import type { RunStatus } from "../../workflow/running/result.js";
import { checkRun } from "../check-run.js";
import type { Services } from "../executor.js";
import { safeListener } from "../listeners.js";
import { batchAnnouncer } from "./announcer.js";
import { BatchJournal } from "./batch-journal.js";
import { findDeletedBatch } from "./deleted-batch.js";
import { dryRun } from "./dry-run.js";
import { noteReplacedRows } from "./inherit.js";
import { assertBegunInEncoding } from "./legacy-encoding.js";
import { assertBatchOptions } from "./options.js";
import { assertOurs, deliver } from "./out/deliver.js";
import { badOut, readMarker } from "./out/marker.js";
import { writeResults } from "./out/write-results.js";
import { ProgressCounter } from "./progress.js";
import { readCellsOf } from "./read-cells.js";
import { Redo } from "./redo.js";
import { inStartOrder, RowLimiter } from "./row-limiter.js";
import { withDefaultKey } from "./rows/folder.js";
import { KnownRows } from "./rows/known-rows.js";
import { readSheet } from "./rows/read-sheet.js";
import { Runner } from "./runner.js";
import { type BatchLimits, isLimited, spendingOf, withBudget } from "./spending.js";
import { withLaterRows } from "./trial.js";
import type { BatchEvent, BatchOptions, BatchProgress, BatchResult, RowResult } from "./types.js";
import { type BatchPass, type RowTask, validateRows } from "./validate-rows.js";

type Emit = (event: BatchEvent) => void;

/**
 * Runs one pass over a batch: checks every row, runs the rows, and writes the results. A pass that is refused changes
 * nothing.
 */
export async function runBatch(services: Services, plan: Plan, asked: BatchOptions): Promise<BatchResult> {
  const given = withDefaultKey(asked);
  assertBatchOptions(given);
  const { store, catalog } = services;
  const emit = batchAnnouncer(given.onEvent);
  const out = resolve(given.out);
  const batchIdentity = {
    out,
    workflow: plan.workflow.name,
    offline: catalog.offline,
    key: given.key && plainName(given.key),
  };

  assertStoreFor(services, plan.callees);
  if (given.new && (await readMarker(out)))
    throw badOut(`${out} holds a batch already. To start a new one, delete that folder or choose another.`);

  let batchJournal = await BatchJournal.find(store, batchIdentity, given.dryRun);
  const deleted =
    batchJournal || given.new ? undefined : await findDeletedBatch(services, plan, batchIdentity, given);
  if (deleted !== undefined) batchJournal = await BatchJournal.hold(store, deleted, out, given.dryRun);

  let result: BatchResult | undefined;
  try {
    assertOurs(
      out,
      ["results.csv", "results.jsonl", ...(given.report ? (["report.html"] as const) : [])],
      batchJournal,
    );
    if (batchJournal && !given.dryRun) await awaitRows(services, batchJournal, emit);

    const earlier = batchJournal?.journal.history.settings;
    const options = {
      ...given,
      budget: given.budget ?? earlier?.budget,
      maxCalls: given.maxCalls ?? earlier?.maxCalls,
    };
    const pass = await prepare(services, plan, batchJournal, options, emit);
    const tasks = await validateRows(pass, batchJournal, options.buyAgain === true);
    const [trial, later] = [tasks.slice(0, options.limit), tasks.slice(options.limit ?? tasks.length)];
    const remaining = options.limit && { remaining: new ProgressCounter(later, new Map()).forecast };
    pass.redo?.assertMatched();
    if (pass.redo?.isResumed === false && batchJournal)
      await assertAffordable(services, batchJournal, tasks, options);

    if (options.dryRun)
      return finish({ ...(await dryRun(pass, batchJournal, trial, options, emit)), ...remaining }, emit);

    batchJournal ??= await BatchJournal.begin(store, batchIdentity, pass.sheet.encoding);
    if (deleted !== undefined) {
      await batchJournal.mark(store);
      pass.notice(
        `${given.out} was deleted, so its batch is rebuilt from the state folder, and finished rows cost nothing. To buy them all again, add --new.`,
      );
    }

    await begin(pass, batchJournal, tasks, options);
    result = { ...(await runTasks(pass, batchJournal, trial, options, emit)), ...remaining };
    if (later.length > 0) result = await withLaterRows(pass, batchJournal, result, later);
    const listed = [...trial, ...later.filter(({ was }) => was !== undefined)];
    await writeResults(pass, batchJournal, listed, result.rows, options.limit);
    const page = await options.report?.(result);
    if (page !== undefined)
      await deliver(batchJournal, "report.html", typeof page === "string" ? [page] : page);
    if (pass.redo && later.length === 0)
      await batchJournal.setRedos(pass.redo.after(pass.sheet.rows, result));
  } finally {
    await batchJournal?.release(
      result?.status === "succeeded" && result.remaining?.rows ? "paused" : result?.status,
    );
  }
  return finish(result, emit);
}

function finish(result: BatchResult, emit: Emit): BatchResult {
  const { rows: _rows, ...summary } = result;
  emit({ type: "batch.finished", ...summary });
  return result;
}

/**
 * Waits for the rows that workers are still running from an earlier pass, since their cost must be known before this
 * pass begins.
 */
async function awaitRows(
  { store, executor }: Services,
  batchJournal: BatchJournal,
  emit: Emit,
): Promise<void> {
  if (!executor.isRemote) return;
  const rows = (await store.list()).filter(
    ({ id, batch, status }) => batch === batchJournal.id && id !== batch && status === "running",
  );
  if (rows.length > 0)
    emit({ type: "notice", message: `Waiting for the rows that are still on the workers: ${rows.length}.` });
  await Promise.all(rows.map(({ id }) => executor.ended(id)));
}

/** Checks the workflow, which also tells what columns to look for, and reads the rows. */
async function prepare(
  services: Services,
  planned: Plan,
  batchJournal: BatchJournal | undefined,
  options: BatchOptions,
  emit: Emit,
): Promise<BatchPass> {
  const notice = (message: string): void => emit({ type: "notice", message });
  const pins = batchJournal?.journal.history.pins;
  const plan = await resolvePlan(services, planned, pins);
  const { inputSchema } = await checkRun(services, plan, {
    cwd: process.cwd(),
    settings: { budget: options.budget },
  });

  const sheet = await readSheet(
    services.store,
    options,
    { plan, inputSchema },
    batchJournal?.known ?? new KnownRows(),
    notice,
  );
  if (batchJournal && options.encoding === undefined)
    await assertBegunInEncoding(services.store, batchJournal, sheet);

  const hasRedo = options.redo !== undefined || Object.keys(batchJournal?.redos.redos ?? {}).length > 0;
  const redo = hasRedo ? new Redo(plan, options, sheet.rows, batchJournal?.redos) : undefined;
  const allowDirs = options.allowDirs?.map((dir) => resolve(dir));
  return { services, plan, sheet, redo, allowDirs, readCells: readCellsOf(plan), notice };
}

/** A redo sets finished results aside, so it begins only if the budget can pay to replace them. */
async function assertAffordable(
  { store }: Services,
  batchJournal: BatchJournal,
  tasks: readonly RowTask[],
  { budget = Infinity, maxCalls = Infinity }: BatchLimits,
): Promise<void> {
  if (budget === Infinity && maxCalls === Infinity) return;
  const spending = await spendingOf(store, batchJournal.id, maxCalls !== Infinity);
  const calls = callsIn([...spending.values(), ...tasks]);
  if (calls > maxCalls)
    throw new InputError(
      `This redo needs ${calls} paid calls in all, and the batch's limit is ${maxCalls}.`,
      { code: "bad_redo" },
    );

  const { forecast, cost } = new ProgressCounter(tasks, spending);
  const needed = toNanos(cost.usd) + toNanos(forecast.usd);
  if (needed <= toNanos(budget)) return;
  throw new InputError(
    `This redo needs a budget of ${formatUsd(toUsd(needed))} in all, and the batch has ${formatUsd(budget)}.`,
    {
      code: "bad_redo",
    },
  );
}

function callsIn(parts: readonly { readonly calls: number }[]): number {
  return parts.reduce((sum, { calls }) => sum + calls, 0);
}

/** Puts on disk what a later pass must know, before any row begins. */
async function begin(
  { services, plan, sheet, redo, notice }: BatchPass,
  batchJournal: BatchJournal,
  tasks: readonly RowTask[],
  limits: BatchLimits,
): Promise<void> {
  pinModels(batchJournal.journal, plan.callees);
  await batchJournal.open(sheet, tasks, limits);
  await noteReplacedRows(services.store, batchJournal, sheet);
  if (redo) await batchJournal.setRedos(redo.begun);
  if (redo?.carriesOn)
    notice("A redo was not finished, so it carries on, and keeps the new takes that it already has.");

  const accounted = new Set([
    ...sheet.rows.map(({ identity }) => identity),
    ...batchJournal.continued.values(),
  ]);
  const absent = batchJournal.folders.size - accounted.size;
  if (absent > 0) notice(`${sheet.name} no longer has ${absent} of this batch's rows. Their work is kept.`);
}

async function runTasks(
  pass: BatchPass,
  batchJournal: BatchJournal,
  tasks: readonly RowTask[],
  options: BatchOptions,
  emit: Emit,
): Promise<BatchResult> {
  const {
    store,
    slots,
    catalog: { offline },
  } = pass.services;
  const { budget, maxCalls = Infinity } = options;
  const workflow = pass.plan.workflow.name;
  const spending = await spendingOf(store, batchJournal.id, isLimited(options));
  const services = { ...withBudget(pass.services, options, spending), batchJournal: batchJournal.journal };
  const counter = new ProgressCounter(tasks, spending);
  const { forecast, cost } = counter;
  emit({ type: "batch.started", workflow, offline, rows: tasks.length, forecast, cost, budget });

  const limiter = new RowLimiter(
    slots.concurrency,
    toNanos(budget ?? Infinity) - toNanos(cost.usd),
    maxCalls - callsIn([...spending.values()]),
  );
  const onCost = safeListener("onCost", options.onCost);
  const runner = new Runner({ ...pass, services }, batchJournal, options, (run, runCost) => {
    counter.setCost(run, runCost);
    onCost(counter.cost);
  });
  await runner.runAll(inStartOrder(tasks, isLimited(options)), limiter, (task, row) => {
    const spent = counter.add(task, row);
    if (row.status !== "pending") emit({ type: "row.finished", row, due: counter.due, ...counter.progress });
    return spent;
  });

  const { progress } = counter;
  const error = progress.counts.succeeded === tasks.length ? undefined : runner.stop;
  const rows = await runner.deliveries.finish(tasks.map((task) => counter.results.get(task) as RowResult));
  return compact({
    workflow,
    out: batchJournal.out,
    offline,
    status: statusOf(progress, error),
    error,
    ...progress,
    costBasis: basisOf(await costsWithOpenCalls(store, await findRuns(store, { batch: batchJournal.id }))),
    rows,
  });
}

function statusOf({ counts }: BatchProgress, stop: ErrorInfo | undefined): RunStatus {
  if (stop?.code === "canceled") return "canceled";
  if (counts.failed > 0) return "failed";
  return counts.paused + counts.pending + counts.canceled > 0 ? "paused" : "succeeded";
}
