import {
  type JobHandle,
  type JobProvider,
  messageOf,
  ProviderError,
  ReplicateAgentError,
} from "@replicate-agent/core";
import type { CallState } from "../journal/call-history.js";
import type { CallIntended } from "../journal/records.js";
import { hashOf } from "../values/hash.js";
import { Account } from "./account.js";
import type { CallEnvironment } from "./environment.js";
import { compare, fingerprint } from "./fingerprint.js";
import { hasCode } from "./stops.js";

type Inputs = Readonly<Record<string, unknown>>;

/** A call that is ready to be made. */
export interface Order {
  readonly intent: Omit<CallIntended, "sent">;
  readonly input: Inputs;
  /** The names of secret inputs. */
  readonly secrets: readonly string[];
}

/** The first request, and two more if those before it surely made no job. */
const MOST_STARTS = 3;

/** Starts the call's job exactly once, however unclear the provider's replies are, and journals its handle. */
export async function startJob(
  run: CallEnvironment,
  provider: JobProvider,
  order: Order,
): Promise<CallState> {
  const { journal, stops } = run;
  const { call, model, step } = order.intent;
  const account = Account.of(provider);
  const input =
    (await provider.prepare?.({ model, input: order.input }, { signal: stops.halted })) ?? order.input;
  const intent = { ...order.intent, sent: fingerprint(input, order.secrets) };

  const send = async (): Promise<JobHandle> => {
    const handle = await provider.start({ model, input });
    if (await run.store.claim(jobKey(provider, handle.id), call)) return handle;
    // Another process took this job for a start that it had lost. Its own job, if there is one, is unclaimed.
    throw new ProviderError("Another call has claimed the job.", { code: "unclear_start" });
  };

  const sendOnce = async (): Promise<JobHandle | Error> => {
    try {
      await journal.commit(intent);
      stops.halted.throwIfAborted();
    } catch (error) {
      journal.append({ type: "call.dropped", call, reason: "not sent" });
      throw error;
    }
    try {
      return await account.track(requestKey(intent), send());
    } catch (error) {
      // An error that is not ours does not say that nothing was started.
      if (!ReplicateAgentError.isInstance(error) || error.code === "unclear_start")
        return new Error(messageOf(error));
      if (error.name !== "StoreError") journal.append({ type: "call.dropped", call, reason: error.code });
      throw error;
    }
  };

  for (let starts = 1; ; starts += 1) {
    const reply = await account.throttled(run, sendOnce);
    const state = journal.history.calls.open.get(call) as CallState;
    if (!(reply instanceof Error)) await journal.commit({ type: "call.started", call, handle: reply });
    if (state.handle || (await recoverJob(run, provider, state))) return state;
    if (starts === MOST_STARTS) {
      throw new ProviderError(`${model} could not be started in ${MOST_STARTS} tries: ${messageOf(reply)}`, {
        code: "start_failed",
        retryable: true,
      });
    }
    run.notice(`A request to start ${model} had no clear answer and made no job, so it is sent again.`, step);
  }
}

/** Looks for the job of an intent that has no handle. Journals the handle, or that there is no job. */
export async function recoverJob(
  run: CallEnvironment,
  provider: JobProvider,
  state: CallState,
): Promise<boolean> {
  const { journal, store } = run;
  const { call, model, sent = {}, at } = state.intent;
  await Account.of(provider).settled(requestKey(state.intent));
  let isAmbiguous = false;
  const matches = (input: Inputs): boolean => {
    const likeness = compare(sent, input);
    if (likeness !== "masked") return likeness === "same";
    const isRival = ({ intent, handle: known }: CallState): boolean =>
      !known &&
      requestKey(intent) !== requestKey(state.intent) &&
      intent.model === model &&
      compare(intent.sent ?? {}, input) === "masked";
    isAmbiguous ||= [...journal.history.calls.open.values()].some(isRival);
    return !isAmbiguous;
  };
  let handle: JobHandle | undefined;
  try {
    handle = await provider.recover(
      { model, sentAt: at },
      {
        // A cancel must still find the job, in order to cancel it.
        signal: run.stops.detached,
        matches,
        claim: (id) => store.claim(jobKey(provider, id), call),
        isClaimed: async (id) => ((await store.claimant(jobKey(provider, id))) ?? call) !== call,
      },
    );
    if (!handle && isAmbiguous) {
      throw new ProviderError(
        `A job on ${model} may be this call's or another's, since their inline data is not shown back. Nothing was bought again; resuming will buy it anew.`,
        { code: "doubtful_job" },
      );
    }
  } catch (error) {
    if (hasCode(error, "doubtful_job"))
      await journal.commit({ type: "call.dropped", call, reason: error.code });
    throw error;
  }
  await journal.commit(
    handle
      ? { type: "call.started", call, handle }
      : { type: "call.dropped", call, reason: "no job was found" },
  );
  return handle !== undefined;
}

function requestKey({ model, sent }: CallIntended): string {
  return hashOf([model, sent]);
}

function jobKey(provider: JobProvider, id: string): string {
  return `${provider.name} ${id}`;
}
