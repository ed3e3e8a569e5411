import {
  allHandlersFinished,
  CancellationScope,
  condition,
  continueAsNew,
  defineQuery,
  defineSignal,
  defineUpdate,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";
import type { PassSignal } from "../log-entries.js";
import {
  type Exchange,
  type ExchangeReply,
  type LogTail,
  MESSAGES,
  type PassEnding,
  type RunEnd,
  type RunStart,
} from "../protocol.js";
import { Dispatcher } from "./dispatcher.js";
import { type FencingState, FencingTokens } from "./fencing-tokens.js";
import { scheduleRemotely } from "./schedule-remotely.js";
import { UnarchivedLog } from "./unarchived-log.js";

/**
 * The history length at which the workflow continues as new. Temporal allows 51,200 events and 2,000 updates, and an
 * update takes at least two events.
 */
const MAX_HISTORY_EVENTS = 3000;

/**
 * The state that is carried over when the workflow continues as new. The scheduler's progress is not included,
 * because it is recovered from the log.
 */
interface ContinuedState {
  readonly tail: LogTail;
  /** The state of the fencing tokens. */
  readonly tickets?: FencingState;
  /** The steps that a person has answered during the pass. */
  readonly answered?: readonly string[];
  /** Whether any worker has accepted the run. */
  readonly wasAccepted?: boolean;
}

/** The workflow for one pass of a run. It runs the engine's scheduler, and keeps the log that the workers share. */
export async function run(
  pass: RunStart,
  continued: ContinuedState = { tail: { from: pass.start, batches: [] } },
): Promise<RunEnd> {
  const log = new UnarchivedLog(pass.run, continued.tail);
  const tokens = new FencingTokens(continued.tickets);
  const answered = new Set(continued.answered);
  const dispatcher = new Dispatcher(pass, log, tokens, continued.wasAccepted ?? false);
  if (pass.isCanceled) dispatcher.cancel();
  CancellationScope.current().cancelRequested.catch(() => dispatcher.cancel());

  setHandler(defineQuery<LogTail, [number]>(MESSAGES.tail), (chunksRead) => log.after(chunksRead));
  setHandler(defineSignal<[PassSignal]>(MESSAGES.answer), (answer) => {
    if (answer.type === "approval.answered") answered.add(answer.step);
    log.add({ entries: [answer.type === "approval.answered" ? { ...answer, at: Date.now() } : answer] });
  });
  setHandler(defineUpdate<ExchangeReply, [Exchange]>(MESSAGES.exchange), (exchange) => {
    const { session: participantId, entries, arriving, has: chunksRead } = exchange;
    const status = exchange.start === pass.start ? tokens.recordExchange(exchange) : "fenced";
    if (status === "fenced") return null;
    if (status === "new" && entries.length > 0) log.add({ by: participantId, entries });
    return {
      ...log.after(chunksRead, participantId),
      refused: arriving.filter((token) => !tokens.has(token)),
    };
  });

  const archiveAndContinue = async (next: () => Parameters<typeof run>): Promise<never> => {
    do await log.archive();
    while (log.isFull);
    await condition(allHandlersFinished);
    return continueAsNew<typeof run>(...next());
  };

  // A cancellation must not stop this workflow, because the workers still have jobs to cancel and an ending to
  // record.
  return CancellationScope.nonCancellable(async () => {
    const ending = await scheduleUntilHistoryIsLong(dispatcher, log, tokens);
    if (!ending) {
      return archiveAndContinue(() => [
        { ...pass, isCanceled: dispatcher.isCanceled },
        {
          tail: log.after(0),
          tickets: tokens.state,
          answered: [...answered],
          wasAccepted: dispatcher.wasAccepted,
        },
      ]);
    }
    if (ending.status === "paused" && ending.waiting.some((step) => answered.has(step))) {
      log.add({ entries: [{ type: "pass.again" }] });
      const start = log.length;
      answered.clear();
      return archiveAndContinue(() => [
        { ...pass, start, isCanceled: dispatcher.isCanceled },
        { tail: log.after(0), answered: [...answered], wasAccepted: true },
      ]);
    }
    do await log.archive(ending);
    while (!log.isEmpty);
    return { status: ending.status, refusal: ending.refusal };
  });
}

/** Returns the ending of the pass, or `undefined` once the history is long enough to continue as new. */
async function scheduleUntilHistoryIsLong(
  dispatcher: Dispatcher,
  log: UnarchivedLog,
  tokens: FencingTokens,
): Promise<PassEnding | undefined> {
  let isOver = false;
  const end = async (): Promise<void> => {
    await tokens.waitForRelease(() => true);
    isOver = true;
  };
  void scheduleRemotely(dispatcher).then(end, (error) => {
    dispatcher.refusal ??= { code: "worker_failed", message: String(error), retryable: false };
    return end();
  });
  const isLong = (): boolean =>
    workflowInfo().historyLength > MAX_HISTORY_EVENTS || workflowInfo().continueAsNewSuggested;
  for (;;) {
    await condition(() => isOver || isLong() || log.isFull);
    if (isOver) return dispatcher.ending ?? { status: "paused", waiting: [], refusal: dispatcher.refusal };
    if (isLong()) return undefined;
    await log.archive();
  }
}
