import { resolve } from "node:path";
import { compact, type ErrorInfo, InputError } from "@replicate-agent/core";
import { plainName } from "@replicate-agent/core/internal";
import type { Plan } from "../../compiler/plan.js";
import { formatUsd, toNanos, toUsd } from "../../compiler/pricing.js";
import type { RunStatus } from "../../journal/records.js";
import { assertStoreFor, pinModels, type Services } from "../open-run.js";
import { equipAndCheck } from "../prepare.js";
import { batchAnnouncer, guarded } from "./announcer.js";
import { Ledger } from "./batch-journal.js";
import { findDeletedBatch } from "./deleted-batch.js";
import { assertBegunInEncoding } from "./legacy-encoding.js";
import { assertBatchOptions } from "./options.js";
import { assertOurs, deliver } from "./out/deliver.js";
import { badOut, readMarker } from "./out/marker.js";
import { writeResults } from "./out/write-results.js";
import { Tally } from "./progress.js";
import { Redo } from "./redo.js";
import { Admission, inTurnOrder } from "./row-limiter.js";
import { KnownRows } from "./rows/known-rows.js";
import { readSheet } from "./rows/read-sheet.js";
import { Runner } from "./runner.js";
import { spendingOf, withBudget } from "./spending.js";
import type { BatchEvent, BatchOptions, BatchProgress, BatchResult, RowResult } from "./types.js";
import { type Pass, survey, type Task } from "./validate-rows.js";

type Emit = (event: BatchEvent) => void;

/** One pass over a batch: checks every row, runs them, and writes the results. A refusal changes nothing. */
export async function runBatch(services: Services, plan: Plan, given: BatchOptions): Promise<BatchResult> {
  assertBatchOptions(given);
  const { store, catalog } = services;
  const emit = batchAnnouncer(given.onEvent);
  const out = resolve(given.out);
  const terms = {
    out,
    workflow: plan.workflow.name,
    offline: catalog.offline,
    key: given.key && plainName(given.key),
  };
  assertStoreFor(services, plan.callees);
  if (given.new && (await readMarker(out)))
    throw badOut(`${out} holds a batch already. To start a new one, delete that folder or choose another.`);
  let ledger = await Ledger.find(store, terms);
  const deleted = ledger || given.new ? undefined : await findDeletedBatch(services, plan, terms, given);
  if (deleted !== undefined) ledger = await Ledger.hold(store, deleted, out);
  let result: BatchResult | undefined;
  try {
    assertOurs(
      out,
      ["results.csv", "results.jsonl", ...(given.report ? (["report.html"] as const) : [])],
      ledger,
    );
    if (ledger) await awaitRows(services, ledger, emit);
    const options = { ...given, budget: given.budget ?? ledger?.journal.history.settings.budget };
    const pass = await prepare(services, plan, ledger, options, emit);
    const tasks = await survey(pass, ledger, options.buyAgain === true);
    if (pass.redo?.isResumed === false && ledger)
      await assertAffordable(services, ledger, tasks, options.budget);
    ledger ??= await Ledger.begin(store, terms, pass.sheet.encoding);
    if (deleted !== undefined) {
      await ledger.mark(store);
      pass.notice(
        `${given.out} was deleted, so its batch is rebuilt from the state folder, and finished rows cost nothing. To buy them all again, add --new.`,
      );
    }
    await begin(pass, ledger, options.budget);
    result = await runTasks(pass, ledger, tasks, options, emit);
    await writeResults(pass, ledger, tasks, result.rows);
    if (options.report) await deliver(ledger, "report.html", [await options.report(result)]);
    await closeRedos(pass, ledger, result);
  } finally {
    await ledger?.release(result?.status);
  }
  const { rows: _rows, ...summary } = result;
  emit({ type: "batch.finished", ...summary });
  return result;
}

/** Workers go on with the rows of a pass that has ended, and what those cost must be known before the next begins. */
async function awaitRows({ store, cluster }: Services, ledger: Ledger, emit: Emit): Promise<void> {
  if (!cluster) return;
  const rows = (await store.list()).filter(
    ({ id, batch, status }) => batch === ledger.id && id !== batch && status === "running",
  );
  if (rows.length > 0)
    emit({ type: "notice", message: `Waiting for the rows that are still on the workers: ${rows.length}.` });
  await Promise.all(rows.map(({ id }) => cluster.ended(id)));
}

