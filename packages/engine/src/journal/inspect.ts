import type { ErrorInfo, Usage } from "@replicate-agent/core";
import { decode } from "../values/codec.js";
import { groupBy } from "../values/group-by.js";
import { Mask } from "../values/mask.js";
import type { Cost, CostBasis } from "../values/money.js";
import { totalCost, toUsd } from "../values/money.js";
import type { Pricing } from "../values/prices.js";
import { reservedBy } from "../values/prices.js";
import type { ApprovalRequest } from "../workflow/running/approval.js";
import type { RunSettings } from "../workflow/running/options.js";
import type { MatrixDetails } from "./cell-details.js";
import { withCells } from "./cell-details.js";
import { findRuns } from "./find-runs.js";
import { History } from "./history.js";
import { costsWithOpenCalls } from "./open-calls.js";
import type { StepOutline } from "./outline.js";
import { questionId, requestIn } from "./questions.js";
import type { CallEnded, ReplyDetails, StepSucceeded } from "./records.js";
import { detailsOf, replyDetailsByStep } from "./reply-details.js";
import { type RunQuery, type RunStore, type StoredRun, unknownRun } from "./store.js";
import { retakeIdOf } from "./take-keys.js";

export interface RunSummary extends StoredRun {
  readonly cost: Cost;
}

export interface CallDetail extends ReplyDetails {
  readonly model: string;
  /** A call that is `open` may still be running. */
  readonly status: "succeeded" | "failed" | "canceled" | "open";
  readonly job?: string;
  /**
   * The jobs that the call may have started. It is set while the start has no clear reply and a search was
   * inconclusive.
   */
  readonly doubts?: readonly string[];
  readonly input: unknown;
  readonly startedAt: number;
  readonly endedAt?: number;
  /** The cost, or `null` if the call is unpriced. For an open call it is the amount reserved. */
  readonly usd: number | null;
  /** Without it, `usd` is an estimate. */
  readonly basis?: CallEnded["basis"];
  /** Who gave the price. */
  readonly priceSource?: Pricing["source"];
  readonly usage?: Usage;
  readonly value?: unknown;
  readonly error?: ErrorInfo;
}

export interface StepDetail extends ReplyDetails, MatrixDetails {
  readonly id: string;
  readonly status: "succeeded" | "failed" | "skipped" | "unfinished";
  /** The value of its current take. A step whose result is out of date has none. */
  readonly value?: unknown;
  /** The number of its current take. */
  readonly take?: number;
  readonly reason?: string;
  /** When the step succeeded or failed. `durationMs` is how long a success took. */
  readonly endedAt?: number;
  readonly durationMs?: number;
  readonly error?: ErrorInfo;
  /** The id of the latest question that the step asked. */
  readonly question?: string;
  /** The router's latest choice. */
  readonly route?: { readonly agent: string; readonly reason: string };
  readonly calls: readonly CallDetail[];
}

