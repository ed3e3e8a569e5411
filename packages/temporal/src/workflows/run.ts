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
import type { ClusterAnswer } from "../log-entries.js";
import {
  type Ending,
  type Exchange,
  type Exchanged,
  MESSAGES,
  type RunEnd,
  type RunStart,
  type Tail,
} from "../protocol.js";
import { Dispatcher } from "./dispatcher.js";
import { Log } from "./log.js";
import { scheduleRemotely } from "./schedule-remotely.js";
import { Tickets, type TicketsState } from "./tickets.js";

/** Temporal allows 51,200 events and 2,000 updates, and an update takes two events or more. */
const MOST_EVENTS = 3000;

/** What one execution hands to the next. The scheduler finds its place again from the log. */
interface Carried {
  readonly tail: Tail;
  readonly tickets?: TicketsState;
  /** The steps that a person has answered during the pass. */
  readonly answered?: readonly string[];
  readonly wasAccepted?: boolean;
}

/** One pass of a run: the engine's scheduler, with the log that its workers share. */
export async function run(
  pass: RunStart,
  carried: Carried = { tail: { from: pass.start, batches: [] } },
): Promise<RunEnd> {
  const log = new Log(pass.run, carried.tail);
  const tickets = new Tickets(carried.tickets);
  const answered = new Set(carried.answered);
  const dispatcher = new Dispatcher(pass, log, tickets, carried.wasAccepted ?? false);
  if (pass.isCanceled) dispatcher.cancel();
  CancellationScope.current().cancelRequested.catch(() => dispatcher.cancel());

  setHandler(defineQuery<Tail, [number]>(MESSAGES.tail), (has) => log.after(has));
  setHandler(defineSignal<[ClusterAnswer]>(MESSAGES.answer), (answer) => {
    if (answer.type === "approval.answered") answered.add(answer.step);
    log.add({ entries: [answer.type === "approval.answered" ? { ...answer, at: Date.now() } : answer] });
  });
  setHandler(defineUpdate<Exchanged, [Exchange]>(MESSAGES.exchange), (exchange) => {
    const { session, entries, arriving, has } = exchange;
    const heard = exchange.start === pass.start ? tickets.hear(exchange) : "fenced";
    if (heard === "fenced") return null;
    if (heard === "new" && entries.length > 0) log.add({ by: session, entries });
    return { ...log.after(has, session), refused: arriving.filter((ticket) => !tickets.has(ticket)) };
  });

  const carryOn = async (next: () => Parameters<typeof run>): Promise<never> => {
    do await log.archive();
    while (log.isFull);
    await condition(allHandlersFinished);
    return continueAsNew<typeof run>(...next());
  };

  // A cancellation is news for the workers, who still have jobs to cancel and an ending to record.
  return CancellationScope.nonCancellable(async () => {
    const ending = await scheduleUntilLong(dispatcher, log, tickets);
    if (!ending) {
      return carryOn(() => [
        { ...pass, isCanceled: dispatcher.isCanceled },
        {
          tail: log.after(0),
          tickets: tickets.state,
          answered: [...answered],
          wasAccepted: dispatcher.wasAccepted,
        },
      ]);
    }
    if (ending.status === "paused" && ending.waiting.some((step) => answered.has(step))) {
      log.add({ entries: [{ type: "pass.again" }] });
      const start = log.length;
      answered.clear();
      return carryOn(() => [
        { ...pass, start, isCanceled: dispatcher.isCanceled },
        { tail: log.after(0), answered: [...answered], wasAccepted: true },
      ]);
    }
    do await log.archive(ending);
    while (!log.isEmpty);
    return { status: ending.status, refusal: ending.refusal };
  });
}

/** Gives the pass's ending, or nothing once the history is long enough to continue as new. */
async function scheduleUntilLong(
  dispatcher: Dispatcher,
  log: Log,
  tickets: Tickets,
): Promise<Ending | undefined> {
  let isOver = false;
  const end = async (): Promise<void> => {
    await tickets.vacate(() => true);
    isOver = true;
  };
  void scheduleRemotely(dispatcher).then(end, (error) => {
    dispatcher.refusal ??= { code: "worker_failed", message: String(error), retryable: false };
    return end();
  });
  const isLong = (): boolean =>
    workflowInfo().historyLength > MOST_EVENTS || workflowInfo().continueAsNewSuggested;
  for (;;) {
    await condition(() => isOver || isLong() || log.isFull);
    if (isOver) return dispatcher.ending ?? { status: "paused", waiting: [], refusal: dispatcher.refusal };
    if (isLong()) return undefined;
    await log.archive();
  }
}