/** Checks the workflow, which also tells what columns to look for, and reads the rows. */
async function prepare(
  services: Services,
  planned: Plan,
  ledger: Ledger | undefined,
  options: BatchOptions,
  emit: Emit,
): Promise<Pass> {
  const notice = (message: string): void => emit({ type: "notice", message });
  const pins = ledger?.journal.history.pins;
  const { plan, inputSchema } = await equipAndCheck(services, planned, {
    cwd: process.cwd(),
    budget: options.budget,
    pins,
  });
  const sheet = await readSheet(options, { plan, inputSchema }, ledger?.known ?? new KnownRows(), notice);
  if (ledger && options.encoding === undefined) await assertBegunInEncoding(services.store, ledger, sheet);
  const redo =
    options.redo === undefined
      ? undefined
      : new Redo(plan, options.redo, options.only, sheet.rows, ledger?.redos ?? {});
  return { services, plan, sheet, redo, notice };
}

/** A redo sets finished results aside, so it begins only if the budget can replace them. */
async function assertAffordable(
  { store }: Services,
  ledger: Ledger,
  tasks: readonly Task[],
  budget: number | undefined,
): Promise<void> {
  if (budget === undefined) return;
  const { forecast, cost } = new Tally(tasks, await spendingOf(store, ledger.id, false));
  const needed = toNanos(cost.usd) + toNanos(forecast.usd);
  if (needed <= toNanos(budget)) return;
  throw new InputError(
    `This redo needs a budget of ${formatUsd(toUsd(needed))} in all, and the batch has ${formatUsd(budget)}.`,
    {
      code: "bad_redo",
    },
  );
}

/** Puts on disk what a later pass must know, before any row begins. */
async function begin(
  { plan, sheet, redo, notice }: Pass,
  ledger: Ledger,
  budget: number | undefined,
): Promise<void> {
  pinModels(ledger.journal, plan.callees);
  await ledger.open(sheet, budget);
  if (redo) await ledger.setRedos({ ...ledger.redos, [redo.request]: redo.id });
  if (redo?.isResumed)
    notice("This redo was not finished, so it carries on, and keeps the rows that it has drawn.");
  const absent = ledger.folders.size - sheet.rows.length;
  if (absent > 0) notice(`Earlier rows that are not in ${sheet.name} now: ${absent}. Their work is kept.`);
}

async function runTasks(
  pass: Pass,
  ledger: Ledger,
  tasks: readonly Task[],
  options: BatchOptions,
  emit: Emit,
): Promise<BatchResult> {
  const {
    store,
    slots,
    catalog: { offline },
  } = pass.services;
  const { budget } = options;
  const workflow = pass.plan.workflow.name;
  const spending = await spendingOf(store, ledger.id, budget !== undefined);
  const services = { ...withBudget(pass.services, budget, spending), batchJournal: ledger.journal };
  const tally = new Tally(tasks, spending);
  const { forecast, cost } = tally;
  emit({ type: "batch.started", workflow, offline, rows: tasks.length, forecast, cost, budget });

  const admission = new Admission(slots.concurrency, toNanos(budget ?? Infinity) - toNanos(cost.usd));
  const onCost = guarded("onCost", options.onCost);
  const runner = new Runner({ ...pass, services }, ledger, options, (run, runCost) => {
    tally.setCost(run, runCost);
    onCost(tally.cost);
  });
  await runner.runAll(inTurnOrder(tasks, budget !== undefined), admission, (task, row) => {
    const spent = tally.add(task, row);
    if (row.status !== "pending") emit({ type: "row.finished", row, due: tally.due, ...tally.progress });
    return spent;
  });
  const { progress } = tally;
  const error = progress.counts.succeeded === tasks.length ? undefined : runner.stop;
  const rows = tasks.map((task) => tally.results.get(task) as RowResult);
  return compact({
    workflow,
    out: ledger.out,
    offline,
    status: statusOf(progress, error),
    error,
    ...progress,
    rows,
  });
}

function statusOf({ counts }: BatchProgress, stop: ErrorInfo | undefined): RunStatus {
  if (stop?.code === "canceled") return "canceled";
  if (counts.failed > 0) return "failed";
  return counts.paused + counts.pending + counts.canceled > 0 ? "paused" : "succeeded";
}

/** A redo ends when its rows have all succeeded, or when a pass without one has run to its end. */
async function closeRedos(
  { redo, sheet }: Pass,
  ledger: Ledger,
  { rows, error }: BatchResult,
): Promise<void> {
  if (!redo) return error ? undefined : ledger.setRedos({});
  const { [redo.request]: _finished, ...others } = ledger.redos;
  if (sheet.rows.every((row, at) => !redo.covers(row) || rows[at]?.status === "succeeded"))
    await ledger.setRedos(others);
}
