import { errorInfo, type Handler, InputError, messageOf } from "@replicate-agent/core";
import { accept, callModel, stopped } from "../calls/call.js";
import type { CallOutcome } from "../calls/environment.js";
import { sleep, untilAborted } from "../calls/waiting.js";
import type { Target } from "../plan/target.js";
import { toData } from "../values/data.js";
import type { RunContext } from "./context.js";

/** A target with the values that this run gives it. */
export interface Candidate {
  readonly target: Target;
  readonly key: string;
  /** Built at most once, however many attempts there are. */
  readonly input: () => Promise<unknown>;
}

/** After these, no retry or fallback may spend: the user has to hear of them first. */
const FINAL = ["output_expired", "unauthenticated"];

/** Tries the step's agent as often as it may, then its fallback. */
export async function attemptAll(
  run: RunContext,
  step: string,
  candidates: readonly Candidate[],
): Promise<{ readonly outcome: CallOutcome; readonly candidate: Candidate }> {
  // A resume carries on with the candidate that it had come to.
  let index = Math.max(
    0,
    candidates.findLastIndex(({ key }) => run.journal.history.calls(step, key).length > 0),
  );
  let before = "";
  for (; ; index += 1) {
    const candidate = candidates[index] as Candidate;
    const { outcome, final } = await retry(run, step, candidate);
    if (outcome.status !== "failed") return { outcome, candidate };
    const error = { ...outcome.error, message: before + outcome.error.message };
    const next = candidates[index + 1]?.target.agent.safeName;
    if (final || next === undefined) return { outcome: { status: "failed", error }, candidate };
    run.emit({ type: "step.retrying", step, agent: next, error });
    before = `${error.message}\nThe fallback ${next} failed too: `;
  }
}

async function retry(
  run: RunContext,
  step: string,
  candidate: Candidate,
): Promise<{ outcome: CallOutcome; final: boolean }> {
  const { target, key } = candidate;
  let badInput = false;
  const input = (): Promise<unknown> =>
    candidate.input().catch((error) => {
      badInput = true;
      throw new InputError(messageOf(error), { code: errorInfo(error, "bad_input").code, cause: error });
    });
  const latest = Math.max(0, ...run.journal.history.calls(step, key).map(({ intent }) => intent.attempt));
  for (let attempt = latest; ; attempt += 1) {
    const outcome = await attemptOnce(run, step, { ...candidate, input }, attempt);
    if (outcome.status !== "failed") return { outcome, final: true };
    const { error } = outcome;
    // A fallback is for an agent that fails, not for a mistake in the workflow.
    const final = badInput || target.unavailable !== undefined || FINAL.includes(error.code);
    const again = error.retryable && error.code !== "circuit_open" && attempt < target.retries;
    if (final || run.stops.halted.aborted || !again)
      return { outcome, final: final || run.stops.halted.aborted };
    run.emit({ type: "step.retrying", step, agent: target.agent.safeName, error });
    try {
      await sleep(target.retryDelay * 1000, run.stops.halted);
    } catch (reason) {
      return { outcome: run.stops.interrupted.aborted ? stopped(reason) : outcome, final: true };
    }
  }
}

function attemptOnce(
  run: RunContext,
  step: string,
  candidate: Candidate,
  attempt: number,
): Promise<CallOutcome> {
  const { target, key } = candidate;
  const { model, agent } = target;
  if (agent.handler) return runHandler(run, step, candidate, agent.handler);
  if (!model) return Promise.resolve(stopped(target.unavailable));
  const input = candidate.input as () => Promise<Record<string, unknown>>;
  const onChunk = (text: string): void => run.emit({ type: "step.chunk", step, text });
  return callModel(run, { step, key, attempt, target, model, input, onChunk });
}

async function runHandler(
  run: RunContext,
  step: string,
  candidate: Candidate,
  handler: Handler,
): Promise<CallOutcome> {
  const signal = run.stops.interrupted;
  try {
    // It gets a copy, so that it cannot change what other steps see.
    const input = toData(await candidate.input(), "The input");
    signal.throwIfAborted();
    const value = await untilAborted(
      handler(input, { signal, run: run.id, step } as Parameters<Handler>[1]),
      signal,
    );
    return accept(candidate.target, toData(value, `The value of agent "${candidate.target.agent.safeName}"`));
  } catch (error) {
    return signal.aborted
      ? stopped(signal.reason)
      : { status: "failed", error: errorInfo(error, "handler_error") };
  }
}
