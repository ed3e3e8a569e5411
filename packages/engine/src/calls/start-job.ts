import type { JobHandle, JobProvider } from "@replicate-agent/core";
import { messageOf, ProviderError, ReplicateAgentError } from "@replicate-agent/core";
import type { CallState } from "../journal/call-history.js";
import type { CallIntended } from "../journal/records.js";
import { sleep } from "../values/abort.js";
import { hasCode } from "../values/errors.js";
import { Account } from "./account.js";
import type { CallPosition } from "./scopes.js";
import { fingerprint } from "./sent-input.js";

type Inputs = Readonly<Record<string, unknown>>;

/** A call that is ready to be made. */
export interface PreparedCall {
  readonly intent: Omit<CallIntended, "sent">;
  readonly input: Inputs;
  /** The names of the inputs that hold secrets. */
  readonly secrets: readonly string[];
}

/** The waits before a request that never left this machine is sent again. After the last, the run pauses. */
const RESEND_AFTER_MS = [500, 1000, 2000, 4000];

/**
 * Sends one request that can start a job, and journals the job's handle. If there is no clear reply, the call that it
 * gives has no handle, and `recoverJob` must look for one.
 */
export async function startJob(
  position: CallPosition,
  provider: JobProvider,
  prepared: PreparedCall,
): Promise<CallState> {
  const { run, cancellation } = position;
  const { journal } = run;
  const { call, model, step } = prepared.intent;
  const account = Account.of(provider);
  const input =
    (await provider.prepare?.({ model, input: prepared.input }, { signal: cancellation.halted })) ??
    prepared.input;
  const sent = fingerprint(input, prepared.secrets);

  const send = async (): Promise<JobHandle | undefined> => {
    const handle = await provider.start({ model, input });
    // Another process may have claimed this job for a start whose reply it lost. This call then searches for the job of
    // that other start, which is unclaimed if it exists.
    return (await run.runtime.store.claim(jobKey(provider, handle.id), call)) ? handle : undefined;
  };

  const sendOnce = async (): Promise<JobHandle | undefined> => {
    const intent = { ...prepared.intent, sent, sentAt: await provider.clock?.() };
    try {
      await journal.commit(intent);
      cancellation.halted.throwIfAborted();
    } catch (error) {
      journal.append({ type: "call.dropped", call, reason: "not sent" });
      throw error;
    }

    try {
      return await account.track(intent, send());
    } catch (error) {
      // An error from outside the engine's own classes gives no assurance that nothing was started.
      if (!ReplicateAgentError.isInstance(error) || error.code === "unclear_start") {
        run.notice(
          `A request to start ${model} had no clear reply, so its job is being looked for: ${messageOf(error)}`,
          step,
        );
        return undefined;
      }
      if (error.name !== "StoreError") journal.append({ type: "call.dropped", call, reason: error.code });
      throw error;
    }
  };

  for (let resends = 0; ; resends += 1) {
    try {
      const handle = await account.throttled(position, sendOnce);
      if (handle) await journal.commit({ type: "call.started", call, handle });
      return journal.history.calls.open.get(call) as CallState;
    } catch (error) {
      if (!hasCode(error, "not_sent")) throw error;
      const delay = RESEND_AFTER_MS[resends];
      if (delay === undefined)
        throw new ProviderError(`Could not start ${model}: ${error.message}`, {
          code: "unreachable",
          retryable: true,
        });
      await sleep(delay, cancellation.halted);
    }
  }
}

export function jobKey(provider: JobProvider, id: string): string {
  return `${provider.name} ${id}`;
}
