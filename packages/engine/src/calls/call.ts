import { randomUUID } from "node:crypto";
import {
  errorInfo,
  hasJobs,
  type JobProvider,
  ProviderError,
  ReplicateAgentError,
} from "@replicate-agent/core";
import type { Model } from "../compiler/catalog.js";
import { assertPriced, costClassOf, estimate, outputsAskedFor, pricingOf } from "../compiler/pricing.js";
import type { Target } from "../compiler/target.js";
import type { CallState } from "../journal/call-history.js";
import type { Journal } from "../journal/journal.js";
import type { CallEnded, CallIntended } from "../journal/records.js";
import { inTurn } from "../values/abort.js";
import { credentialsIn } from "../values/credential-names.js";
import { BREAKER_RULE, circuitOf, isModelsFault } from "./breakers.js";
import type { Settle } from "./budget.js";
import { askedBy, askedIn, firstRequestOf, readCache, requestOf, writeCache } from "./cache.js";
import { type Attendance, finishJob, truncationNotice } from "./finish-job.js";
import { abandon } from "./record-end.js";
import { recoverJob } from "./recover-job.js";
import { acceptReply } from "./replies/accept.js";
import { withoutReasoning } from "./replies/answer-stream.js";
import { detailsOf, type Reply } from "./replies/reply.js";
import { runRequest } from "./run-request.js";
import { type CallEnvironment, type CallOutcome, type CallStop, timeoutOf } from "./scopes.js";
import { type Order, startJob } from "./start-job.js";

/** One attempt at a model. `step`, `key` and `attempt` find it again after a resume. */
export interface Call {
  readonly step: string;
  readonly key: string;
  readonly attempt: number;
  readonly target: Target;
  readonly model: Model;
  /** Asked for only if the call has to be made, so that a reattached call runs no user code. */
  readonly input: () => Promise<Record<string, unknown>>;
  readonly onChunk: (text: string) => void;
}

/** With these, the fault is not the step's, and trying again later loses nothing. */
const PAUSES = [
  "over_budget",
  "insufficient_credit",
  "unreachable",
  "doubtful_job",
  "detached",
  "drained",
  "awaiting_approval",
  "damaged_file",
  "file_changed",
  "lost_secret",
];

/** The first request, and two more if no job was found for those before it. */
const MOST_STARTS = 3;

/** The one path to any provider: reuse, wait for a slot, reserve, start, record, wait, fetch, record. */
export async function callModel(run: CallEnvironment, call: Call): Promise<CallOutcome> {
  const { history } = run.journal;
  const journalled = (): CallState | undefined =>
    history.calls.of(call.step, call.key).find(({ intent }) => intent.attempt === call.attempt);
  try {
    let replayed = false;
    let lostStarts = 0;
    const takeUp = async (): Promise<void> => {
      const past = journalled();
      replayed = past?.end !== undefined;
      if (!past || replayed) return;
      await reattach(run, call, past);
      if (!past.handle && !journalled()) lostStarts += 1;
    };
    await takeUp();
    if (!journalled()) {
      const caches = call.target.cache ?? run.settings.cache;
      let order = orderFor(run, call, await call.input());
      while (caches && run.peers && !(await run.peers.wins(JSON.stringify(order.intent.sample), call.step))) {
        history.calls.samples.giveUp(call.step, order.intent.sample);
        order = orderFor(run, call, order.input);
      }
      if (await takeOver(run, call, order)) await takeUp();
      const mayReuse = !journalled() && caches && !history.isRedrawn(call.step);
      const cached = mayReuse && (await reuse(run, call, order));
      if (cached) return cached;
      if (!journalled()) await buy(run, call, order, lostStarts);
    }
    const state = journalled();
    if (state?.end && !replayed) run.meter({ nanos: state.end.cost, ms: state.end.at - state.intent.at });
    if (state?.end) return await outcomeOf(run, call, state.intent, state.end);
    throw run.stops.interrupted.reason;
  } catch (error) {
    const state = journalled();
    // While a job may be running, nothing may follow it with another.
    return stopped(error, state !== undefined && !state.end);
  }
}

