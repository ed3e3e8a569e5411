import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";
import { InputError, ReplicateAgentError } from "@replicate-agent/engine";
import type { Offer } from "../listing/offers.js";
import { inputFrom } from "../listing/portable-schema.js";
import type { RunTool } from "../listing/run-tools.js";
import type { Service } from "../protocol.js";
import { refusal, replyFor } from "../replies/reply.js";
import { within } from "../within.js";
import { answerInRequest, askInResult, askNow, canAsk } from "./elicitation.js";
import type { Flight } from "./flight.js";
import { needsOf } from "./needs.js";
import { isUnfinished, type Outcome } from "./outcome.js";
import { goneSignal, type Peer } from "./peer.js";
import { type Progress, reportProgress } from "./progress.js";
import type { Runs, Ticket } from "./runs.js";

/** How often to look at a run that this process is not driving. */
const POLL_MS = 250;

/** With these refusals, another process has taken the run or answered its question first. */
const OVERTAKEN = ["run_held", "question_closed"];

const ENDINGS: readonly Outcome["status"][] = ["succeeded", "failed", "canceled"];

/** One `tools/call`: it finds or begins a run, follows it for a while, and replies. */
export class Exchange {
  private readonly runs: Runs;
  private readonly gone: AbortSignal;
  private readonly progress: Progress;

  constructor(
    private readonly service: Service,
    private readonly peer: Peer,
  ) {
    this.runs = service.runs;
    this.gone = goneSignal(peer);
    this.progress = reportProgress(peer);
  }

  async reply(
    called: Offer | RunTool,
    given: Record<string, unknown>,
  ): Promise<CallToolResult | InputRequiredResult> {
    const answered = answerInRequest(this.peer);
    let ticket: Ticket | undefined;
    try {
      ticket = answered?.ticket ?? (await this.ticketFor(called, given));
      ticket.followers.add(this.gone);
      if (answered?.answer) await this.runs.answer(ticket, answered.question, answered.answer);
      else if (called === "runs_cancel") await this.runs.cancel(ticket);
      else if (called === "runs_resume") await this.runs.resume(ticket);
      else if (called === "runs_wait") await this.runs.recover(ticket);
      const dismissed = answered !== undefined && !answered.answer;
      return await this.conclude(ticket, called === "runs_cancel", !dismissed && canAsk(this.peer));
    } catch (error) {
      return refusal(error, ticket?.id, called === "runs_cancel" ? called : "runs_resume");
    } finally {
      this.progress.stop();
      if (ticket) this.runs.release(ticket, this.gone);
    }
  }

  private ticketFor(called: Offer | RunTool, given: Record<string, unknown>): Promise<Ticket> {
    if (typeof called !== "string")
      return this.runs.open(called, inputFrom(given, called.inputSchema), this.gone);
    const { id, ...others } = given;
    if (typeof id === "string" && Object.keys(others).length === 0) return this.runs.find(id);
    throw new InputError(`${called} takes one argument: "id", the id of a run.`, { code: "type_mismatch" });
  }

  private async conclude(
    ticket: Ticket,
    canceling: boolean,
    mayAsk: boolean,
  ): Promise<CallToolResult | InputRequiredResult> {
    let outcome = await this.follow(ticket);
    while (mayAsk && !this.gone.aborted && outcome.status === "paused" && outcome.approvals?.[0]) {
      const [question] = outcome.approvals;
      if (this.peer.era === "modern") return askInResult(ticket, question);
      const answer = await askNow(this.peer, question, this.gone);
      if (!answer) break;
      await this.runs.answer(ticket, question, answer);
      outcome = await this.follow(ticket);
    }
    const needs = await needsOf(this.service.store, outcome);
    const reply = await replyFor(outcome, needs, this.service.commandFor);
    if (ENDINGS.includes(outcome.status) && !this.gone.aborted) await this.runs.delivered(ticket, needs);
    return canceling && outcome.status === "canceled" ? { ...reply, isError: false } : reply;
  }

  /**
   * Where the run stands once it has stopped or the wait is over. A run that drains, or that another process lets go
   * of, is carried on. It throws if the client goes first.
   */
  private async follow(ticket: Ticket): Promise<Outcome> {
    const deadline = Date.now() + this.service.wait * 1000;
    for (;;) {
      const outcome = await this.outcomeOf(ticket, deadline);
      if (!isUnfinished(outcome) || Date.now() >= deadline || this.runs.isClosing) return outcome;
      await setTimeout(POLL_MS, undefined, { signal: this.gone });
      await this.runs.recover(ticket);
    }
  }

  private async outcomeOf(ticket: Ticket, deadline: number): Promise<Outcome> {
    try {
      if (ticket.flight) return await this.followFlight(ticket.flight, deadline);
      if (ticket.refusal) throw ticket.refusal;
    } catch (error) {
      const wasOvertaken = ReplicateAgentError.isInstance(error) && OVERTAKEN.includes(error.code);
      if (!wasOvertaken || ticket.id === undefined) throw error;
    }
    return this.runs.stored(ticket);
  }

  private async followFlight(flight: Flight, deadline: number): Promise<Outcome> {
    const left = this.gone.aborted ? Promise.resolve() : once(this.gone, "abort");
    const ended = Promise.race([flight.ended, left.then(() => Promise.reject(this.gone.reason))]);
    flight.listeners.add(this.progress.onEvent);
    try {
      // Until the check has passed there is no id to give, however long that takes.
      const id = await Promise.race([flight.started, ended.then(({ id }) => id)]);
      return (await within(deadline - Date.now(), ended)) ?? { id, status: "running" };
    } finally {
      flight.listeners.delete(this.progress.onEvent);
    }
  }
}
