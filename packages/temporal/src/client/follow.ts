import type { ErrorInfo, JournalRecord, Json, RunControls, RunResult } from "@replicate-agent/engine";
import { DefinitionError, messageOf, showRun } from "@replicate-agent/engine";
import type {
  ApprovalRequested,
  RunEventBody,
  RunScope,
  RuntimeScope,
  StepOutcome,
} from "@replicate-agent/engine/internal";
import {
  type Checkpoints,
  cancelRun,
  decode,
  onAbort,
  requestIn,
  type Secrets,
  validAnswer,
} from "@replicate-agent/engine/internal";
import type { SubmittedPass } from "../log-entries.js";
import { isJournalRecord, type LogEntry, type NodeEnded, TOP_GRAPH_ID } from "../log-entries.js";
import type { PassClient } from "./pass-client.js";

export interface Follower extends Pick<RunScope, "id" | "emit" | "notice"> {
  readonly secrets: Secrets;
  /** Checkpoint files are on this machine, so they are written only while this process follows the run. */
  readonly checkpoints?: Checkpoints | undefined;
  began?(pass: SubmittedPass): void;
  /** Is called with each record that the workers add to the journal. */
  recorded?(record: JournalRecord): void;
}

const CANCELED: ErrorInfo = { code: "canceled", message: "The run was canceled.", retryable: false };
const DETACHED: ErrorInfo = {
  code: "detached",
  message: "This process has stopped following the run, which goes on on the workers.",
  retryable: false,
};

/**
 * Relays the workers' events to the caller, and the caller's answers and signals to the workers, until the pass ends
 * or the caller detaches.
 */
export async function followPass(
  runtime: RuntimeScope,
  passes: PassClient,
  { id, secrets, emit, notice, began, recorded, checkpoints }: Follower,
  { signal, detach, drain, onApproval }: RunControls,
): Promise<RunResult> {
  const { store } = runtime;
  const load = <T>(json: Json): T => decode(json, store.filesDir) as T;
  const following = new AbortController();
  const warn = (error: unknown): void => notice(`The workers were not told: ${messageOf(error)}`);
  const ask = async (record: ApprovalRequested): Promise<void> => {
    const { step, key } = record;
    const request = requestIn(record, store.filesDir);
    try {
      const answer = await onApproval?.(request, { signal: following.signal });
      if (answer) {
        const hidden = secrets.hide(validAnswer(answer, request));
        await passes.answer(id, { type: "approval.answered", step, key, ...hidden });
        return;
      }
    } catch (error) {
      if (!following.signal.aborted) notice(`The question of ${step} is left open: ${messageOf(error)}`);
    }
    await passes.answer(id, { type: "pass.declined", step });
  };

  let writing = Promise.resolve();
  const writeCheckpoint = ({ stage: graphId, position: index, isHeld, outcome }: NodeEnded): void => {
    if (!checkpoints || isHeld || graphId !== TOP_GRAPH_ID) return;
    writing = writing
      .then(() => checkpoints.write(id, index, load<StepOutcome>(outcome), secrets))
      .catch((error) => notice(messageOf(error)));
  };

  let result: RunResult | undefined;
  let hasEntered = false;
  let isCanceled = false;
  const onEntries = (entries: readonly LogEntry[]): void => {
    const answered = new Set(
      entries.filter((entry) => entry.type === "approval.answered").map(({ key, step }) => key + step),
    );
    for (const entry of entries) {
      if (isJournalRecord(entry)) recorded?.(entry);
      if (entry.type === "pass.began") began?.(entry.pass);
      else if (entry.type === "pass.entered") hasEntered = true;
      else if (entry.type === "pass.left") writeCheckpoint(entry);
      else if (entry.type === "pass.canceled") isCanceled = true;
      else if (entry.type === "pass.again") result = undefined;
      else if (entry.type === "pass.ended") result = secrets.reveal(load<RunResult>(entry.result));
      else if (entry.type === "approval.requested" && onApproval && !answered.has(entry.key + entry.step))
        ask(entry).catch(warn);
      else if (entry.type === "pass.event") {
        const event = load<RunEventBody>(entry.event);
        if (event.type === "notice") notice(event.message, event.step);
        else emit?.(event);
      }
    }
  };

  const stopListeners = [
    signal && onAbort(signal, () => void store.requestCancel(id).catch(warn)),
    detach && onAbort(detach, () => following.abort()),
    drain && onAbort(drain, () => void passes.answer(id, { type: "pass.drained" }).catch(warn)),
  ];
  let refusal: ErrorInfo | undefined;
  try {
    refusal = await passes.follow(id, onEntries, following.signal);
  } finally {
    for (const stop of stopListeners) stop?.();
    following.abort();
    await writing;
  }
  if (result) return result;
  // Canceling jobs needs no definitions, so this process cancels them if the workers refused the run.
  if (refusal && isCanceled)
    await cancelRun(runtime, id, (event) => {
      if (event.type === "notice") notice(event.message);
    });
  else if (refusal?.code === "worker_refused" && !hasEntered)
    throw new DefinitionError(refusal.message, refusal);
  const status: RunResult["status"] = refusal && isCanceled ? "canceled" : "paused";
  const error = status === "canceled" ? CANCELED : (refusal ?? DETACHED);
  const { cost, offline, outline } = await showRun(store, id);
  const output = { id: outline.at(-1)?.id ?? "", status, value: null, text: "", error };
  return { id, status, output, steps: [], skipped: [], stoppedEarly: false, error, cost, offline };
}