/** How an error ends a step. */
export function stopped(thrown: unknown, jobIsOpen: boolean = false): CallStop {
  const error = errorInfo(thrown);
  if (error.code === "canceled" || error.code === "halted") return { status: "canceled", error };
  const pauses = jobIsOpen || PAUSES.includes(error.code) || (thrown as Error)?.name === "StoreError";
  return { status: pauses ? "paused" : "failed", error };
}

async function reattach(run: CallEnvironment, call: Call, state: CallState): Promise<void> {
  const { provider } = call.model;
  state.attended = true;
  const settled = (work: () => Promise<void>): Promise<void> =>
    settling(run, state.intent, run.budget.reopen(state.intent), work);
  if (!hasJobs(provider)) return settled(() => abandon(run, state));
  // The job is in flight already, so it waits for no slot, though it takes the next one. The calls that hold the
  // slots may be waiting for its reservation to settle.
  const attending = settled(() => attend(run, call, provider, state));
  void run.slots.add(() => attending.catch(() => {}), { priority: 1 });
  await attending;
}

/** Sees a call through to its end, first finding its job if its start had no clear reply. */
async function attend(
  run: CallEnvironment,
  call: Call,
  provider: JobProvider,
  state: CallState,
): Promise<void> {
  if (state.handle || (await recoverJob(run, provider, state, call.model.info.inputSchema)))
    await finishJob(run, provider, state, attendance(run, call));
}

function orderFor(run: CallEnvironment, call: Call, input: Record<string, unknown>): Order {
  const { step, key, attempt, target, model } = call;
  const { journal } = run;
  const schema = model.info.inputSchema;
  journal.secrets.add(credentialsIn(input, schema, target.agent.inputSchema).map(([, text]) => text));
  const asked = askedBy(run, target, input) as Record<string, unknown>;
  const secrets = Object.keys(input).filter((name) => asked[name] === undefined);
  const pricing = pricingOf(target, input);
  const intent = {
    type: "call.intended",
    call: randomUUID(),
    step,
    key,
    attempt,
    agent: target.agent.safeName,
    provider: model.provider.name,
    model: model.info.model,
    input: journal.storeStepInput(input),
    outputType: target.agent.outputType,
    sample: journal.history.calls.samples.take(
      step,
      requestOf(model, [asked, askedIn(target.chat)], target.agent.outputType),
    ),
    pricing,
    reserved: Math.max(
      estimate(pricing, outputsAskedFor(input, schema)) ?? 0,
      journal.history.calls.dearestFailure.get(costClassOf({ model: model.info.model, pricing })) ?? 0,
    ),
  } as const;
  return { intent, input, secrets };
}

/** Reuses a call from an earlier pass that asked the same, unless this step would not accept its answer. */
async function takeOver(
  { journal, peers }: CallEnvironment,
  { step, key, attempt, target, model }: Call,
  order: Order,
): Promise<boolean> {
  const willDo = ({ intent, end, attended }: CallState): boolean =>
    end?.status === "succeeded"
      ? acceptReply(target, replyIn(journal, end), inputIn(journal, intent)).status === "succeeded"
      : !end && !attended;
  const requests = new Set([order.intent.sample.request, firstRequestOf(target, model, order.input)]);
  for (const spare of [...requests].flatMap((request) =>
    journal.history.calls.spares.candidates(step, request),
  )) {
    const { call } = spare.intent;
    if (!willDo(spare) || (peers && !(await peers.wins(call, step)))) continue;
    journal.append({ type: "call.moved", call, step, key, attempt });
    return true;
  }
  return false;
}

async function reuse(
  run: CallEnvironment,
  call: Call,
  { intent: { sample }, input }: Order,
): Promise<CallOutcome | undefined> {
  const request = firstRequestOf(call.target, call.model, input);
  const isChat = call.target.chat !== undefined;
  const hit =
    (await readCache(run, sample, isChat)) ??
    (request !== sample.request && (await readCache(run, { ...sample, request }, isChat)));
  if (!hit) return undefined;
  const outcome = acceptReply(call.target, hit, input);
  if (outcome.status !== "succeeded") return undefined;
  const { step, key } = call;
  run.journal.append({ type: "call.cached", step, key, sample, ...run.journal.secrets.hide(detailsOf(hit)) });
  if (hit.truncated) run.notice(truncationNotice(call.model.info.model), step);
  return { ...outcome, cached: true };
}

