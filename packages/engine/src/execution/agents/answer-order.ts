import { setImmediate } from "node:timers/promises";
import type { Journal } from "../../journal/journal.js";

/** How much longer than the first time a resumed handler may take to ask for the answer that is next in order. */
const GRACE_MS = 1000;

/** An answer as it was first given to the handler. */
type RecordedAnswer = {
  readonly id: string;
  readonly failed: boolean;
  /** How long the handler took to ask for the answer, counted from the handler's start or from the previous answer. */
  readonly askedAfterMs: number;
};

/**
 * Gives a handler its answers one at a time, and journals their order. A resumed handler gets them in that order
 * again, however quickly each is replayed, so that a race has the same winner.
 */
export class AnswerOrder {
  /** The journalled answers that this run of the handler has not had yet, in order. */
  private readonly due = new Map<string, RecordedAnswer>();
  private readonly asked = new Map<string, number>();
  private readonly ready = new Map<string, { readonly failed: boolean; readonly give: () => void }>();
  private readonly waitedFor = new Set<string>();
  private journalled = 0;
  private lastAnswerAt: number;
  private isGiving = false;
  private isClosed = false;
  private wake = (): void => {};

  /**
   * @param willBeReplayed Whether an answer will be replayed. An answer that is made again loses its turn in the order.
   */
  constructor(
    private readonly journal: Journal,
    private readonly step: string,
    private readonly key: string,
    startedAt: number,
    willBeReplayed: (id: string, failed: boolean) => boolean,
  ) {
    this.lastAnswerAt = startedAt;
    for (; ; this.journalled += 1) {
      const recorded = journal.history.note(step, `${key} ${this.journalled}`) as RecordedAnswer | undefined;
      if (!recorded) break;
      this.due.delete(recorded.id);
      if (willBeReplayed(recorded.id, recorded.failed)) this.due.set(recorded.id, recorded);
    }
  }

  /** The journalled answers that the handler has not asked for this time. */
  get unasked(): string[] {
    return [...this.due.keys()].filter((id) => !this.asked.has(id));
  }

  ask(id: string): void {
    this.asked.set(id, Math.round(performance.now() - this.lastAnswerAt));
    if (this.due.has(id)) this.wake();
  }

  /** Resolves when the handler may have this answer. */
  turn(id: string, failed: boolean): Promise<void> {
    if (this.isClosed) return Promise.resolve();
    return new Promise((give) => {
      this.ready.set(id, { failed, give });
      if (!this.isGiving) void this.giveAnswers();
    });
  }

  /** Releases every waiting answer. It is called when the handler has ended, since the order then no longer matters. */
  close(): void {
    this.isClosed = true;
    this.wake();
    for (const { give } of this.ready.values()) give();
    this.ready.clear();
  }

  private async giveAnswers(): Promise<void> {
    this.isGiving = true;
    while (this.ready.size > 0) {
      const [first] = this.due.values();
      if (first && !this.asked.has(first.id) && !this.waitedFor.has(first.id)) {
        await this.waitForAsking(first);
        continue;
      }
      const id = this.nextAsked() ?? (this.ready.keys().next().value as string);
      const answer = this.ready.get(id);
      if (!answer) break;
      this.ready.delete(id);
      if (!this.due.delete(id))
        this.note({ id, failed: answer.failed, askedAfterMs: this.asked.get(id) ?? 0 });
      this.lastAnswerAt = performance.now();
      answer.give();
      // The handler reacts to one answer before it gets the next.
      await setImmediate();
    }
    this.isGiving = false;
  }

  private nextAsked(): string | undefined {
    for (const id of this.due.keys()) if (this.asked.has(id)) return id;
    return undefined;
  }

  private waitForAsking({ id, askedAfterMs }: RecordedAnswer): Promise<void> {
    this.waitedFor.add(id);
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, askedAfterMs + GRACE_MS);
      this.wake = () => {
        if (!this.isClosed && !this.asked.has(id)) return;
        clearTimeout(timer);
        resolve();
      };
    });
  }

  private note(recorded: RecordedAnswer): void {
    this.journal.append({
      type: "step.noted",
      step: this.step,
      key: `${this.key} ${this.journalled++}`,
      value: recorded,
    });
  }
}
