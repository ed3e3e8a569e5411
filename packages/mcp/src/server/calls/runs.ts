import { setMaxListeners } from "node:events";
import {
  type Answer,
  type ApprovalRequest,
  hashOf,
  messageOf,
  type RunControls,
  type Runtime,
} from "@replicate-agent/engine";
import type { Offer } from "../listing/offers.js";
import type { ServeOptions } from "../options.js";
import { type Drive, Flight } from "./flight.js";
import { Ledger } from "./ledger.js";
import type { Needs } from "./needs.js";
import { type Outcome, storedCall, wasCutShort } from "./outcome.js";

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
  /** The request that began it is still waiting, so an identical call means a second sample. */
  exclusive?: boolean;
}

/** The runs behind the server's calls. They go on whatever becomes of the requests. */
export class Runs {
  private readonly runtime: Runtime;
  private readonly ledger: Ledger;
  /** Those whose ending has not been delivered, and those that hold the secrets of a failed run. */
  private readonly tickets = new Set<Ticket>();
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly detacher = new AbortController();

  constructor(private readonly options: ServeOptions) {
    this.runtime = options.runtime;
    this.ledger = new Ledger(options.runtime.store);
    setMaxListeners(0, this.detacher.signal);
  }

  /** Begins a run, unless an earlier identical call has one whose ending was never delivered. */
  async open(offer: Offer, input: unknown): Promise<Ticket> {
    const call = hashOf([offer.kind, offer.name, input, this.runtime.offline]);
    const id = await this.ledger.find(call, (candidate) => !this.known(candidate)?.exclusive);
    const earlier =
      id === undefined
        ? [...this.tickets].find((ticket) => ticket.call === call && ticket.flight && !ticket.exclusive)
        : await this.find(id);
    if (earlier) {
      earlier.input = input;
      await this.resume(earlier);
      return earlier;
    }
    const { allowDirs = [], timeout, cache, context } = this.options;
    const settings = { allowDirs, timeout, cache, context: { ...context, mcpCall: call } };
    const ticket: Ticket = { call, input, exclusive: true };
    this.fly(ticket, (controls) => offer.run(input, { ...settings, ...controls }));
    return ticket;
  }

  async find(id: string): Promise<Ticket> {
    const call = this.known(id)?.call ?? (await storedCall(this.runtime.store, id)).call;
    const ticket = this.known(id) ?? { call, id };
    this.tickets.add(ticket);
    return ticket;
  }

  /** Carries on a run that has stopped short of success, if nothing else is doing so. */
  async resume(ticket: Ticket, only: (outcome: Outcome) => boolean = () => true): Promise<void> {
    if (ticket.flight) return;
    const stored = await this.stored(ticket);
    if (ticket.flight || stored.status === "succeeded" || stored.status === "running" || !only(stored))
      return;
    // From here a repeat of the call finds the run, and can give it the secrets that a resume may lack.
    await this.ledger.add(ticket.call, stored.id);
    if (!ticket.flight)
      this.fly(ticket, (controls) => this.runtime.resume(stored.id, { ...controls, input: ticket.input }));
  }

  /** Like `resume`, for a run that stopped only because its process did. */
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
    if (ticket.id !== undefined) await this.track(this.runtime.cancel(ticket.id));
  }

  stored({ id }: Ticket): Promise<Outcome> {
    return storedCall(this.runtime.store, id as string);
  }

  /** A request has ended, so the same call may now join this run. */
  release(ticket: Ticket): void {
    ticket.exclusive = false;
    ticket.refusal = undefined;
  }

  /** A client has the run's ending, so the same call now means a new run. */
  async delivered(ticket: Ticket, needs: Needs): Promise<void> {
    await this.ledger.remove(ticket.call, ticket.id as string).catch(this.warn);
    // The reply advises a resume, which needs the secrets that only the ticket has.
    if (!needs.secrets) this.tickets.delete(ticket);
  }

  /** Pauses every run, now and from now on, and leaves their jobs running. */
  detach(): void {
    this.detacher.abort();
  }

  async idle(): Promise<void> {
    while (this.underWay.size > 0) await Promise.allSettled(this.underWay);
  }

  private known(id: string): Ticket | undefined {
    return [...this.tickets].find((ticket) => ticket.id === id);
  }

  private fly(ticket: Ticket, drive: (controls: RunControls) => ReturnType<Drive>): void {
    const detach = this.detacher.signal;
    const flight = new Flight(async (controls) => {
      let result = await drive({ ...controls, detach });
      // The engine pauses for a job that is merely slow. Nobody may be there to resume before its output expires.
      while (result.error?.code === "still_running" && !detach.aborted)
        result = await this.runtime.resume(result.id, { ...controls, detach, input: ticket.input });
      return result;
    });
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
    const landed = flight.ended.then(() => land(), land);
    // A run that is still being checked has spent nothing, and a server that is told to stop need not wait for it.
    const stopped = new Promise((resolve) => {
      const leaveUnstarted = (): void => resolve(ticket.id === undefined ? undefined : landed);
      detach.addEventListener("abort", leaveUnstarted);
      void landed.then(() => resolve(detach.removeEventListener("abort", leaveUnstarted)));
    });
    void this.track(stopped);
  }

  private track<T>(work: Promise<T>): Promise<T> {
    const tracked = work.finally(() => this.underWay.delete(tracked));
    this.underWay.add(tracked);
    return tracked;
  }

  private readonly warn = (error: unknown): void =>
    this.options.onNotice?.(`A repeated call may not find its run: ${messageOf(error)}`);
}
