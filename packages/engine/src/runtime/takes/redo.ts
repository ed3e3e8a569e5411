import { randomUUID } from "node:crypto";
import { compact } from "@replicate-agent/core";
import { isPending } from "../../compiler/check/samples.js";
import type { DueCall } from "../../compiler/forecast.js";
import type { PlannedAction, PlannedGraph } from "../../compiler/plan.js";
import { assertPriced } from "../../compiler/unpriced.js";
import type { History } from "../../journal/history.js";
import { withoutIndexes } from "../../journal/step-path.js";
import type { TakeChanges } from "../../journal/take-records.js";
import { summaryOf } from "../../journal/takes.js";
import { decode, encode } from "../../values/codec.js";
import { hashOf } from "../../values/hash.js";
import { Mask } from "../../values/mask.js";
import { formatUsd, toNanos, toUsd } from "../../values/money.js";
import type { RunSettings } from "../../workflow/running/options.js";
import type { RunResult } from "../../workflow/running/result.js";
import { forecastOf } from "../batch/forecast.js";
import { BATCH_BUDGET } from "../batch/spending.js";
import type { Services } from "../executor.js";
import type { Preparation, ResumeReason, StoppedRun } from "../resume.js";
import { inspectStopped, resumeStopped } from "../resume.js";
import { checkSet } from "./check-set.js";
import { isAtRest, reachOf } from "./reach.js";
import { badRedo, isMakingTake, patternToRedo, stepsMatching, wasRejectedSince } from "./redo-steps.js";
import type { RedoForecast, RedoneStep, RedoOptions } from "./types.js";

export interface RedoRequest
  extends RedoOptions,
    Pick<TakeChanges, "noPaths">,
    Pick<ResumeReason, "isManaged"> {
  /** An id to journal with the request. A run that already has it refuses the request, so a repeat buys nothing. */
  readonly request?: string | undefined;
}

interface PlannedRedo {
  readonly forecast: RedoForecast;
  /** Journals the request. */
  readonly prepare: Preparation;
}

export async function forecastRedo(
  services: Services,
  id: string,
  settings: RunSettings,
  options: RedoRequest,
): Promise<RedoForecast> {
  return (await planRedo(await inspectStopped(services, id, settings, options), options)).forecast;
}

export function redoRun(
  services: Services,
  id: string,
  settings: RunSettings,
  options: RedoRequest,
): Promise<RunResult> {
  return resumeStopped(services, id, settings, options, {
    isManaged: options.isManaged,
    async request(stopped) {
      if (options.request && stopped.history.requests.has(options.request))
        throw badRedo("This redo has already been made.");
      const { forecast, prepare } = await planRedo(stopped, options);
      if (forecast.overBudget) throw badRedo(forecast.overBudget);
      options.onForecast?.(forecast);
      return prepare;
    },
  });
}

/** Finds the steps of a redo, checks what it changes and forecasts its cost. It changes nothing. */
async function planRedo(stopped: StoppedRun, options: RedoRequest): Promise<PlannedRedo> {
  const { id, history, checked } = stopped;
  const { plan, secrets } = checked;
  const pattern = patternToRedo(options.step, plan);
  const matched = stepsMatching(pattern, history);
  if (matched.length === 0)
    throw badRedo(
      `Run ${id} has no result or attempt at "${options.step}" as it now stands, so there is nothing to redo. An item keeps its number when its list is edited.`,
    );

  const reach = await reachOf(stopped, matched);
  const dueAt = new Map(reach.calls.toReversed().map((call) => [call.path, call]));
  const hasSet = Object.keys(options.set ?? {}).length > 0;
  const actions = matched.flatMap((path) => dueAt.get(path)?.action ?? actionsAt(plan, withoutIndexes(path)));
  const callers = new Set(actions.filter(({ callees }) => callees.length > 0));
  const set = hasSet ? checkSet(stopped, callers, options.set ?? {}, options.noPaths) : undefined;
  const note = options.note?.trim() ? secrets.hide(options.note) : undefined;

  const changes = { set: set && (encode(secrets.hideInput(set)) as TakeChanges["set"]), note };
  const asked = hashOf([pattern.fullPath, decode(changes.set ?? {}), note]);
  const earlier = unfinishedRequest(history, matched, asked);
  const hasItsTake = (step: string): boolean =>
    history.takes.of(step).length >= (options.take ?? Infinity) ||
    (earlier !== undefined &&
      history.takes.latestRequest(step)?.request === earlier &&
      history.currentResults.has(step));
  const wanted = matched.filter((step) => !hasItsTake(step));
  const steps = wanted.filter((step) => !isMakingTake(history, step, changes));

  // The other members of a group that have failed are not tried again, so they cost nothing.
  const onlyMembersFailed = history.ending?.status === "failed" && history.ending.error?.step?.includes("[");
  const { calls } = await reachOf(stopped, wanted, !isAtRest(history) && !onlyMembersFailed);
  const redone = new Set(wanted);
  const { nanos, unpriced, openEnded } = forecastOf(calls, ({ path }) =>
    redone.has(path) ? set : undefined,
  );
  const forecast: RedoForecast = compact({
    run: id,
    steps: new Mask().apply(secrets.hide(wanted.map((step) => describeStep(history, step, dueAt.get(step))))),
    calls: calls
      .filter(({ action }) => !action.target.prefix)
      .map(({ path, times }) => ({ step: path, times })),
    usd: toUsd(nanos),
    unpriced,
    openEnded,
    carriesOn: earlier !== undefined || steps.length === 0,
    overBudget:
      steps.length > 0
        ? (budgetProblem(stopped, calls, nanos) ?? callLimitProblem(stopped, forecastOf(calls).calls))
        : undefined,
  });

  const outdates =
    steps.length === matched.length ? reach.outdates : (await reachOf(stopped, steps)).outdates;
  const prepare: Preparation = async ({ journal, files }) => {
    if (steps.length === 0) return;
    const kept = set && (journal.encodeInput(await files.keep(set)) as TakeChanges["set"]);
    const request = earlier ?? options.request ?? randomUUID();
    await journal.commit({
      type: "take.requested",
      request,
      asked,
      steps,
      set: kept,
      noPaths: options.noPaths,
      note,
      outdates,
      alone: true,
    });
  };
  return { forecast, prepare };
}

