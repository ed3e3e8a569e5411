import { condition } from "@temporalio/workflow";
import type { Exchange } from "../protocol.js";

/** How long a worker that has lost its activity may be silent before its node goes to another. */
const SILENCE_TIMEOUT_MS = 8000;
/** A timer that fires this late shows that the server or this workflow's worker was away, and nobody could be heard. */
const LATE_TIMER_MS = 2000;

export interface FencingState {
  readonly next: number;
  /** The tickets that a worker is working on, each with its node. */
  readonly working: readonly (readonly [ticket: number, node: string])[];
  /** The number of each session's last exchange. */
  readonly sessions: Record<string, number>;
}

/**
 * Makes sure that one worker at a time has a node. A ticket outlives its activity, which ends when the server was
 * away too long or the workflow continues as new, so that neither cuts a paid call short.
 */
export class FencingTokens {
  private next: number;
  private readonly lastSequenceNumbers: Record<string, number>;
  /** `heardAt` is unset until a worker has begun it. */
  private readonly open = new Map<number, { readonly node: string; lastSeenAt?: number }>();

  constructor(
    { next, working, sessions: lastSequenceNumbers }: FencingState = { next: 0, working: [], sessions: {} },
  ) {
    this.next = next;
    this.lastSequenceNumbers = lastSequenceNumbers;
    for (const [token, node] of working) this.open.set(token, { node, lastSeenAt: 0 });
  }

  get state(): FencingState {
    const working = [...this.open].flatMap(([token, { node, lastSeenAt }]) =>
      lastSeenAt === undefined ? [] : [[token, node] as const],
    );
    return { next: this.next, working, sessions: this.lastSequenceNumbers };
  }

  issue(node: string): number {
    this.open.set(this.next, { node });
    return this.next++;
  }

  has(token: number): boolean {
    return this.open.has(token);
  }

  /** Whether an exchange is to be logged, is a repeat of one that was, or comes from a session that was given up. */
  recordExchange({
    session: participantId,
    number,
    arriving,
    working,
    done,
  }: Exchange): "new" | "repeat" | "fenced" {
    if (number <= (this.lastSequenceNumbers[participantId] ?? -1)) return "repeat";
    if (![...working, ...done].every((token) => this.has(token))) return "fenced";
    this.lastSequenceNumbers[participantId] = number;
    for (const token of [...arriving, ...working]) {
      const issued = this.open.get(token);
      if (issued) issued.lastSeenAt = Date.now();
    }
    for (const token of done) this.open.delete(token);
    return "new";
  }

  /** Waits until no worker has a node that `isMeant`. False if one fell silent. Call it only for nodes with no activity. */
  async waitForRelease(matches: (node: string) => boolean): Promise<boolean> {
    const tokens = [...this.open].flatMap(([token, { node }]) => (matches(node) ? [token] : []));
    return (await Promise.all(tokens.map((token) => this.waitForToken(token)))).every(Boolean);
  }

  private async waitForToken(token: number): Promise<boolean> {
    let since = Date.now();
    for (;;) {
      const lastSeenAt = this.open.get(token)?.lastSeenAt;
      const deadline = Math.max(since, lastSeenAt ?? 0) + SILENCE_TIMEOUT_MS;
      if (lastSeenAt === undefined || Date.now() >= deadline) {
        this.open.delete(token);
        return lastSeenAt === undefined;
      }
      await condition(() => !this.has(token), deadline - Date.now());
      if (Date.now() > deadline + LATE_TIMER_MS) since = Date.now();
    }
  }
}
