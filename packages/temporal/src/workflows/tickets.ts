import { condition } from "@temporalio/workflow";
import type { Exchange } from "../protocol.js";

/** How long a worker that has lost its activity may be silent before its node goes to another. */
const SILENCE_MS = 8000;
/** A timer that fires this late shows that the server or this workflow's worker was away, and nobody could be heard. */
const LATE_MS = 2000;

export interface TicketsState {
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
export class Tickets {
  private next: number;
  private readonly sessions: Record<string, number>;
  /** `heardAt` is unset until a worker has begun it. */
  private readonly open = new Map<number, { readonly node: string; heardAt?: number }>();

  constructor({ next, working, sessions }: TicketsState = { next: 0, working: [], sessions: {} }) {
    this.next = next;
    this.sessions = sessions;
    for (const [ticket, node] of working) this.open.set(ticket, { node, heardAt: 0 });
  }

  get state(): TicketsState {
    const working = [...this.open].flatMap(([ticket, { node, heardAt }]) =>
      heardAt === undefined ? [] : [[ticket, node] as const],
    );
    return { next: this.next, working, sessions: this.sessions };
  }

  issue(node: string): number {
    this.open.set(this.next, { node });
    return this.next++;
  }

  has(ticket: number): boolean {
    return this.open.has(ticket);
  }

  /** Whether an exchange is to be logged, is a repeat of one that was, or comes from a session that was given up. */
  hear({ session, number, arriving, working, done }: Exchange): "new" | "repeat" | "fenced" {
    if (number <= (this.sessions[session] ?? -1)) return "repeat";
    if (![...working, ...done].every((ticket) => this.has(ticket))) return "fenced";
    this.sessions[session] = number;
    for (const ticket of [...arriving, ...working])
      Object.assign(this.open.get(ticket) ?? {}, { heardAt: Date.now() });
    for (const ticket of done) this.open.delete(ticket);
    return "new";
  }

  /** Waits until no worker has a node that `isMeant`. False if one fell silent. Call it only for nodes with no activity. */
  async vacate(isMeant: (node: string) => boolean): Promise<boolean> {
    const tickets = [...this.open].flatMap(([ticket, { node }]) => (isMeant(node) ? [ticket] : []));
    return (await Promise.all(tickets.map((ticket) => this.outlast(ticket)))).every(Boolean);
  }

  private async outlast(ticket: number): Promise<boolean> {
    for (let since = Date.now(); ; ) {
      const heardAt = this.open.get(ticket)?.heardAt;
      const deadline = Math.max(since, heardAt ?? 0) + SILENCE_MS;
      if (heardAt === undefined || Date.now() >= deadline) {
        this.open.delete(ticket);
        return heardAt === undefined;
      }
      await condition(() => !this.has(ticket), deadline - Date.now());
      if (Date.now() > deadline + LATE_MS) since = Date.now();
    }
  }
}
