import type { ErrorInfo, Usage } from "@replicate-agent/core";
import { type Cost, toUsd } from "../calls/cost.js";
import { History } from "../journal/history.js";
import type { JournalRecord, RunSettings, StepOutline } from "../journal/records.js";
import { type CostTotal, isBatch, type RunStore, type StoredRun, unknownRun } from "../journal/store.js";
import type { ApprovalRequest } from "../steps/approvals.js";
import { requestIn } from "../steps/approvals.js";
import { decode } from "../values/codec.js";

export interface RunSummary extends StoredRun {
  readonly cost: Cost;
}

export interface CallDetail {
  readonly model: string;
  /** `open` may still be running. */
  readonly status: "succeeded" | "failed" | "canceled" | "open";
  readonly job?: string;
  readonly input: unknown;
  readonly startedAt: number;
  readonly endedAt?: number;
  /** `null` is unpriced, or not known yet. */
  readonly usd: number | null;
  readonly usage?: Usage;
  readonly value?: unknown;
  readonly error?: ErrorInfo;
}

export interface StepDetail {
  readonly id: string;
  readonly status: "succeeded" | "failed" | "skipped" | "unfinished";
  readonly value?: unknown;
  readonly reason?: string;
  /** When it succeeded or failed, and how long a success took. */
  readonly endedAt?: number;
  readonly durationMs?: number;
  readonly error?: ErrorInfo;
  /** The router's latest choice. */
  readonly route?: { readonly agent: string; readonly reason: string };
  readonly calls: readonly CallDetail[];
}

export interface RunDetail extends RunSummary {
  readonly input: unknown;
  readonly settings: RunSettings;
  /** The workflow as it was when the run last started. */
  readonly outline: readonly StepOutline[];
  /** Each step's latest state, in the order in which they began. */
  readonly steps: readonly StepDetail[];
  /** The questions that wait for a person. */
  readonly approvals: readonly ApprovalRequest[];
  readonly output?: unknown;
  readonly error?: ErrorInfo;
}

export interface CostReport {
  readonly total: Cost;
  /** Dearest first. */
  readonly models: readonly ({ readonly model: string; readonly calls: number } & Cost)[];
}

/** Newest first. */
export async function listRuns(store: RunStore): Promise<RunSummary[]> {
  const costs = groupBy(await store.costs(), ({ run }) => run);
  return (await store.list())
    .filter((run) => !isBatch(run))
    .map((run) => ({ ...run, cost: sum(costs.get(run.id) ?? []) }));
}

/** What was spent, by model. Offline runs spend nothing, and are left out. */
export async function reportCosts(store: RunStore): Promise<CostReport> {
  const real = new Set((await store.list()).flatMap(({ id, offline }) => (offline ? [] : [id])));
  const totals = (await store.costs()).filter(({ run }) => real.has(run));
  const models = Array.from(
    groupBy(totals, ({ model }) => model),
    ([model, group]) => ({
      model,
      calls: group.reduce((count, { calls }) => count + calls, 0),
      ...sum(group),
    }),
  );
  return { total: sum(totals), models: models.sort((a, b) => b.usd - a.usd) };
}

/** A run as its journal tells it. Secret inputs show as their hashes. */
export async function showRun(store: RunStore, id: string): Promise<RunDetail> {
  const run = await store.get(id);
  if (!run) throw unknownRun(id);
  const records = await store.records(id);
  const history = new History(records);
  const { created, settings, outline, calls } = history;
  const finished = endOf(records);
  return {
    ...run,
    cost: { usd: toUsd(calls.spentNanos), unpriced: calls.unpriced },
    input: decode(created?.input ?? null, store.filesDir),
    settings,
    outline,
    approvals: history.openQuestions().map((record) => requestIn(record, store.filesDir)),
    steps: stepsOf(records, store.filesDir),
    output: finished?.output === undefined ? undefined : decode(finished.output, store.filesDir),
    error: finished?.error,
  };
}

/** How the run's latest pass ended, unless it has not. Jobs that were collected since do not change that. */
export function endOf(
  records: readonly JournalRecord[],
): Extract<JournalRecord, { type: "run.finished" }> | undefined {
  const last = records.findLast(({ type }) => type.startsWith("run."));
  return last?.type === "run.finished" ? last : undefined;
}

function stepsOf(records: readonly JournalRecord[], filesDir: string | undefined): StepDetail[] {
  const steps = new Map<string, Omit<StepDetail, "id" | "calls">>();
  const calls = new Map<string, CallDetail & { readonly step: string }>();
  const routes = new Map<string, StepDetail["route"]>();
  const update = (call: string, change: Partial<CallDetail>): void =>
    void Object.assign(calls.get(call) ?? {}, change);
  for (const record of records) {
    const value =
      "value" in record && record.value !== undefined ? decode(record.value, filesDir) : undefined;
    if ("skip" in record && record.skip !== undefined)
      steps.set(record.step, { status: "skipped", reason: record.skip });
    else if (record.type === "step.succeeded" || record.type === "step.restored") {
      const durationMs = "ms" in record ? record.ms : undefined;
      steps.set(record.step, { status: "succeeded", value, endedAt: record.at, durationMs });
    } else if (record.type === "step.failed")
      steps.set(record.step, { status: "failed", error: record.error, endedAt: record.at });
    else if (record.type === "approval.requested") steps.set(record.step, { status: "unfinished" });
    else if (record.type === "step.routed")
      routes.set(record.step, { agent: record.agent, reason: record.reason });
    else if (record.type === "call.intended") {
      const { step, model, at } = record;
      steps.set(step, { status: "unfinished" });
      calls.set(record.call, {
        step,
        model,
        status: "open",
        input: decode(record.input, filesDir),
        startedAt: at,
        usd: null,
      });
    } else if (record.type === "call.started") update(record.call, { job: record.handle.id });
    else if (record.type === "call.moved") Object.assign(calls.get(record.call) ?? {}, { step: record.step });
    else if (record.type === "call.dropped") calls.delete(record.call);
    else if (record.type === "call.ended") {
      const { status, usage, cost, at } = record;
      const result = status === "succeeded" ? { value } : { error: record.error };
      update(record.call, { status, usage, endedAt: at, usd: cost === null ? null : toUsd(cost), ...result });
    }
  }
  for (const step of endOf(records)?.passedOver ?? []) {
    steps.set(step, {
      status: "skipped",
      reason: "it ran in an earlier pass, and is no part of this result",
    });
  }
  const byStep = groupBy([...calls.values()], ({ step }) => step);
  return Array.from(steps, ([id, state]) => ({
    id,
    ...state,
    route: routes.get(id),
    calls: (byStep.get(id) ?? []).map(({ step: _step, ...call }) => call),
  }));
}

function sum(totals: readonly CostTotal[]): Cost {
  const add = (field: "nanos" | "unpriced"): number =>
    totals.reduce((total, entry) => total + entry[field], 0);
  return { usd: toUsd(add("nanos")), unpriced: add("unpriced") };
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}
