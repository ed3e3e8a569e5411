import type { RunProvider, Usage } from "@replicate-agent/core";
import { errorInfo, type ProviderError, ReplicateAgentError } from "@replicate-agent/core";
import type { Target } from "../compiler/target.js";
import type { CallState } from "../journal/call-history.js";
import { withDeadline } from "../values/abort.js";
import { toData } from "../values/data.js";
import { hasCode } from "../values/errors.js";
import { markMainFile } from "../values/main-file.js";
import { outputsAskedFor } from "../values/prices.js";
import { Account } from "./account.js";
import type { WaitOptions } from "./finish-job.js";
import { timedOut, truncationNotice } from "./finish-job.js";
import { recordFailure, recordSuccess } from "./record-end.js";
import { replyOf } from "./replies/reply.js";
import type { CallPosition } from "./scopes.js";
import type { PreparedCall } from "./start-job.js";

/**
 * If the user has set no timeout, a call is canceled only after this many seconds without any progress from the
 * provider.
 */
const IDLE_TIMEOUT_SECONDS = 600;

/** Makes a call on a provider that has no jobs, and journals its end. */
export function runRequest(
  position: CallPosition,
  provider: RunProvider,
  { agent, outputSchema, chat }: Target,
  { intent, input }: PreparedCall,
  { timeout, onChunk }: WaitOptions,
): Promise<CallState> {
  const { run, cancellation } = position;
  const { journal } = run;
  const { call, model } = intent;
  const expired = (): Error =>
    timeout === undefined
      ? new ReplicateAgentError(`${model} sent nothing for ten minutes, and was canceled.`, {
          code: "timeout",
          retryable: true,
        })
      : timedOut(model, timeout);

  const send = async (): Promise<CallState> => {
    // Offline, the cost is a forecast for the outputs that were asked for.
    let usage: Usage = provider.offline ? { outputs: outputsAskedFor(input, undefined) } : {};
    let hasProgressed = false;
    const details = { reasoning: "", truncated: false };
    const ask = (signal: AbortSignal, restart: () => void): unknown => {
      const reportProgress = (): void => {
        hasProgressed = true;
        if (timeout === undefined) restart();
      };
      return provider.run({
        model,
        input,
        outputType: agent.outputType,
        outputSchema,
        chat,
        signal,
        reportProgress,
        saveFile: run.files.save,
        notice: (message) => run.notice(message, intent.step),
        onChunk(text) {
          reportProgress();
          onChunk?.(text);
        },
        reportUsage(reported) {
          reportProgress();
          usage = { ...usage, ...reported };
        },
        reportReasoning(text) {
          reportProgress();
          details.reasoning += text;
        },
        reportTruncated() {
          details.truncated = true;
          run.notice(truncationNotice(model), intent.step);
        },
      });
    };

    await journal.commit(intent).catch((error) => {
      journal.append({ type: "call.dropped", call, reason: "not sent" });
      throw error;
    });
    const state = journal.history.calls.open.get(call) as CallState;

    let value: unknown;
    try {
      const output = await withDeadline(
        timeout ?? IDLE_TIMEOUT_SECONDS,
        expired,
        cancellation.interrupted,
        ask,
      );
      value = markMainFile(await run.files.keep(toData(output, `The output of ${model}`)), provider.mainKeys);
    } catch (error) {
      if (hasCode(error, "rate_limited", "insufficient_credit") && !hasProgressed) {
        journal.append({ type: "call.dropped", call, reason: error.code });
        throw error;
      }
      const status = hasCode(error, "canceled", "detached") ? "canceled" : "failed";
      const mayBeBilled =
        hasProgressed || hasCode(error, "timeout", "not_data") || (error as ProviderError)?.charged === true;
      const charged = status === "canceled" || mayBeBilled;
      await recordFailure(run, state, { status, error: errorInfo(error, "provider_error"), usage, charged });
      return state;
    }

    await recordSuccess(run, state, replyOf(value, details, chat !== undefined), usage);
    return state;
  };

  return Account.of(provider).throttled(position, send);
}
