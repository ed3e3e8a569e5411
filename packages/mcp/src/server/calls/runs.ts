import { setTimeout } from "node:timers/promises";
import {
  type Answer,
  type ApprovalRequest,
  hashOf,
  InputError,
  messageOf,
  type RedoForecast,
  type Runtime,
} from "@replicate-agent/engine";
import {
  type Execution,
  managerOf,
  type RunManager,
  type StartRun,
  UnansweredRedos,
} from "@replicate-agent/engine/internal";
import type { ServedTool } from "../listing/served-tools.js";
import type { ServeOptions } from "../options.js";
import { describeForecast } from "../replies/takes.js";
import { type Outcome, storedCall, wasInterrupted } from "./outcome.js";
import type { RedoRequest } from "./redo-requests.js";
import type { ResumeRequirements } from "./resume-requirements.js";
import { UndeliveredRuns } from "./undelivered-runs.js";

/** Over HTTP, a client's repeat of a call can arrive just before its cancellation of the first. */
const CANCEL_GRACE_MS = 250;

/** What the server keeps in memory about a tool call and the run that answers it. */
export interface TrackedRun {
  /** The hash of the tool and its arguments. */
  readonly call: string;
  /** Unknown until a new run has passed its check. */
  id?: string;
  /** Set while this process is executing the run. */
  execution?: Execution | undefined;
  /** Why the last execution failed to start. The error is kept for the request that asked for the execution. */
  startError?: unknown;
  /** Settles when the latest redo has started or has been refused. */
  redoStarting?: Promise<void>;
  /** Kept for a resume, since the store has only the hashes of secrets. */
  input?: unknown;
  /**
   * The signal of the request that started the run. While that request is waiting, an identical call is taken to ask
   * for a second result, and gets a run of its own.
   */
  firstRequest?: AbortSignal | undefined;
  /** The signals of the requests that are waiting for the run. Each aborts when its client cancels or disconnects. */
  readonly waitingRequests: Set<AbortSignal>;
}

/** Matches the server's calls with the runs that answer them. The engine's run manager holds those runs. */
export class Runs {
  readonly manager: RunManager;
  private readonly runtime: Runtime;
  private readonly undelivered: UndeliveredRuns;
  private readonly redos: UnansweredRedos;
  /** The runs whose final result is undelivered, and the failed runs whose secrets are kept for a resume. */
  private readonly trackedRuns = new Set<TrackedRun>();
  private readonly cancellations = new Set<Promise<void>>();
  isClosing = false;

  constructor(private readonly options: ServeOptions) {
    this.runtime = options.runtime;
    this.manager = managerOf(options.runtime);
    this.undelivered = new UndeliveredRuns(options.runtime.store);
    this.redos = new UnansweredRedos(options.runtime.store, "mcp");
  }

  /** Whether a `runs_cancel` is under way. */
  get isCanceling(): boolean {
    return this.cancellations.size > 0;
  }

  list(): TrackedRun[] {
    return [...this.trackedRuns];
  }

  /** Starts a run, unless an earlier identical call has a run whose final result was never delivered. */
  async open(served: ServedTool, input: unknown, requestSignal: AbortSignal): Promise<TrackedRun> {
    const call = hashOf([served.kind, served.name, input, this.runtime.offline]);
    const firstRequests = new Map(
      this.list().flatMap((tracked) => (tracked.call === call ? [[tracked, tracked.firstRequest]] : [])),
    );
    const isAwaited = (tracked: TrackedRun | undefined): boolean =>
      tracked !== undefined && (firstRequests.get(tracked) ?? tracked.firstRequest)?.aborted === false;
    if ([...firstRequests.keys()].some(isAwaited)) await setTimeout(CANCEL_GRACE_MS);
    const id = await this.undelivered.find(call, (candidate) => !isAwaited(this.trackedById(candidate)));
    const earlier =
      id === undefined
        ? this.list().find((tracked) => tracked.call === call && tracked.execution && !isAwaited(tracked))
        : await this.find(id);
    if (earlier) {
      earlier.input = input;
      await this.resume(earlier);
      return earlier;
    }
    const { allowDirs = [], timeout, cache, context } = this.options;
    const settings = { allowDirs, timeout, cache, context: { ...context, mcpCall: call } };
    const tracked: TrackedRun = { call, input, firstRequest: requestSignal, waitingRequests: new Set() };
    this.startExecution(tracked, (controls) => served.run(input, { ...settings, ...controls }));
    return tracked;
  }

  async find(id: string): Promise<TrackedRun> {
    const call = this.trackedById(id)?.call ?? (await storedCall(this.runtime.store, id)).call;
    const tracked = this.trackedById(id) ?? { call, id, waitingRequests: new Set<AbortSignal>() };
    this.trackedRuns.add(tracked);
    return tracked;
  }

  /** Resumes a run that stopped without succeeding, unless the run is already being executed. */
  async resume(tracked: TrackedRun, shouldResume: (outcome: Outcome) => boolean = () => true): Promise<void> {
    if (tracked.execution || this.isClosing) return;
    const stored = await this.stored(tracked);
    if (
      tracked.execution ||
      stored.status === "succeeded" ||
      stored.status === "running" ||
      !shouldResume(stored)
    )
      return;
    // Once the run is listed, a repeat of the call finds it and can supply the secrets that this resume may lack.
    await this.undelivered.add(tracked.call, stored.id);
    if (!tracked.execution)
      this.startExecution(tracked, (controls) =>
        this.runtime.resume(stored.id, { ...controls, input: tracked.input }),
      );
  }

