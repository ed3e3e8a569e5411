import { setTimeout } from "node:timers/promises";
import { type Answer, type ApprovalRequest, hashOf, messageOf, type Runtime } from "@replicate-agent/engine";
import type { Offer } from "../listing/offers.js";
import type { ServeOptions } from "../options.js";
import { type Drive, Flight } from "./flight.js";
import { Ledger } from "./ledger.js";
import type { Needs } from "./needs.js";
import { type Outcome, storedCall, wasCutShort } from "./outcome.js";

/** Over HTTP, a client's repeat of a call can arrive just before its cancellation of the first. */
const CANCEL_GRACE_MS = 250;

/** A call of a tool, and the run that answers it. */
export interface Ticket {
  /** The hash of the tool and its arguments. */
  readonly call: string;
  /** Unknown until a new run has passed its check. */
  id?: string;
  /** While this process drives the run. */
  flight?: Flight | undefined;
  /** Why its last flight never started, for the request that began it. */
  refusal?: unknown;
  /** Kept for a resume, since the store has only the hashes of secrets. */
  input?: unknown;
  /** The signal of the request that began it. While that request waits, an identical call means a second sample. */
  opener?: AbortSignal | undefined;
  /** The signals of the requests that wait for it. Each aborts when its client has gone. */
  readonly followers: Set<AbortSignal>;
}

/** The runs behind the server's calls. Their jobs go on whatever becomes of the requests. */
export class Runs {
  private readonly runtime: Runtime;
  private readonly ledger: Ledger;
  /** Those whose ending has not been delivered, and those that hold the secrets of a failed run. */
  private readonly tickets = new Set<Ticket>();
  private readonly cancellations = new Set<Promise<void>>();
  /** Set once the server is closing. It is applied to every flight. */
  private stopFlight: ((flight: Flight) => void) | undefined;

  constructor(private readonly options: ServeOptions) {
    this.runtime = options.runtime;
    this.ledger = new Ledger(options.runtime.store);
  }

  get isClosing(): boolean {
    return this.stopFlight !== undefined;
  }

  /** Whether a `runs_cancel` is under way. */
  get isCanceling(): boolean {
    return this.cancellations.size > 0;
  }

  list(): Ticket[] {
    return [...this.tickets];
  }

  /** Begins a run, unless an earlier identical call has one whose ending was never delivered. */
  async open(offer: Offer, input: unknown, gone: AbortSignal): Promise<Ticket> {
    const call = hashOf([offer.kind, offer.name, input, this.runtime.offline]);
    const openers = new Map(
      this.list().flatMap((ticket) => (ticket.call === call ? [[ticket, ticket.opener]] : [])),
    );
    const isAwaited = (ticket: Ticket | undefined): boolean =>
      ticket !== undefined && (openers.get(ticket) ?? ticket.opener)?.aborted === false;
    if ([...openers.keys()].some(isAwaited)) await setTimeout(CANCEL_GRACE_MS);
    const id = await this.ledger.find(call, (candidate) => !isAwaited(this.known(candidate)));
    const earlier =
      id === undefined
        ? this.list().find((ticket) => ticket.call === call && ticket.flight && !isAwaited(ticket))
        : await this.find(id);
    if (earlier) {
      earlier.input = input;
      await this.resume(earlier);
      return earlier;
    }
    const { allowDirs = [], timeout, cache, context } = this.options;
    const settings = { allowDirs, timeout, cache, context: { ...context, mcpCall: call } };
    const ticket: Ticket = { call, input, opener: gone, followers: new Set() };
    this.fly(ticket, (controls) => offer.run(input, { ...settings, ...controls }));
    return ticket;
  }

  async find(id: string): Promise<Ticket> {
    const call = this.known(id)?.call ?? (await storedCall(this.runtime.store, id)).call;
    const ticket = this.known(id) ?? { call, id, followers: new Set<AbortSignal>() };
    this.tickets.add(ticket);
    return ticket;
  }

