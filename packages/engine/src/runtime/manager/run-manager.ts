import { setTimeout } from "node:timers/promises";
import { type ErrorInfo, errorInfo, messageOf, ReplicateAgentError } from "@replicate-agent/core";
import type { CallState } from "../../journal/call-history.js";
import { historyOf } from "../../journal/find-runs.js";
import { collectRun } from "../collect.js";
import type { Services } from "../executor.js";
import { releasingOnError } from "../open-run.js";
import { BatchExecution, type StartBatch } from "./batch-execution.js";
import type { ExecutionControls, StartRun } from "./execution.js";
import { Execution } from "./execution.js";

const POLL_MS = 50;

/** Holds the runs of one runtime that outlive a request. `start()`, the HTTP API and the MCP server all use it. */
export class RunManager {
  /** It is told when a run that nobody waits for ends in an error, as when the store cannot be written. */
  onError: (id: string, error: unknown) => void = (id, error) =>
    process.emitWarning(`Run ${id} has stopped: ${messageOf(error)}`);

  private readonly executions = new Set<Execution | BatchExecution>();
  /** The latest execution that `submit` has made to follow each run. */
  private readonly followers = new Map<string, Execution>();
  private readonly shuttingDown = new AbortController();

  constructor(readonly services: Services) {}

  /** Starts or resumes a run in the background. */
  execute(startRun: StartRun, own?: ExecutionControls): Execution {
    this.assertOpen();
    const execution = new Execution(startRun, own);
    execution.listeners.add(this.services.live.publish);
    return this.track(execution);
  }

  /** Runs a pass of a batch in the background. */
  executeBatch(startBatch: StartBatch): BatchExecution {
    this.assertOpen();
    return this.track(new BatchExecution(startBatch));
  }

  /** Saves the results of a stopped run's jobs in the background, until this process shuts down. */
  collect(id: string): Promise<void> {
    return collectRun(this.services, id, { detach: this.shuttingDown.signal });
  }

  /**
   * Like `execute`, for a caller that wants only the run's id. However many such callers join one run, only the latest
   * goes on following it, in case it has to take the run over.
   */
  async submit(startRun: StartRun): Promise<string> {
    const execution = this.execute(startRun);
    const id = await execution.started;
    if (execution.isFollower) {
      const earlier = this.followers.get(id);
      if (earlier?.isFollower) earlier.detach();
      this.followers.set(id, execution);
    }
    void this.attend(id, execution);
    return id;
  }

  /** Starts nothing new, and resolves when every execution has let go of its run without losing anything. */
  async shutDown(): Promise<void> {
    this.shuttingDown.abort();
    for (const execution of this.executions) this.stop(execution);
    while (this.executions.size > 0) {
      for (const execution of [...this.executions]) await this.detachIfSafe(execution);
      await setTimeout(POLL_MS);
    }
  }

  /** Has an execution start nothing new. Workers need nothing from this process, so their runs go on. */
  stop(execution: Execution | BatchExecution): void {
    if (this.services.executor.isRemote) execution.detach();
    else execution.drain();
  }

  /** Lets go of an execution's runs if all that they are doing is to wait for known jobs, to which a resume can reattach. */
  async detachIfSafe(execution: Execution | BatchExecution): Promise<void> {
    if (this.services.executor.isRemote) return;
    const runs =
      execution instanceof BatchExecution
        ? [...execution.activeSteps]
        : [[execution.id, execution.activeSteps] as const];
    for (const [id, activeSteps] of runs)
      if (id === undefined || !(await this.waitsOnlyForJobs(id, activeSteps))) return;
    execution.detach();
  }

  private async waitsOnlyForJobs(id: string, activeSteps: ReadonlySet<string>): Promise<boolean> {
    const calls = await this.openCalls(id);
    // If the journal cannot be read, the run could not record a result either.
    if (!calls) return true;
    const hasJob = (path: string): boolean =>
      calls.some(
        ({ intent: { step } }) => step === path || step.startsWith(`${path}/`) || step.startsWith(`${path}[`),
      );
    return calls.every(({ handle }) => handle) && [...activeSteps].every(hasJob);
  }

  private assertOpen(): void {
    if (this.shuttingDown.signal.aborted) {
      throw new ReplicateAgentError("This process is shutting down, so it starts nothing new.", {
        code: "shutting_down",
        retryable: true,
      });
    }
  }

  private track<Tracked extends Execution | BatchExecution>(execution: Tracked): Tracked {
    this.executions.add(execution);
    const forget = (): void => void this.executions.delete(execution);
    execution.result.then(forget, forget);
    return execution;
  }

  /** Waits for an execution that nobody else waits for, so that the reason for which it stops is not lost. */
  async attend(id: string, execution: Pick<Execution, "result">): Promise<void> {
    let reason: ErrorInfo | undefined;
    try {
      reason = (await execution.result).error;
    } catch (error) {
      this.onError(id, error);
      reason = errorInfo(error);
    }
    if (this.followers.get(id) === execution) this.followers.delete(id);
    if (reason && this.services.executor.isRemote) await this.recordRefusal(id, reason).catch(() => {});
  }

  /** Workers that give a run up write nothing, and nobody is waiting to hear why, so the reason is journalled here. */
  private async recordRefusal(id: string, error: ErrorInfo): Promise<void> {
    const { store } = this.services;
    const isUnexplained = async (): Promise<boolean> => !(await historyOf(store, id)).ending;
    if (error.code === "detached" || !(await isUnexplained())) return;
    const hold = await store.hold(id);
    const isRecorded = await releasingOnError(hold, isUnexplained);
    if (isRecorded) hold.append({ type: "run.finished", status: "paused", error, at: Date.now() });
    await hold.release(isRecorded ? "paused" : undefined);
  }

  /** Gives a run's calls in flight, or nothing if its journal cannot be read. */
  async openCalls(id: string): Promise<CallState[] | undefined> {
    const history = await historyOf(this.services.store, id).catch(() => undefined);
    return history && [...history.calls.open.values()];
  }
}
