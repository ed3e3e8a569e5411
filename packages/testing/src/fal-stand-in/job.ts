import { randomUUID } from "node:crypto";
import type { Clock } from "../server/clock.js";
import type { FalModel } from "./model.js";

/** A queued request as a test sees it. It is updated in place. Times are in milliseconds, by the server's clock. */
export interface FalJobRecord {
  id: string;
  model: string;
  input: Record<string, unknown>;
  status: "queued" | "running" | "succeeded" | "failed" | "canceled";
  /** The status and the body of its result, once it has ended. */
  statusCode?: number;
  output?: unknown;
  units?: number;
  createdAt: number;
  startedAt?: number;
  completedAt?: number;
}

export class Job {
  readonly record: FalJobRecord;
  /** The result's own headers. */
  headers: Record<string, string> = {};
  /** The queue no longer has its result. */
  expired = false;
  readonly interruption: AbortController = new AbortController();
  readonly #clock: Clock;

  constructor(
    readonly model: FalModel,
    input: Record<string, unknown>,
    clock: Clock,
  ) {
    this.#clock = clock;
    this.record = { id: randomUUID(), model: model.name, input, status: "queued", createdAt: clock.now() };
  }

  get finished(): boolean {
    return this.record.completedAt !== undefined;
  }

  start(): void {
    Object.assign(this.record, { status: "running", startedAt: this.#clock.now() });
  }

  /** The first call decides the result, and nothing changes it afterwards. */
  finish(statusCode: number, output: unknown, headers: Record<string, string> = {}): void {
    if (this.finished) return;
    const status = statusCode === 200 ? "succeeded" : statusCode === 499 ? "canceled" : "failed";
    Object.assign(this.record, { status, statusCode, output, completedAt: this.#clock.now() });
    this.headers = headers;
  }

  cancel(): void {
    this.finish(499, { detail: "The request was cancelled." });
    this.interruption.abort();
  }
}