async function buy(run: CallEnvironment, call: Call, order: Order, lostStarts: number): Promise<void> {
  const { provider, info } = call.model;
  const { halted } = run.stops;
  const circuit = circuitOf(call.model);

  const send = async (sent: Order, isFirst: boolean): Promise<CallState> => {
    halted.throwIfAborted();
    // The retries that a step asked for are its own to spend, so only a first attempt is turned away.
    if (isFirst && call.attempt === 0 && !run.breakers.admits(circuit))
      throw new ReplicateAgentError(`${info.model} has ${BREAKER_RULE}.`, {
        code: "circuit_open",
        retryable: true,
      });
    if (!hasJobs(provider)) return runRequest(run, provider, call.target, sent, attendance(run, call));
    const state = await startJob(run, provider, sent);
    await attend(run, call, provider, state);
    return state;
  };

  if (run.budget.limited) assertPriced(call.target);
  // A call reserves only once it has a slot, so that the budget already knows what the calls before it really cost.
  await inTurn(run.slots, halted, async () => {
    for (let starts = lostStarts; starts < MOST_STARTS; starts += 1) {
      // A lost request stays in the cost, so the next one is a call of its own, with its own reservation.
      const estimated = starts === lostStarts ? order.intent : { ...order.intent, call: randomUUID() };
      const { nanos, settle } = await run.budget.reserve(estimated, halted);
      const intent = { ...estimated, reserved: nanos };
      const { handle, end } = await settling(run, intent, settle, () =>
        send({ ...order, intent }, starts === lostStarts),
      );
      if (end?.status === "succeeded") run.breakers.succeeded(circuit);
      else if (end && isModelsFault(end.error)) run.breakers.failed(circuit);
      else if (end?.status === "failed") run.breakers.inconclusive(circuit);
      if (handle || !hasJobs(provider)) return;
      run.notice(
        `No job was found for a request to start ${info.model}. It is counted in the cost, since it may have been charged.`,
        call.step,
      );
    }
    throw new ProviderError(
      `${info.model} could not be started: ${MOST_STARTS} requests had no clear reply, and no job was found.`,
      {
        code: "start_failed",
        retryable: true,
      },
    );
  });
}

/** Runs `work`, then settles its reservation with what the journal shows the call to have cost. */
async function settling<T>(
  { journal, tracing }: CallEnvironment,
  intent: Order["intent"],
  settle: Settle,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await (tracing ? tracing.call(journal, intent, work) : work());
  } finally {
    const { calls } = journal.history;
    Object.assign(calls.open.get(intent.call) ?? {}, { attended: true });
    await settle(calls.settlementOf(intent));
  }
}

function attendance(run: CallEnvironment, { target, onChunk }: Call): Attendance {
  return {
    timeout: timeoutOf(run, target),
    onChunk: target.streaming ? withoutReasoning(onChunk) : undefined,
  };
}

async function outcomeOf(
  run: CallEnvironment,
  { target }: Call,
  intent: CallIntended,
  end: CallEnded,
): Promise<CallOutcome> {
  if (end.status !== "succeeded") return { status: "failed", error: end.error };
  const reply = replyIn(run.journal, end);
  const outcome = acceptReply(target, reply, inputIn(run.journal, intent));
  if (outcome.status === "succeeded") await writeCache(run, intent.sample, reply);
  return outcome;
}

function replyIn(journal: Journal, end: Extract<CallEnded, { status: "succeeded" }>): Reply {
  return { value: journal.load(end.value), ...detailsOf(end) };
}

function inputIn(journal: Journal, { input }: CallIntended): Record<string, unknown> {
  return journal.load(input) as Record<string, unknown>;
}