  /** Like `resume`, for a run that stopped only because its process did, or its request was canceled. */
  recover(tracked: TrackedRun): Promise<void> {
    return this.resume(tracked, wasInterrupted);
  }

  /** Records a person's answer and resumes the run, provided that the question they were shown is still open. */
  async answer(tracked: TrackedRun, shown: ApprovalRequest, { approved, pick, note }: Answer): Promise<void> {
    const { id, status, approvals = [] } = await this.stored(tracked);
    const { question } = shown;
    if (tracked.execution || status !== "paused" || !approvals.some((open) => open.question === question))
      return;
    const options = { question, input: tracked.input };
    this.startExecution(tracked, (controls) =>
      approved
        ? this.runtime.approve(id, { ...controls, ...options, pick })
        : this.runtime.reject(id, { ...controls, ...options, note }),
    );
  }

  forecast({ input }: TrackedRun, { id, step, note, set }: RedoRequest): Promise<RedoForecast> {
    return this.runtime.redo(id, { step, note, set, input, dryRun: true });
  }

  /** Starts a redo, and throws if it is refused. A retry of a request that got no answer only carries the run on. */
  redo(tracked: TrackedRun, request: RedoRequest): Promise<void> {
    const { id, step, note, set } = request;
    const start = async (): Promise<void> => {
      if (await this.redos.has(request)) return this.recover(tracked);
      if (tracked.execution || this.isClosing)
        throw new InputError(`Run ${id} is still going, so nothing was redone. Wait for it with runs_wait.`, {
          code: "run_held",
        });
      const { started } = this.startExecution(tracked, (controls) => {
        const onForecast = (forecast: RedoForecast): void =>
          controls.onEvent?.({ type: "notice", run: id, message: describeForecast(forecast) });
        return this.runtime.redo(id, { ...controls, step, note, set, onForecast, input: tracked.input });
      });
      await started;
      await this.redos.add(request).catch(this.warn);
    };
    // A retry may arrive while the first request is still being checked.
    tracked.redoStarting = tracked.redoStarting?.then(start, start) ?? start();
    return tracked.redoStarting;
  }

  /** Notes that a client has been told why the run stopped. The same redo now asks for another take. */
  markAnswered({ id }: TrackedRun): Promise<void> {
    return this.redos.clear(id as string).catch(this.warn);
  }

  async cancel(tracked: TrackedRun): Promise<void> {
    const { execution } = tracked;
    execution?.cancel();
    await execution?.result.catch(() => {});
    if (tracked.id === undefined) return;
    const cancellation = this.runtime.cancel(tracked.id);
    this.cancellations.add(cancellation);
    await cancellation.finally(() => this.cancellations.delete(cancellation));
  }

  stored({ id }: TrackedRun): Promise<Outcome> {
    return storedCall(this.runtime.store, id as string);
  }

  /**
   * Notes that a request has ended, so that an identical call may now join the run. If the request was canceled and no
   * other request is waiting, the run is drained.
   */
  release(tracked: TrackedRun, requestSignal: AbortSignal): void {
    tracked.waitingRequests.delete(requestSignal);
    if (tracked.firstRequest === requestSignal) tracked.firstRequest = undefined;
    tracked.startError = undefined;
    if (requestSignal.aborted && tracked.waitingRequests.size === 0 && !this.isClosing)
      tracked.execution?.drain();
  }

  /** Notes that a client has received the run's final result. An identical call now starts a new run, unless this one `mayBeRetried`. */
  async markDelivered(
    tracked: TrackedRun,
    requirements: ResumeRequirements,
    mayBeRetried: boolean,
  ): Promise<void> {
    if (!mayBeRetried) await this.undelivered.remove(tracked.call, tracked.id as string).catch(this.warn);
    // The reply advises a resume, and a resume needs the secrets that only `tracked.input` still has.
    if (!requirements.secrets) this.trackedRuns.delete(tracked);
  }

  /** Has every current and future execution start nothing new, and resumes no more runs. */
  close(): void {
    this.isClosing = true;
    for (const { execution } of this.trackedRuns) if (execution) this.manager.stop(execution);
  }

  private trackedById(id: string): TrackedRun | undefined {
    return this.list().find((tracked) => tracked.id === id);
  }

  private startExecution(tracked: TrackedRun, startRun: StartRun): Execution {
    const execution = this.manager.execute(startRun);
    if (this.isClosing) this.manager.stop(execution);
    tracked.execution = execution;
    tracked.startError = undefined;
    this.trackedRuns.add(tracked);
    const onStarted = (id: string): Promise<void> => {
      tracked.id = id;
      return this.undelivered.add(tracked.call, id).catch(this.warn);
    };
    execution.started.then(onStarted, () => {});
    const onEnded = (startError?: unknown): void => {
      tracked.startError = startError;
      tracked.execution = undefined;
      if (tracked.id === undefined) this.trackedRuns.delete(tracked);
    };
    execution.result.then(() => onEnded(), onEnded);
    return execution;
  }

  private readonly warn = (error: unknown): void =>
    this.options.onNotice?.(`A repeated call may not find its run: ${messageOf(error)}`);
}
