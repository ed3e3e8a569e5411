import { setTimeout } from "node:timers/promises";
import { type ErrorInfo, errorInfo, messageOf, ReplicateAgentError } from "@replicate-agent/core";
import type { CallState } from "../../journal/call-history.js";
import { historyOf } from "../../journal/find-runs.js";
import type { Services } from "../executor.js";
import { releasingOnError } from "../open-run.js";
import type { ExecutionControls, StartRun } from "./execution.js";
import { Execution } from "./execution.js";

const POLL_MS = 50;

/** Holds the runs of one runtime that outlive a request. `start()`, the HTTP API and the MCP server all use it. */
export class RunManager {
  /** It is told when a run that nobody waits for ends in an error, as when the store cannot be written. */
  onError: (id: string, error: unknown) => void = (id, error) =>
    process.emitWarning(`Run ${id} has stopped: ${messageOf(error)}`);

  private readonly executions = new Set<Execution>();
  /** The latest execution that `submit` has made to follow each run. */
  private readonly followers = new Map<string, Execution>();
  private isShuttingDown = false;

  constructor(readonly services: Services) {}

  /** Starts or resumes a run in the background. */
  execute(startRun: StartRun, own?: ExecutionControls): Execution {
    if (this.isShuttingDown) {
      throw new ReplicateAgentError("This process is shutting down, so it starts nothing new.", {
        code: "shutting_down",
        retryable: true,
      });
    }
    const execution = new Execution(startRun, own);
    execution.listeners.add(this.services.live.publish);
    this.executions.add(execution);
    const forget = (): void => void this.executions.delete(execution);
    execution.result.then(forget, forget);
    return execution;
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
    this.isShuttingDown = true;
    for (const execution of this.executions) this.stop(execution);
    while (this.executions.size > 0) {
      for (const execution of [...this.executions]) await this.detachIfSafe(execution);
      await setTimeout(POLL_MS);
    }
  }

  /** Has an execution start nothing new. Workers need nothing from this process, so their runs go on. */
  stop(execution: Execution): void {
    if (this.services.executor.isRemote) execution.detach();
    else execution.drain();
  }

  /** Lets go of a run if all that it is doing is to wait for known jobs, to which a resume can reattach. */
  async detachIfSafe(execution: Execution): Promise<void> {
    if (execution.id === undefined || this.services.executor.isRemote) return;
    const calls = await this.openCalls(execution.id);
    const hasJob = (path: string): boolean =>
      calls?.some(
        ({ intent: { step } }) => step === path || step.startsWith(`${path}/`) || step.startsWith(`${path}[`),
      ) ?? true;
    // If the journal cannot be read, the run could not record a result either.
    if ((calls ?? []).every(({ handle }) => handle) && [...execution.activeSteps].every(hasJob))
      execution.detach();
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
