import { randomUUID } from "node:crypto";
import type { JobProvider } from "@replicate-agent/core";
import { hasJobs, ProviderError, ReplicateAgentError } from "@replicate-agent/core";
import type { Model } from "../compiler/catalog.js";
import { formerRequestInput } from "../compiler/format-1.js";
import { pricingOf } from "../compiler/pricing.js";
import { assertPriced } from "../compiler/unpriced.js";
import type { CallState } from "../journal/call-history.js";
import type { CallKey } from "../journal/records.js";
import { detailsOf } from "../journal/reply-details.js";
import { credentialsIn } from "../values/credential-names.js";
import { estimate, outputsAskedFor } from "../values/prices.js";
import { BREAKER_RULE, circuitOf } from "./breakers.js";
import type { Settle } from "./budget.js";
import { writeCache } from "./cache.js";
import type { Call, Callee } from "./call.js";
import type { WaitOptions } from "./finish-job.js";
import { finishJob, truncationNotice } from "./finish-job.js";
import type { CallOutcome } from "./outcome.js";
import { abandon } from "./record-end.js";
import { recoverJob } from "./recover-job.js";
import { acceptReply } from "./replies/accept.js";
import { withoutReasoning } from "./replies/answer-stream.js";
import { replyIn } from "./replies/reply.js";
import { requestInput, requestOf } from "./request.js";
import { runRequest } from "./run-request.js";
import type { RunScope } from "./scopes.js";
import { timeoutOf } from "./scopes.js";
import type { PreparedCall } from "./start-job.js";
import { startJob } from "./start-job.js";

type Inputs = Record<string, unknown>;

/** A call sends its first request, and two more if no job was found for those before it. */
const MAX_STARTS = 3;

/** A call of a model: it reuses an earlier answer, or reserves its cost, starts, waits, fetches the files and records the end. */
export class ModelCall implements Callee {
  private readonly run: RunScope;
  private prepared: PreparedCall | undefined;
  /** How many requests of this attempt had no clear reply and made no job. */
  private lostStarts = 0;

  constructor(
    private readonly call: Call,
    private readonly model: Model,
  ) {
    this.run = call.position.run;
  }

  get hasOpenJob(): boolean {
    const state = this.journalled();
    return state !== undefined && !state.end;
  }

  async resume(): Promise<CallOutcome | undefined> {
    const state = this.journalled();
    if (!state) return undefined;
    if (state.end) return this.outcome(false);

    await this.reattach(state);
    if (this.journalled()) return this.outcome(true);
    if (!state.handle) this.lostStarts += 1;
    return undefined;
  }

  async prepare(given: unknown): Promise<CallOutcome | undefined> {
    const input = given as Inputs;
    const { run, model } = this;
    const { step, key, attempt, target, position } = this.call;
    const { journal } = run;

    journal.secrets.add(
      credentialsIn(input, model.info.inputSchema, target.agent.inputSchema).map(([, text]) => text),
    );

    const counted = requestInput(journal.secrets, target, input);
    const [request, former] = [
      requestOf(target, model, counted),
      requestOf(target, model, formerRequestInput(input)),
    ];
    const lookup = await run.calls.find(run, {
      step,
      key,
      requests: request === former ? [request] : [request, former],
      usesCache: (target.cache ?? position.cache) === true,
      isChat: target.chat !== undefined,
      accepts: (reply) => acceptReply(target, reply, input).status === "succeeded",
    });

    if (lookup.found === "call") {
      journal.append({ type: "call.moved", call: lookup.call.intent.call, step, key, attempt });
      // If the call turns out to have made no job, the search goes on without it.
      return (await this.resume()) ?? this.prepare(input);
    }
    if (lookup.found === "cached") {
      const { reply } = lookup;
      journal.append({
        type: "call.cached",
        step,
        key,
        sample: lookup.key,
        ...journal.secrets.hide(detailsOf(reply)),
      });
      if (reply.truncated) run.notice(truncationNotice(model.info.model), step);
      return { ...acceptReply(target, reply, input), cached: true } as CallOutcome;
    }

    if (run.budget.limited) assertPriced(target, input);
    const secrets = Object.keys(input).filter((name) => counted[name] === undefined);
    this.prepared = { intent: this.intentFor(input, lookup.key), input, secrets };
    return undefined;
  }

  /** A call reserves its cost only once it has a slot, so that the budget already knows what the calls before it really cost. */
  async send(): Promise<CallOutcome> {
    const { run, lostStarts } = this;
    const { provider, info } = this.model;
    const prepared = this.prepared as PreparedCall;

    for (let starts = lostStarts; starts < MAX_STARTS; starts += 1) {
      // A lost request stays in the cost, so the next one is a call of its own, with its own reservation.
      const estimated = starts === lostStarts ? prepared.intent : { ...prepared.intent, call: randomUUID() };
      const { nanos, settle } = await run.budget.reserve(estimated, this.call.position.cancellation.halted);
      const intent = { ...estimated, reserved: nanos };
      const { handle, end } = await this.settling(intent, settle, () =>
        this.start({ ...prepared, intent }, starts === lostStarts),
      );

      if (end) run.runtime.breakers.learn(circuitOf(this.model), end);
      if (handle || !hasJobs(provider)) return this.outcome(true);
      run.notice(
        `No job was found for a request to start ${info.model}. It is counted in the cost, since it may have been charged.`,
        this.call.step,
      );
    }
    throw new ProviderError(
      `${info.model} could not be started: ${MAX_STARTS} requests had no clear reply, and no job was found.`,
      { code: "start_failed", retryable: true },
    );
  }

