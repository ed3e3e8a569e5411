import { setTimeout } from "node:timers/promises";
import { type ErrorInfo, runIsHeld } from "@replicate-agent/engine";
import type { ApprovalAnswered } from "@replicate-agent/engine/internal";
import {
  type Client,
  WorkflowExecutionAlreadyStartedError,
  WorkflowFailedError,
  type WorkflowHandle,
} from "@temporalio/client";
import type { SharedFolder } from "../folder/shared-folder.js";
import type { LogEntry, PassSignal, SubmittedPass } from "../log-entries.js";
import { type LogTail, MESSAGES, type RunEnd, type RunStart, WORKFLOWS, workflowId } from "../protocol.js";
import { ifFound, RETRY_TIMEOUT_MS, type Server } from "./server.js";

/** The timeout for requests that a person is waiting on. */
const INTERACTIVE_TIMEOUT_MS = 20_000;
const POLL_MS = 100;
/** Each poll is work for a worker, so the interval grows with the number of runs that are being followed. */
const POLL_MS_PER_FOLLOWER = 50;
const POLL_TIMEOUT_MS = 5000;

interface PassOpening {
  readonly secrets: readonly string[];
  readonly answer: ApprovalAnswered | undefined;
  readonly isCanceled: boolean;
}

/**
 * Starts, follows and signals passes. Each pass is a workflow whose id comes from the run's id. Temporal runs only
 * one workflow with a given id at a time, so a run never has two passes at once.
 */
export class PassClient {
  private followers = 0;

  constructor(
    private readonly server: Server,
    private readonly folder: SharedFolder,
  ) {}

  /** Hands a run to the workers. The caller must hold the run, and must have synced its journal. */
  async begin(run: string, pass: SubmittedPass, { secrets, answer, isCanceled }: PassOpening): Promise<void> {
    const folder = this.folder.run(run);
    const opening: LogEntry[] = [{ type: "pass.began", pass }];
    if (secrets.length > 0) opening.push({ type: "pass.secrets", texts: secrets });
    const from = await folder.length();
    const entries = await Promise.all(opening.map((entry) => folder.pack(entry)));
    if (!(await folder.write({ from, batches: [{ entries }] }))) throw runIsHeld(run);
    const start: RunStart = { run, start: from + 1, lanes: pass.lanes, isCanceled };
    const options = {
      workflowId: workflowId("run", run),
      taskQueue: this.server.taskQueue,
      args: [start],
      memo: { workflow: pass.workflow },
    };
    // The start is not retried here. The SDK retries it under one request id, whereas a new request could start a
    // finished pass again.
    const { workflow } = this.server.client;
    const started = answer
      ? workflow.signalWithStart(WORKFLOWS.run, { ...options, signal: MESSAGES.answer, signalArgs: [answer] })
      : workflow.start(WORKFLOWS.run, options);
    await started.catch((error) => {
      if (error instanceof WorkflowExecutionAlreadyStartedError) throw runIsHeld(run);
      const failure = this.server.failure(error);
      failure.message += ` Run ${run} may have started all the same, so resume it rather than start another.`;
      throw failure;
    });
  }

