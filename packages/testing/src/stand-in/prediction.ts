import type { Clock } from "../server/clock.js";
import type { FileContent } from "../server/file-reply.js";
import type { ModelInput, StandInModel } from "./model.js";

export type PredictionStatus = "starting" | "processing" | "succeeded" | "failed" | "canceled" | "aborted";

/**
 * A prediction as a test sees it. The record is updated in place, and keeps its data when the prediction expires. Times
 * are in milliseconds, by the server's clock.
 */
export interface PredictionRecord {
  id: string;
  model: string;
  /** The version that ran, also where the API says `hidden`. */
  version: string;
  deployment?: string;
  input: ModelInput;
  status: PredictionStatus;
  output: unknown;
  error?: string;
  createdAt: number;
  startedAt?: number;
  completedAt?: number;
}

export interface PredictionRequest {
  model: StandInModel;
  version: string;
  /** Set when an official model was called by name. */
  hidesVersion: boolean;
  deployment?: string;
  input: ModelInput;
}

type FinalState =
  | { status: "succeeded"; output: unknown }
  | { status: "failed"; error: string }
  | { status: "canceled" | "aborted" };

/** The state of one prediction. The first call of `finish` decides the outcome, and nothing changes it afterwards. */
export class Prediction {
  readonly record: PredictionRecord;
  readonly request: PredictionRequest;
  readonly files: { name: string; content: FileContent }[] = [];
  readonly metrics: Record<string, unknown> = {};
  /** The data of the stream's `output` events so far. */
  readonly chunks: string[] = [];
  /** How many chunks there will be; 0 until the model has returned. */
  expectedChunks = 0;
  dataRemoved = false;

  readonly #clock: Clock;
  readonly #interruption = new AbortController();
  readonly #watchers: (() => void)[] = [];

  constructor(id: string, request: PredictionRequest, clock: Clock) {
    const { model, version, deployment, input } = request;
    this.request = request;
    this.#clock = clock;
    this.record = {
      id,
      model: model.name,
      version,
      ...(deployment && { deployment }),
      input,
      status: "starting",
      output: null,
      createdAt: clock.now(),
    };
  }

  get finished(): boolean {
    return this.record.completedAt !== undefined;
  }

  get signal(): AbortSignal {
    return this.#interruption.signal;
  }

  start(): void {
    this.record.status = "processing";
    this.record.startedAt = this.#clock.now();
  }

  /** Adds a piece to the stream and to the partial output. */
  emit(chunk: string): void {
    if (this.finished) return;
    this.chunks.push(chunk);
    this.record.output = this.chunks;
    this.#notify();
  }

  finish(ending: FinalState): void {
    if (this.finished) return;
    Object.assign(this.record, { output: null, completedAt: this.#clock.now() }, ending);
    // To Replicate, `aborted` means that the prediction never began to run.
    if (ending.status === "aborted") delete this.record.startedAt;
    if (ending.status === "aborted" || ending.status === "canceled") this.interrupt();
    this.#notify();
  }

  /** Tells the model to stop working. */
  interrupt(): void {
    this.#interruption.abort();
  }

  /** Resolves at the next chunk or at the ending. */
  changed(): Promise<void> {
    return new Promise((resolve) => this.#watchers.push(resolve));
  }

  async ended(): Promise<void> {
    while (!this.finished) await this.changed();
  }

  #notify(): void {
    for (const watcher of this.#watchers.splice(0)) watcher();
  }
}