  private async start(prepared: PreparedCall, isFirst: boolean): Promise<CallState> {
    const { position, attempt, target } = this.call;
    const { provider, info } = this.model;
    position.cancellation.halted.throwIfAborted();
    // The breaker refuses only a first attempt, so that a step still gets the retries that it has asked for.
    if (isFirst && attempt === 0 && !this.run.runtime.breakers.admits(circuitOf(this.model)))
      throw new ReplicateAgentError(`${info.model} has ${BREAKER_RULE}.`, {
        code: "circuit_open",
        retryable: true,
      });

    if (!hasJobs(provider)) return runRequest(position, provider, target, prepared, this.waitOptions());
    const state = await startJob(position, provider, prepared);
    await this.waitForJob(provider, state);
    return state;
  }

  private async reattach(state: CallState): Promise<void> {
    const { run } = this;
    const { provider } = this.model;
    run.attendedCalls.add(state.intent.call);
    const settle = run.budget.reopen(state.intent);
    if (!hasJobs(provider)) return this.settling(state.intent, settle, () => abandon(run, state));

    // The job is already in flight, so it takes the next free slot without waiting for it. Waiting could deadlock,
    // since the calls that hold the slots may be waiting for this job's reservation to be settled.
    const waiting = this.settling(state.intent, settle, () => this.waitForJob(provider, state));
    void run.runtime.slots.add(() => waiting.catch(() => {}), { priority: 1 });
    await waiting;
  }

  /** Waits until the call has ended. If its start had no clear reply, it first looks for the job. */
  private async waitForJob(provider: JobProvider, state: CallState): Promise<void> {
    const { run } = this;
    if (state.handle || (await recoverJob(run, provider, state, this.model.info.inputSchema)))
      await finishJob(run, provider, state, this.waitOptions());
  }

  /** Runs `work`, and then settles the call's reservation with what the journal shows it to have cost. */
  private async settling<T>(
    intent: PreparedCall["intent"],
    settle: Settle,
    work: () => Promise<T>,
  ): Promise<T> {
    const { journal, attendedCalls } = this.run;
    const { tracer } = this.call.position;
    try {
      return await (tracer ? tracer.call(journal, intent, work) : work());
    } finally {
      if (journal.history.calls.open.has(intent.call)) attendedCalls.add(intent.call);
      else attendedCalls.delete(intent.call);
      await settle(journal.history.calls.settlementOf(intent));
    }
  }

  /**
   * Gives the outcome that the journal has for this attempt. A canceled call has no outcome, so the reason for the
   * cancellation is thrown.
   */
  private async outcome(endedInThisPass: boolean): Promise<CallOutcome> {
    const { run } = this;
    const { position, target } = this.call;
    const { intent, end } = this.journalled() ?? {};
    if (!intent || !end) throw position.cancellation.interrupted.reason;

    if (endedInThisPass) position.onCallEnd?.({ nanos: end.cost, ms: end.at - intent.at });
    if (end.status !== "succeeded") return { status: "failed", error: end.error };
    const reply = replyIn(run.journal, end);
    const outcome = acceptReply(target, reply, run.journal.decode(intent.input) as Inputs);
    if (outcome.status === "succeeded") await writeCache(run, intent.sample, reply);
    return outcome;
  }

  private journalled(): CallState | undefined {
    const { step, key, attempt } = this.call;
    return this.run.journal.history.calls.of(step, key).find(({ intent }) => intent.attempt === attempt);
  }

  private intentFor(input: Inputs, sample: CallKey): PreparedCall["intent"] {
    const { step, key, attempt, target } = this.call;
    const { provider, info } = this.model;
    const { journal } = this.run;
    const pricing = pricingOf(target, input);
    return {
      type: "call.intended",
      call: randomUUID(),
      step,
      key,
      attempt,
      agent: target.agent.safeName,
      provider: provider.name,
      model: info.model,
      input: journal.encodeStepInput(input),
      outputType: target.agent.outputType,
      sample,
      pricing,
      reserved: estimate(pricing, outputsAskedFor(input, info.inputSchema)) ?? 0,
    };
  }

  private waitOptions(): WaitOptions {
    const { position, step, target } = this.call;
    const onChunk = (text: string): void => this.run.emit?.({ type: "step.chunk", step, text });
    return {
      timeout: timeoutOf(position, target),
      onChunk: target.streaming ? withoutReasoning(onChunk) : undefined,
    };
  }
}
