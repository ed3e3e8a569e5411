import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";
import { InputError, ReplicateAgentError } from "@replicate-agent/engine";
import type { Execution } from "@replicate-agent/engine/internal";
import { inputFrom } from "../listing/portable-schema.js";
import type { RunTool } from "../listing/run-tools.js";
import type { ServedTool } from "../listing/served-tools.js";
import type { Service } from "../protocol.js";
import { redoRefusal, refusal, replyFor } from "../replies/reply.js";
import { forecastReply } from "../replies/takes.js";
import { within } from "../within.js";
import { type ClientRequest, requestSignalOf } from "./client-request.js";
import { answerInRequest, askInResult, askNow, canAsk } from "./elicitation.js";
import { isUnfinished, type Outcome, outcomeOfExecution } from "./outcome.js";
import { type Progress, reportProgress } from "./progress.js";
import { redoRequestFrom } from "./redo-requests.js";
import { resumeRequirementsOf } from "./resume-requirements.js";
import type { Runs, TrackedRun } from "./runs.js";

/** How often to look at a run that this process is not executing. */
const POLL_MS = 250;

/** These error codes mean that another process took the run or answered its question first. */
const CONFLICT_CODES = ["run_held", "question_closed"];

const FINAL_STATUSES: readonly Outcome["status"][] = ["succeeded", "failed", "canceled"];

/** Handles one `tools/call` request: finds or starts a run, waits for the run for a limited time, and replies. */
export class ToolCallHandler {
  private readonly runs: Runs;
  private readonly requestSignal: AbortSignal;
  private readonly progress: Progress;

  constructor(
    private readonly service: Service,
    private readonly request: ClientRequest,
  ) {
    this.runs = service.runs;
    this.requestSignal = requestSignalOf(request);
    this.progress = reportProgress(request);
  }

  async reply(
    called: ServedTool | RunTool,
    given: Record<string, unknown>,
  ): Promise<CallToolResult | InputRequiredResult> {
    const answered = answerInRequest(this.request);
    let tracked: TrackedRun | undefined;
    let isStartingRedo = called === "runs_redo" && !answered;
    try {
      const redo = isStartingRedo ? redoRequestFrom(given) : undefined;
      tracked =
        answered?.tracked ?? (await (redo ? this.runs.find(redo.id) : this.trackedRunFor(called, given)));
      if (redo?.dryRun) return forecastReply(await this.runs.forecast(tracked, redo));
      tracked.waitingRequests.add(this.requestSignal);
      if (answered?.answer) await this.runs.answer(tracked, answered.question, answered.answer);
      else if (redo) await this.runs.redo(tracked, redo);
      else if (called === "runs_cancel") await this.runs.cancel(tracked);
      else if (called === "runs_resume") await this.runs.resume(tracked);
      else if (called === "runs_wait") await this.runs.recover(tracked);
      isStartingRedo = false;
      const dismissed = answered !== undefined && !answered.answer;
      return await this.conclude(tracked, called === "runs_cancel", !dismissed && canAsk(this.request));
    } catch (error) {
      if (isStartingRedo) return redoRefusal(error);
      return refusal(error, tracked?.id, called === "runs_cancel" ? called : "runs_resume");
    } finally {
      this.progress.stop();
      if (tracked) this.runs.release(tracked, this.requestSignal);
    }
  }

  private trackedRunFor(called: ServedTool | RunTool, given: Record<string, unknown>): Promise<TrackedRun> {
    if (typeof called !== "string")
      return this.runs.open(called, inputFrom(given, called.inputSchema), this.requestSignal);
    const { id, ...others } = given;
    if (typeof id === "string" && Object.keys(others).length === 0) return this.runs.find(id);
    throw new InputError(`${called} takes one argument: "id", the id of a run.`, { code: "type_mismatch" });
  }

  private async conclude(
    tracked: TrackedRun,
    canceling: boolean,
    mayAsk: boolean,
  ): Promise<CallToolResult | InputRequiredResult> {
    let outcome = await this.follow(tracked);
    while (mayAsk && !this.requestSignal.aborted && outcome.status === "paused" && outcome.approvals?.[0]) {
      const [question] = outcome.approvals;
      if (this.request.era === "modern") return askInResult(tracked, question);
      const answer = await askNow(this.request, question, this.requestSignal);
      if (!answer) break;
      await this.runs.answer(tracked, question, answer);
      outcome = await this.follow(tracked);
    }
    const requirements = await resumeRequirementsOf(this.service.store, outcome);
    const reply = await replyFor(outcome, requirements, this.service.commandFor);
    // A client that repeats a failed call wants it to succeed, so the run stays that call's until it is given up.
    const mayBeRetried =
      outcome.status === "failed" && outcome.error?.code !== "rejected_by_person" && !canceling;
    if (!isUnfinished(outcome) && !this.requestSignal.aborted) await this.runs.markAnswered(tracked);
    if (FINAL_STATUSES.includes(outcome.status) && !this.requestSignal.aborted)
      await this.runs.markDelivered(tracked, requirements, mayBeRetried);
    return canceling && outcome.status === "canceled" ? { ...reply, isError: false } : reply;
  }

  /**
   * Waits until the run stops or the wait is over, and returns the run's outcome. Meanwhile the run is resumed if it
   * was drained or another process released it. Throws if the client cancels or disconnects first.
   */
  private async follow(tracked: TrackedRun): Promise<Outcome> {
    const deadline = Date.now() + this.service.wait * 1000;
    for (;;) {
      const outcome = await this.outcomeOf(tracked, deadline);
      if (!isUnfinished(outcome) || Date.now() >= deadline || this.runs.isClosing) return outcome;
      await setTimeout(POLL_MS, undefined, { signal: this.requestSignal });
      await this.runs.recover(tracked);
    }
  }

  private async outcomeOf(tracked: TrackedRun, deadline: number): Promise<Outcome> {
    try {
      if (tracked.execution) return await this.followExecution(tracked.execution, deadline);
      if (tracked.startError) throw tracked.startError;
    } catch (error) {
      const isConflict = ReplicateAgentError.isInstance(error) && CONFLICT_CODES.includes(error.code);
      if (!isConflict || tracked.id === undefined) throw error;
    }
    return this.runs.stored(tracked);
  }

  private async followExecution(execution: Execution, deadline: number): Promise<Outcome> {
    const aborted = this.requestSignal.aborted ? Promise.resolve() : once(this.requestSignal, "abort");
    const ended = Promise.race([
      outcomeOfExecution(execution),
      aborted.then(() => Promise.reject(this.requestSignal.reason)),
    ]);
    execution.listeners.add(this.progress.onEvent);
    try {
      // Until the check has passed there is no id to give, however long that takes.
      const id = await Promise.race([execution.started, ended.then(({ id }) => id)]);
      return (await within(deadline - Date.now(), ended)) ?? { id, status: "running" };
    } finally {
      execution.listeners.delete(this.progress.onEvent);
    }
  }
}
