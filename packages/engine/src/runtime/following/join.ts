import type { ErrorInfo } from "@replicate-agent/core";
import { messageOf } from "@replicate-agent/core";
import { historyOf } from "../../journal/find-runs.js";
import { storedResult } from "../../journal/stored-result.js";
import { hasUnusedAnswer, wasCutShort } from "../../journal/unfinished.js";
import { onAbort } from "../../values/abort.js";
import { decode } from "../../values/codec.js";
import { Secrets } from "../../values/secrets.js";
import type { RunControls } from "../../workflow/running/options.js";
import type { RunResult } from "../../workflow/running/result.js";
import type { Services } from "../executor.js";
import { emitterFor } from "../listeners.js";
import { EventReader, isTransient } from "./event-reader.js";

const DETACHED: ErrorInfo = {
  code: "detached",
  message: "This process has stopped following the run, which goes on in another.",
  retryable: false,
};

/**
 * Follows a run that someone else has begun until it stops, and gives its result. It gives nothing if the run was cut
 * short, so that the caller has to carry it on.
 */
export async function joinRun(
  services: Services,
  id: string,
  controls: RunControls,
): Promise<RunResult | undefined> {
  const followed = await services.executor.attach(services, id, controls);
  if (followed)
    return !controls.detach?.aborted && (await isAnsweredTooLate(services, followed)) ? undefined : followed;

  const reader = await EventReader.open(services, id);
  return followJournal(services, reader, controls).finally(() => reader.close());
}

/** Whether an answer reached the workers when their pass had already ended. */
export async function isAnsweredTooLate({ store }: Services, { id, error }: RunResult): Promise<boolean> {
  return error?.code === "awaiting_approval" && hasUnusedAnswer(await historyOf(store, id));
}

async function followJournal(
  { store }: Services,
  reader: EventReader,
  controls: RunControls,
): Promise<RunResult | undefined> {
  const { run, history } = reader;
  const { id, workflow, offline } = run;
  const { signal, detach, drain } = controls;
  const hasLeft = (): boolean => Boolean(detach?.aborted || drain?.aborted);
  const isGoing = (): boolean => reader.status === "running";
  for (const _past of await reader.read());
  if (!isGoing() && wasCutShort(history)) return undefined;

  const emit = emitterFor(id, history, new Secrets(), controls);
  const input = decode(history.created?.input ?? null, store.filesDir);
  const steps = history.outline.map((step) => step.id);
  emit?.({ type: "run.started", workflow, input, steps, offline, resumed: true, joined: true });

  const warn = (error: unknown): void =>
    emit?.({ type: "notice", message: `The run was not canceled: ${messageOf(error)}` });
  const stopWatching = signal && onAbort(signal, () => void store.requestCancel(id).catch(warn));
  try {
    while (isGoing() && !hasLeft()) {
      await reader.waitForMore(detach, drain);
      for (const { seq: _seq, at: _at, ...event } of await reader.read()) {
        // A transient event comes from this process, whose other listeners have already had it.
        if (!event.type.startsWith("run.") && !isTransient(event)) emit?.(event);
      }
    }
  } finally {
    stopWatching?.();
  }

  const isUnfinished = isGoing() || wasCutShort(history);
  if (isUnfinished && !hasLeft()) return undefined;
  const output = {
    id: steps.at(-1) ?? "",
    status: "paused",
    value: null,
    text: "",
    error: DETACHED,
  } as const;
  const cost = history.calls.cost();
  const result: RunResult = isUnfinished
    ? {
        id,
        status: "paused",
        output,
        steps: [],
        skipped: [],
        stoppedEarly: false,
        error: DETACHED,
        cost,
        offline,
      }
    : storedResult(run, history, store.filesDir);
  emit?.({ type: "run.finished", ...result });
  return result;
}