  /** Carries on a run that has stopped short of success, if nothing else is doing so. */
  async resume(ticket: Ticket, only: (outcome: Outcome) => boolean = () => true): Promise<void> {
    if (ticket.flight || this.isClosing) return;
    const stored = await this.stored(ticket);
    if (ticket.flight || stored.status === "succeeded" || stored.status === "running" || !only(stored))
      return;
    // From here a repeat of the call finds the run, and can give it the secrets that a resume may lack.
    await this.ledger.add(ticket.call, stored.id);
    if (!ticket.flight)
      this.fly(ticket, (controls) => this.runtime.resume(stored.id, { ...controls, input: ticket.input }));
  }

  /** Like `resume`, for a run that stopped only because its process did, or its request was canceled. */
  recover(ticket: Ticket): Promise<void> {
    return this.resume(ticket, wasCutShort);
  }

  /** Records a person's answer and carries the run on, provided that it still asks exactly what they were shown. */
  async answer(ticket: Ticket, shown: ApprovalRequest, { approved, pick }: Answer): Promise<void> {
    const { id, status, approvals = [] } = await this.stored(ticket);
    const { question } = shown;
    if (ticket.flight || status !== "paused" || !approvals.some((open) => open.question === question)) return;
    const options = { question, input: ticket.input };
    this.fly(ticket, (controls) =>
      approved
        ? this.runtime.approve(id, { ...controls, ...options, pick })
        : this.runtime.reject(id, { ...controls, ...options }),
    );
  }

  async cancel(ticket: Ticket): Promise<void> {
    const { flight } = ticket;
    flight?.cancel();
    await flight?.ended.catch(() => {});
    if (ticket.id === undefined) return;
    const cancellation = this.runtime.cancel(ticket.id);
    this.cancellations.add(cancellation);
    await cancellation.finally(() => this.cancellations.delete(cancellation));
  }

  stored({ id }: Ticket): Promise<Outcome> {
    return storedCall(this.runtime.store, id as string);
  }

  /** A request has ended, so the same call may now join this run. If it was canceled and was the last, the run drains. */
  release(ticket: Ticket, gone: AbortSignal): void {
    ticket.followers.delete(gone);
    if (ticket.opener === gone) ticket.opener = undefined;
    ticket.refusal = undefined;
    if (gone.aborted && ticket.followers.size === 0 && !this.isClosing) ticket.flight?.drain();
  }

  /** A client has the run's ending, so the same call now means a new run. */
  async delivered(ticket: Ticket, needs: Needs): Promise<void> {
    await this.ledger.remove(ticket.call, ticket.id as string).catch(this.warn);
    // The reply advises a resume, which needs the secrets that only the ticket has.
    if (!needs.secrets) this.tickets.delete(ticket);
  }

  /** Stops every flight in this way, now and from now on, and resumes no more runs. */
  close(stopFlight: (flight: Flight) => void): void {
    this.stopFlight = stopFlight;
    for (const { flight } of this.tickets) if (flight) stopFlight(flight);
  }

  private known(id: string): Ticket | undefined {
    return this.list().find((ticket) => ticket.id === id);
  }

  private fly(ticket: Ticket, drive: Drive): void {
    const flight = new Flight(drive);
    this.stopFlight?.(flight);
    ticket.flight = flight;
    ticket.refusal = undefined;
    this.tickets.add(ticket);
    void flight.started.then((id) => {
      ticket.id = id;
      return this.ledger.add(ticket.call, id).catch(this.warn);
    });
    const land = (refusal?: unknown): void => {
      ticket.refusal = refusal;
      ticket.flight = undefined;
      if (ticket.id === undefined) this.tickets.delete(ticket);
    };
    flight.ended.then(() => land(), land);
  }

  private readonly warn = (error: unknown): void =>
    this.options.onNotice?.(`A repeated call may not find its run: ${messageOf(error)}`);
}