  /**
   * Calls `onEntries` with the log from the start of the run's latest pass, until the run's workflow ends or the
   * signal aborts. If the workers gave up on the run, it returns their reason.
   */
  async follow(
    run: string,
    onEntries: (entries: readonly LogEntry[]) => void,
    signal: AbortSignal,
  ): Promise<ErrorInfo | undefined> {
    const folder = this.folder.run(run);
    const over = new AbortController();
    const until = AbortSignal.any([signal, over.signal]);
    const ending = this.endOf(run, until).finally(() => over.abort());
    ending.catch(() => {});
    let chunksRead = 0;
    const read = async (tail: LogTail | undefined): Promise<void> => {
      const chunks = await folder.read(chunksRead, tail);
      const entries = chunks.flat();
      onEntries(
        chunksRead > 0 ? entries : entries.slice(entries.findLastIndex(({ type }) => type === "pass.began")),
      );
      chunksRead += chunks.length;
    };
    this.followers += 1;
    try {
      await read(undefined);
      while (!until.aborted) {
        await setTimeout(Math.max(POLL_MS, this.followers * POLL_MS_PER_FOLLOWER), null, {
          signal: until,
        }).catch(() => {});
        const tail = until.aborted
          ? undefined
          : await this.tail(run, chunksRead, POLL_TIMEOUT_MS, until).catch(() => undefined);
        if (tail) await read(tail);
        else if (!until.aborted)
          onEntries([{ type: "pass.event", event: { type: "notice", message: this.waitingNotice() } }]);
      }
      if (signal.aborted) return undefined;
      const { refusal } = await ending;
      await read(undefined);
      return refusal;
    } finally {
      this.followers -= 1;
      over.abort();
    }
  }

  /** Says whether the run's workflow is running now. */
  async isRunning(run: string): Promise<boolean> {
    const status = (await this.requestIfFound(run, (handle) => handle.describe()))?.status.name;
    return status === "RUNNING" || status === "CONTINUED_AS_NEW";
  }

  async ended(run: string): Promise<void> {
    await this.endOf(run);
  }

  /** Signals the running pass. Returns false if no pass is running. */
  async answer(run: string, answer: PassSignal): Promise<boolean> {
    const wasSent = await this.requestIfFound(run, (handle) =>
      handle.signal(MESSAGES.answer, answer).then(() => true),
    );
    return wasSent ?? false;
  }

  async cancel(run: string): Promise<void> {
    await this.requestIfFound(run, (handle) => handle.cancel());
  }

  /**
   * Queries the workflow for the latest chunks of the log. A worker must be running, because only a worker has the
   * workflow's state.
   */
  tail(
    run: string,
    chunksRead: number,
    timeoutMs: number = INTERACTIVE_TIMEOUT_MS,
    signal?: AbortSignal,
  ): Promise<LogTail | undefined> {
    return ifFound(
      this.server.request(
        (client) => handleOf(client, run).query<LogTail, [number]>(MESSAGES.tail, chunksRead),
        timeoutMs,
        signal,
      ),
    );
  }

  private async endOf(run: string, signal?: AbortSignal): Promise<Pick<RunEnd, "refusal">> {
    const { client } = this.server;
    for (;;) {
      try {
        const result = (): Promise<RunEnd> => handleOf(client, run).result();
        return await this.server.unlessAborted(signal, result);
      } catch (error) {
        if (error instanceof WorkflowFailedError)
          return workflowLost("The run's workflow was ended in Temporal.");
        signal?.throwIfAborted();
        // The wait for a result has no deadline, so a request with a deadline is used to find out whether the server
        // is gone for good.
        const described = this.server.request(
          (again) => handleOf(again, run).describe(),
          RETRY_TIMEOUT_MS,
          signal,
        );
        if (!(await ifFound(described))) return workflowLost("Temporal no longer has the run's workflow.");
      }
    }
  }

  private requestIfFound<T>(
    run: string,
    request: (handle: WorkflowHandle) => Promise<T>,
  ): Promise<T | undefined> {
    return ifFound(this.server.request((client) => request(handleOf(client, run)), INTERACTIVE_TIMEOUT_MS));
  }

  private waitingNotice(): string {
    return `Waiting for Temporal, or for a worker on the task queue "${this.server.taskQueue}". The run goes on when they are there.`;
  }
}

export function handleOf(client: Client, run: string): WorkflowHandle {
  return client.workflow.getHandle(workflowId("run", run));
}

function workflowLost(how: string): Pick<RunEnd, "refusal"> {
  const message = `${how} Its jobs may still be running. A resume reattaches and pays nothing again.`;
  return { refusal: { code: "workflow_lost", message, retryable: true } };
}
