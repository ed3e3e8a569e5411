import type { JobResult, Usage } from "@replicate-agent/core";
import { filesIn, modelName } from "@replicate-agent/core";
import type { CallState } from "../journal/call-history.js";
import { detailsOf } from "../journal/reply-details.js";
import { toData } from "../values/data.js";
import { chargeOf, isMetered, isQuoted, reservedBy } from "../values/prices.js";
import type { Reply } from "./replies/reply.js";
import type { RunScope } from "./scopes.js";

/** Journals a call's answer, priced by its usage, or else by its estimate. */
export function recordSuccess(
  { journal }: RunScope,
  { intent }: CallState,
  reply: Reply,
  reported: Usage = {},
): Promise<void> {
  const { call, provider, model, pricing, reserved } = intent;
  const value = toData(reply.value, `The output of ${model}`);
  const usage = { ...reported, outputs: reported.outputs ?? Math.max(1, filesIn(value).length) };
  const charge = chargeOf(pricing, usage);
  const cost = charge?.nanos ?? (pricing.estimatedCost === undefined ? null : reserved);
  // A fixed price counts as a measurement only if the model made more outputs than the call reserved for. If a provider
  // reports no usage for its own quote, no later call will tell more.
  const measured = charge
    ? isMetered(pricing) || charge.nanos > reserved
    : isQuoted(pricing) && cost !== null;
  return journal.commit({
    type: "call.ended",
    call,
    model: modelName(provider, model),
    status: "succeeded",
    value: journal.encode(value),
    ...journal.secrets.hide(detailsOf(reply)),
    usage,
    cost,
    basis: charge?.basis,
    measured: measured || undefined,
  });
}

/**
 * Journals a call that gave no answer. If it may have been charged, its cost is its priced usage, or else its
 * reservation.
 */
export function recordFailure(
  { journal }: RunScope,
  { intent }: CallState,
  { status, error, usage = {}, charged }: Exclude<JobResult, { status: "succeeded" }>,
): Promise<void> {
  const { call, provider, model, pricing, reserved } = intent;
  const estimated = reservedBy(intent).unpriced ? null : reserved;
  const charge = charged ? chargeOf(pricing, usage) : undefined;
  const cost = charged ? (charge?.nanos ?? estimated) : 0;
  return journal.commit({
    type: "call.ended",
    call,
    model: modelName(provider, model),
    status,
    error: journal.encodeError(error),
    usage,
    cost,
    basis: charge?.basis,
  });
}

/** Ends a call whose answer is lost. The call uses up no attempt, and is counted as charged. */
export function recordLoss(run: RunScope, state: CallState, code: string, message: string): Promise<void> {
  return recordFailure(run, state, {
    status: "canceled",
    error: { code, message, retryable: true },
    charged: true,
  });
}

/** Ends a call that a crash cut short on a provider without jobs. */
export function abandon(run: RunScope, state: CallState): Promise<void> {
  return recordLoss(run, state, "interrupted", "The process ended during the call.");
}
