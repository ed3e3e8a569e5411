import { condition } from "@temporalio/workflow";
import type { Exchange } from "../protocol.js";

/**
 * A worker that has lost its activity also loses its node if it is silent for these two periods in a row. An outage of
 * the server, during which no worker can report, uses up only the first.
 */
const SILENT_PERIODS_MS = [4000, 8000];

/** The state that is carried over when the workflow continues as new. Its field names are a released format. */
export interface FencingState {
  readonly next: number;
  /** The tokens that workers are working under, each with its node. */
  readonly working: readonly (readonly [ticket: number, node: string])[];
  /** The sequence number of each participant's last exchange, by participant id. */
  readonly sessions: Record<string, number>;
}

interface Issued {
  readonly node: string;
  /** How often a worker has reported under the token. It is 0 until one has started working. */
  exchanges: number;
}

/**
 * Issues fencing tokens, which ensure that only one worker at a time has a node. An activity ends when the server has
 * been down too long or the workflow continues as new. A token outlives its activity, so that neither event cuts a
 * paid call short.
 */
export class FencingTokens {
  private next: number;
  private readonly lastSequenceNumbers: Record<string, number>;
  /** The valid tokens. */
  private readonly open = new Map<number, Issued>();

  constructor(
    { next, working, sessions: lastSequenceNumbers }: FencingState = { next: 0, working: [], sessions: {} },
  ) {
    this.next = next;
    this.lastSequenceNumbers = lastSequenceNumbers;
    for (const [token, node] of working) this.open.set(token, { node, exchanges: 1 });
  }

  get state(): FencingState {
    const working = [...this.open].flatMap(([token, { node, exchanges }]) =>
      exchanges === 0 ? [] : [[token, node] as const],
    );
    return { next: this.next, working, sessions: this.lastSequenceNumbers };
  }

  issue(node: string): number {
    this.open.set(this.next, { node, exchanges: 0 });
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
      if (issued) issued.exchanges += 1;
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
    const issued = this.open.get(token) as Issued;
    for (let silences = 0; issued.exchanges > 0 && silences < SILENT_PERIODS_MS.length; ) {
      const before = issued.exchanges;
      if (await condition(() => !this.has(token), SILENT_PERIODS_MS[silences] as number)) return true;
      silences = issued.exchanges === before ? silences + 1 : 0;
    }
    this.open.delete(token);
    return issued.exchanges === 0;
  }
}