/** Gives the id of an earlier request for the same thing, if it stopped before its takes and what reads them were made. */
function unfinishedRequest(history: History, steps: readonly string[], asked: string): string | undefined {
  const { takes } = history;
  return steps
    .flatMap((step) => takes.latestRequest(step) ?? [])
    .find(
      (request) =>
        request.asked === asked && takes.isOpen(request) && !wasRejectedSince(history, request.request),
    )?.request;
}

function describeStep(history: History, step: string, due: DueCall | undefined): RedoneStep {
  const takes = history.takes.of(step);
  // The new take starts without the changes that were made for earlier ones.
  const candidates = [...takes, history.currentTake(step) ?? []].flat();
  const last = candidates.findLast(({ retake }) => retake?.set?.prompt === undefined);
  const { prompt: sent, model, labels } = last ? summaryOf(history, last, undefined) : ({} as RedoneStep);
  const noted = last?.retake?.note && `\n${last.retake.note}`;
  const prompt = noted && sent?.endsWith(noted) ? sent.slice(0, -noted.length) : sent;
  const item = isPending(due?.item) ? undefined : due?.item;
  return compact({ step, take: takes.length + 1, item, prompt, model, labels });
}

/** A redo sets finished results aside, so it begins only if every budget can pay to replace them. */
function budgetProblem(
  { services, history, checked }: StoppedRun,
  calls: readonly DueCall[],
  nanos: number,
): string | undefined {
  const { budget } = checked.settings;
  const budgets = services.sharedBudgets
    .map((shared) => shared.snapshot())
    .filter(({ unit }) => unit !== "calls");
  const own = budget === undefined ? [] : [{ label: "The run's budget", limit: toNanos(budget) }];
  const all = [...own.map((each) => ({ ...each, used: toNanos(history.calls.cost().usd) })), ...budgets];
  if (all.length > 0)
    for (const { action } of calls) if (action.kind.name === "call") assertPriced(action.target);

  // The calls in flight are in the forecast, and are already counted as spent.
  const more = Math.max(0, nanos - history.calls.reservedNanos());
  const exceeded = all.find(({ used, limit }) => used + more > limit);
  if (!exceeded) return undefined;
  const { label, used, limit } = exceeded;
  const remedy = label === BATCH_BUDGET ? " Raise it with the budget of the batch's next pass." : "";
  return `This redo needs a budget of ${formatUsd(toUsd(used + more))} in all. ${label} is ${formatUsd(toUsd(limit))}.${remedy} Nothing was changed.`;
}

function callLimitProblem(
  { services, history: { calls }, checked }: StoppedRun,
  due: number,
): string | undefined {
  const own = { limit: checked.settings.maxCalls ?? Infinity, used: calls.paidCalls() };
  const shared = services.sharedBudgets.map((each) => each.snapshot()).filter(({ unit }) => unit === "calls");
  const more = Math.max(0, due - calls.open.size);
  const exceeded = [own, ...shared].find(({ used, limit }) => used + more > limit);
  return (
    exceeded &&
    `This redo needs ${exceeded.used + more} paid calls in all, and the limit is ${exceeded.limit}. Nothing was changed.`
  );
}

/** The own actions of the steps at a static path. */
function actionsAt({ steps }: PlannedGraph, staticPath: string): PlannedAction[] {
  const [id, ...rest] = staticPath.split("/");
  const actions = steps.filter((step) => step.id === id).map(({ actions: [own] }) => own);
  if (rest.length === 0) return actions;
  return actions.flatMap(({ children }) => children.flatMap((child) => actionsAt(child, rest.join("/"))));
}
