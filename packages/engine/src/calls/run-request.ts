import { errorInfo, type RunProvider, type Usage } from "@replicate-agent/core";
import type { CallState } from "../journal/call-history.js";
import type { Target } from "../plan/target.js";
import { toData } from "../values/data.js";
import { Account } from "./account.js";
import { outputsAskedFor } from "./cost.js";
import type { CallEnvironment } from "./environment.js";
import {
  type Attendance,
  DEFAULT_TIMEOUT,
  recordFailure,
  recordSuccess,
  timedOut,
  truncationNotice,
} from "./finish-job.js";
import type { Order } from "./start-job.js";
import { hasCode } from "./stops.js";
import { withDeadline } from "./waiting.js";

/** Makes a call on a provider that has no jobs, and journals its end. With nothing to reattach to, any timeout fails it. */
export function runRequest(
  run: CallEnvironment,
  provider: RunProvider,
  { agent, outputSchema, chat }: Target,
  { intent, input }: Order,
  { timeout = DEFAULT_TIMEOUT, onChunk = () => {} }: Attendance,
): Promise<CallState> {
  const { journal, stops } = run;
  const { call, model } = intent;
  const request = {
    model,
    outputType: agent.outputType,
    outputSchema,
    chat,
    onChunk,
    saveFile: run.files.save,
  };
  const reportTruncated = (): void => run.notice(truncationNotice(model), intent.step);
  const send = async (): Promise<CallState> => {
    // Offline, the cost is a forecast for the outputs that were asked for.
    let usage: Usage = provider.offline ? { outputs: outputsAskedFor(input, undefined) } : {};
    const reportUsage = (reported: Usage): void => {
      usage = { ...usage, ...reported };
    };
    await journal.commit(intent).catch((error) => {
      journal.append({ type: "call.dropped", call, reason: "not sent" });
      throw error;
    });
    const state = journal.history.calls.open.get(call) as CallState;
    let value: unknown;
    try {
      const output = await withDeadline(
        timeout,
        () => timedOut(model, timeout),
        stops.interrupted,
        (signal) =>
          provider.run({ ...request, input, signal, reportUsage, reportTruncated, reportProgress: () => {} }),
      );
      value = toData(output, `The output of ${model}`);
    } catch (error) {
      if (hasCode(error, "rate_limited", "insufficient_credit")) {
        journal.append({ type: "call.dropped", call, reason: error.code });
        throw error;
      }
      const status = hasCode(error, "canceled", "detached") ? "canceled" : "failed";
      const charged =
        status === "canceled" ||
        hasCode(error, "timeout", "not_data") ||
        (!provider.offline && Object.keys(usage).length > 0);
      await recordFailure(run, state, { status, error: errorInfo(error, "provider_error"), usage, charged });
      return state;
    }
    await recordSuccess(run, state, value, usage);
    return state;
  };
  return Account.of(provider).throttled(run, send);
}