export interface RunDetail extends RunSummary {
  /** It is absent if the cost is zero. */
  readonly costBasis?: CostBasis | undefined;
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

type StepState = Omit<StepDetail, "id" | "calls">;

const PASSED_OVER: StepState = {
  status: "skipped",
  reason: "it ran in an earlier pass, and is no part of this result",
};

/** Gives the runs that a query selects, or all of them, newest first. */
export async function listRuns(store: RunStore, query: RunQuery = {}): Promise<RunSummary[]> {
  return withCosts(store, await findRuns(store, query));
}

export async function withCosts(store: RunStore, runs: readonly StoredRun[]): Promise<RunSummary[]> {
  const costs = groupBy(await costsWithOpenCalls(store, runs), ({ run }) => run);
  return runs.map((run) => ({ ...run, cost: totalCost(costs.get(run.id) ?? []) }));
}

/** Describes a run from its journal. Secret inputs appear as their hashes, and credentials in outputs are masked. */
export async function showRun(store: RunStore, id: string): Promise<RunDetail> {
  const run = await store.get(id);
  if (!run) throw unknownRun(id);

  const history = new History(await store.records(id));
  const { created, settings, outline, calls, ending: finished } = history;
  const mask = new Mask();

  return {
    ...run,
    cost: calls.cost(),
    costBasis: calls.costBasis(),
    input: mask.apply(decode(created?.input ?? null, store.filesDir)),
    settings,
    outline,
    steps: stepsOf(history, store.filesDir).map((step) => mask.apply(step)),
    approvals: history.questions.open().map((record) => mask.apply(requestIn(record, store.filesDir))),
    output: finished?.output === undefined ? undefined : mask.apply(decode(finished.output, store.filesDir)),
    error: mask.apply(finished?.error),
  };
}

function stepsOf(history: History, filesDir: string | undefined): StepDetail[] {
  const { records } = history;
  const steps = new Map<string, StepState>();
  const calls = new Map<string, CallDetail & { readonly step: string }>();
  const questions = new Map<string, string>();
  const routes = new Map<string, StepDetail["route"]>();
  const update = (call: string, change: Partial<CallDetail>): void =>
    void Object.assign(calls.get(call) ?? {}, change);

  for (const record of records) {
    const value =
      "value" in record && record.value !== undefined ? decode(record.value, filesDir) : undefined;
    if (record.type === "approval.requested") questions.set(record.step, questionId(record));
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
        priceSource: record.pricing.source,
        usd: reservedBy(record).unpriced ? null : toUsd(record.reserved),
      });
    } else if (record.type === "call.started")
      update(record.call, { job: record.handle.id, doubts: undefined });
    else if (record.type === "call.doubted") update(record.call, { doubts: record.jobs });
    else if (record.type === "call.moved") Object.assign(calls.get(record.call) ?? {}, { step: record.step });
    else if (record.type === "call.dropped") calls.delete(record.call);
    else if (record.type === "call.ended") {
      const { status, usage, cost, basis, at } = record;
      const result = status === "succeeded" ? { value, ...detailsOf(record) } : { error: record.error };
      update(record.call, {
        status,
        usage,
        basis,
        doubts: undefined,
        endedAt: at,
        usd: cost === null ? null : toUsd(cost),
        ...result,
      });
    }
  }

  for (const [step, state] of steps) {
    if (state.status !== "succeeded" || history.restored.has(step)) continue;
    steps.set(step, currentState(history, step, state, filesDir));
  }

  const byStep = groupBy([...calls.values()], ({ step }) => step);
  const replies = replyDetailsByStep(records);
  const details = Array.from(
    steps,
    ([id, state]): StepDetail => ({
      id,
      ...state,
      ...(state.status !== "skipped" && replies.get(id)),
      question: questions.get(id),
      route: routes.get(id),
      calls: (byStep.get(id) ?? []).map(({ step: _step, ...call }) => call),
    }),
  );
  const spendingOf = ({ id }: StepDetail): { cost: Cost; durationMs: number } | undefined => {
    const take = history.currentTake(id);
    return take && { cost: totalCost([take.spend]), durationMs: take.success.ms };
  };
  return withCells(history, details, spendingOf, (id) => ({ id, status: "unfinished", calls: [] }));
}

/** Gives the state of a step whose latest outcome was a success, which may no longer be part of the run. */
function currentState(
  history: History,
  step: string,
  latest: StepState,
  filesDir: string | undefined,
): StepState {
  const result = history.currentResults.get(step);
  const caller = history.callerOf(step);
  if (history.passedOver.has(step)) return PASSED_OVER;
  if (!result || history.isOutdated(step)) return { status: "unfinished" };
  if (caller === step) return { ...latest, take: history.currentTake(step)?.number };

  // A handler that goes back to an earlier take is replayed as a whole, so its calls' latest results are another take's.
  const take = history.currentTake(caller);
  const isOfTake = ({ key }: StepSucceeded): boolean => retakeIdOf(key) === take?.retake?.id;
  if (!take || result.key === "" || isOfTake(result)) return latest;
  const own = history.successesOf(step).findLast(isOfTake);
  return own ? { status: "succeeded", value: decode(own.value, filesDir), durationMs: own.ms } : PASSED_OVER;
}
