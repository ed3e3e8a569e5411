import { EventLog, STEP_ENDS } from "../../journal/events/event-log.js";
import { recordsAfter } from "../../journal/find-runs.js";
import type { History } from "../../journal/history.js";
import type { JournalRecord } from "../../journal/records.js";
import type { StoredRun } from "../../journal/store.js";
import { unknownRun } from "../../journal/store.js";
import { onAbort } from "../../values/abort.js";
import type { RunEvent, SequencedEvent } from "../../workflow/running/events.js";
import type { Services } from "../executor.js";

/** How often to look at a run that another process has. On workers, each look is work for one of them. */
const POLL_MS = { local: 200, remote: 500 };
/** A listener that is this many characters of streamed text behind misses the rest, which the step's result has anyway. */
const MAX_WAITING_TEXT = 1_000_000;

/** The events that are for display only, and are never journalled. */
type Transient = Extract<RunEvent, { type: "step.chunk" | "step.progress" }>;

/**
 * Reads a run's events from its journal, at the listener's own pace. The run never waits for a reader, and nothing
 * piles up for a slow one but some streamed text.
 */
export class EventReader {
  /** The run's status just before the latest read. If it is not `running`, that read had all the events so far. */
  status: StoredRun["status"] = "running";

  private readonly log: EventLog;
  private readonly unsubscribe: () => void;
  private cursor = 0;
  /** The transient events that have not been read, with one entry for each step and type. */
  private waiting = new Map<string, Transient>();
  private waitingText = 0;
  private hasNews = false;
  private wake: (() => void) | undefined;

  private constructor(
    private readonly services: Services,
    readonly run: StoredRun,
  ) {
    this.log = new EventLog(run, services.store.filesDir);
    this.unsubscribe = services.live.subscribe(run.id, (event) => this.hear(event));
  }

  /** The caller must close the reader. */
  static async open(services: Services, id: string): Promise<EventReader> {
    const run = await services.store.get(id);
    if (!run) throw unknownRun(id);
    return new EventReader(services, run);
  }

  /** The run's history as of the latest event that was taken. */
  get history(): History {
    return this.log.history;
  }

  /** Gives the events since the last read. They must all be taken before the next read. */
  async read(): Promise<Iterable<SequencedEvent>> {
    const { store } = this.services;
    const { waiting } = this;
    [this.waiting, this.waitingText, this.hasNews] = [new Map(), 0, false];

    const run = await store.get(this.run.id);
    if (!run) throw unknownRun(this.run.id);
    const { records, cursor } = await recordsAfter(store, run.id, this.cursor);
    [this.status, this.cursor] = [run.status, cursor];
    return this.merge(records, waiting);
  }

  /** Resolves when there may be more to read, or when one of the signals aborts. */
  async waitForMore(...signals: (AbortSignal | undefined)[]): Promise<void> {
    const pollMs = this.services.executor.isRemote ? POLL_MS.remote : POLL_MS.local;
    let timer: NodeJS.Timeout | undefined;
    let watching: ((() => void) | undefined)[] = [];
    await new Promise<void>((resolve) => {
      // The records of one turn of the event loop are committed together, so they are read together too.
      this.wake = () => void setImmediate(resolve);
      timer = setTimeout(resolve, pollMs);
      watching = signals.map((signal) => signal && onAbort(signal, resolve));
      if (this.hasNews) this.wake();
    });
    this.wake = undefined;
    clearTimeout(timer);
    for (const stop of watching) stop?.();
  }

  close(): void {
    this.unsubscribe();
  }

  private hear(event: RunEvent): void {
    if (event.type === "step.progress") this.waiting.set(keyOf(event), event);
    else if (event.type === "step.chunk" && this.waitingText < MAX_WAITING_TEXT) {
      const earlier = this.waiting.get(keyOf(event)) as typeof event | undefined;
      this.waiting.set(keyOf(event), { ...event, text: (earlier?.text ?? "") + event.text });
      this.waitingText += event.text.length;
    }
    if (!this.hasNews) this.wake?.();
    this.hasNews = true;
  }

  /** Puts each step's transient events after its start, and before its next retry or its end. */
  private *merge(
    records: readonly JournalRecord[],
    waiting: Map<string, Transient>,
  ): Generator<SequencedEvent> {
    const { log } = this;
    for (const event of log.add(records)) {
      const isTurn = STEP_ENDS.includes(event.type) || event.type === "step.retrying";
      for (const type of isTurn && "step" in event ? (["step.chunk", "step.progress"] as const) : []) {
        const key = keyOf({ type, step: (event as { step: string }).step });
        // Text that arrived during this read belongs before the step's end too.
        for (const source of [waiting, this.waiting]) {
          const transient = source.get(key);
          source.delete(key);
          if (transient) yield { ...transient, seq: event.seq - 1, at: event.at };
        }
      }
      yield event;
    }
    for (const transient of waiting.values())
      if (log.activeSteps.has(transient.step)) yield { ...transient, seq: log.seq, at: Date.now() };
  }
}

export function isTransient<Event extends RunEvent>(event: Event): boolean {
  return event.type === "step.chunk" || event.type === "step.progress";
}

function keyOf({ type, step }: Pick<Transient, "type" | "step">): string {
  return `${type} ${step}`;
}
