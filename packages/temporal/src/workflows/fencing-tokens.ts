import { condition } from "@temporalio/workflow";
import type { Exchange } from "../protocol.js";

/** How long a worker that has lost its activity may be silent before its node goes to another. */
const SILENCE_TIMEOUT_MS = 8000;
/**
 * A timer that fires this late shows that the server or this workflow's worker was down. No worker could report
 * during that time, so the wait starts again.
 */
const LATE_TIMER_MS = 2000;

/** The state that is carried over when the workflow continues as new. Its field names are a released format. */
export interface FencingState {
  readonly next: number;
  /** The tokens that workers are working under, each with its node. */
  readonly working: readonly (readonly [ticket: number, node: string])[];
  /** The sequence number of each participant's last exchange, by participant id. */
  readonly sessions: Record<string, number>;
}

/**
 * Issues fencing tokens, which ensure that only one worker at a time has a node. An activity ends when the server has
 * been down too long or the workflow continues as new. A token outlives its activity, so that neither event cuts a
 * paid call short.
 */
export class FencingTokens {
  private next: number;
  private readonly lastSequenceNumbers: Record<string, number>;
  /** The valid tokens. `lastSeenAt` is unset until a worker has started working under the token. */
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

  /**
   * Applies an exchange to the tokens. Returns `new` if its entries are to be logged, `repeat` if they already were,
   * and `fenced` if the participant uses a token that has been revoked.
   */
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

  /**
   * Waits until no worker has any of the matching nodes. Returns false if a worker fell silent and its token was
   * revoked. Call it only for nodes that have no running activity.
   */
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
