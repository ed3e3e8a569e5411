import { isDeepStrictEqual } from "node:util";
import type { JobHandle, JobProvider, JsonSchema, RecoverContext } from "@replicate-agent/core";
import { ProviderError } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import type { CallState } from "../journal/call-history.js";
import type { CallIntended } from "../journal/records.js";
import { sleep, untilAborted } from "../values/abort.js";
import { hasCode } from "../values/errors.js";
import { Account } from "./account.js";
import { recordLoss } from "./record-end.js";
import type { RunScope } from "./scopes.js";
import { compareInput, requestKey } from "./sent-input.js";
import { jobKey } from "./start-job.js";

/** Seconds for which a new job can be missing from a provider's list, unless the provider says otherwise. */
const LIST_DELAY = 60;
/** A request whose process died is assumed to have been answered or dropped within this long of being sent. */
const LONGEST_REQUEST_MS = 120_000;
const LONGEST_PAUSE_MS = 2000;

/**
 * Looks for the job of a call whose start had no clear reply, and says whether it found one. If there is no job, the
 * call ends as possibly charged. If the search is inconclusive, this throws `doubtful_job` and the call stays open.
 */
export async function recoverJob(
  run: RunScope,
  provider: JobProvider,
  state: CallState,
  schema: JsonSchema | undefined,
): Promise<boolean> {
  const { journal } = run;
  const { intent } = state;
  const { call } = intent;
  const { unanswered } = Account.of(provider);
  unanswered.set(call, intent);

  const { handle, doubts } = await search(run, provider, state, schema);
  // A job that was in doubt may no longer be listed, so only the user can decide that the call started no job.
  const jobs = doubts ?? state.doubts;
  if (!handle && jobs) {
    if (!isDeepStrictEqual(jobs, state.doubts)) await journal.commit({ type: "call.doubted", call, jobs });
    const suspects = jobs.length === 0 ? "It may have made a job" : `It may have made ${listOf(jobs, 5)}`;
    throw new ProviderError(
      `A request to start ${intent.model} had no clear reply. ${suspects}, but ${provider.name} does not show enough to be sure. Nothing was bought again.`,
      { code: "doubtful_job" },
    );
  }

  unanswered.delete(call);
  if (handle) await journal.commit({ type: "call.started", call, handle, inferred: true });
  else
    await recordLoss(
      run,
      state,
      "lost_start",
      "The request had no clear reply, and no job was found for it.",
    );
  return handle !== undefined;
}

/**
 * Assigns the job that the user names to a call. It gives false if the provider has no such job that could be the
 * call's.
 */
export async function adoptJob(
  run: RunScope,
  provider: JobProvider,
  { intent }: CallState,
  job: string,
): Promise<boolean> {
  const { call, model } = intent;
  const handle = await provider.recover(
    { model, sentAt: (await timesOf(provider, intent)).sentAt, job },
    {
      signal: run.cancellation.interrupted,
      matches: (input) => compareInput(intent, input, undefined) !== "other",
      claim: async (id) => id === job && run.runtime.store.claim(jobKey(provider, id), call),
      isClaimed: async (id) => id !== job,
    },
  );
  if (handle) await run.journal.commit({ type: "call.started", call, handle });
  return handle !== undefined;
}

interface SearchResult {
  readonly handle?: JobHandle | undefined;
  /**
   * Set if some job could be neither adopted nor ruled out. It lists the ids of such jobs, where the provider gave
   * them.
   */
  readonly doubts?: readonly string[] | undefined;
}

/** Looks for the job at least once, and keeps looking until even a delayed list of jobs would have shown it. */
async function search(
  run: RunScope,
  provider: JobProvider,
  state: CallState,
  schema: JsonSchema | undefined,
): Promise<SearchResult> {
  const { interrupted } = run.cancellation;
  interrupted.throwIfAborted();
  const { sentAt, now } = await timesOf(provider, state.intent);
  const sinceRequestEnded = Math.max(0, now - sentAt - LONGEST_REQUEST_MS);
  const searchMs = state.doubts ? 0 : (provider.listDelay ?? LIST_DELAY) * 1000 - sinceRequestEnded;
  const until = performance.now() + searchMs;

  for (let pause = 100; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const isLast = performance.now() >= until;
    try {
      const result = await untilAborted(look(run, provider, state, sentAt, schema), interrupted);
      if (result.handle || isLast) return result;
    } catch (error) {
      if (hasCode(error, "doubtful_job")) {
        run.notice(error.message, state.intent.step);
        return { doubts: [] };
      }
      if (isLast || !hasCode(error, "unreachable")) throw error;
    }
    await sleep(Math.min(pause, until - performance.now()), interrupted);
  }
}

async function look(
  run: RunScope,
  provider: JobProvider,
  { intent }: CallState,
  sentAt: number,
  schema: JsonSchema | undefined,
): Promise<SearchResult> {
  const { call, model } = intent;
  const account = Account.of(provider);
  const request = requestKey(intent);
  let doubts: string[] | undefined;

  const matches: RecoverContext["matches"] = (input, job) => {
    const match = compareInput(intent, input, schema);
    if (match === "other") return false;
    const fitsToo = (other: CallIntended): boolean =>
      (other.model === model || job?.hasUnfamiliarModel === true) &&
      requestKey(other) !== request &&
      compareInput(other, input, schema) === "same";
    if (match === "same" && !openRequests(run, account).some(fitsToo)) return true;
    doubts = [...(doubts ?? []), ...(job ? [job.id] : [])];
    return false;
  };

  const handle = await provider.recover(
    { model, sentAt },
    {
      signal: run.cancellation.interrupted,
      matches,
      async claim(id) {
        // An identical start that is still on its way may be about to learn that the job is its own.
        await account.settled(request);
        return run.runtime.store.claim(jobKey(provider, id), call);
      },
      isClaimed: async (id) => ((await run.runtime.store.claimant(jobKey(provider, id))) ?? call) !== call,
    },
  );
  return { handle, doubts };
}

/** The starts that have no job yet: those of this process, and those that the run has made anywhere. */
function openRequests({ journal }: RunScope, account: Account): CallIntended[] {
  const journalled = [...journal.history.calls.open.values()].filter(
    ({ intent, handle }) => intent.sent && !handle,
  );
  return [...account.unanswered.values(), ...journalled.map(({ intent }) => intent)];
}

/**
 * Gives the time of sending and the current time by the provider's clock, which is unaffected if this machine's clock
 * is corrected.
 */
async function timesOf(
  provider: JobProvider,
  intent: CallState["intent"],
): Promise<{ sentAt: number; now: number }> {
  const now = (await provider.clock?.()) ?? Date.now();
  return { now, sentAt: intent.sentAt ?? intent.at + now - Date.now() };
}
