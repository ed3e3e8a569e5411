import type { Clock } from "../server/clock.js";
import type { FileContent } from "../server/file-reply.js";
import type { Job } from "./job.js";
import type { FalModel } from "./model.js";

/** How the history lists requests. fal documents none of this, so a client should cope with every setting. */
export interface FalHistory {
  /** The moment of a request's life from which it is listed. Default `submission`. */
  from?: "submission" | "start" | "end";
  /** How much later than that it appears. Default 0. */
  delayMs?: number;
  /** Whether the account stores inputs and outputs. Default true. */
  payloads?: boolean;
}

/** An upload whose bytes have all arrived. */
export interface FalUploadRecord {
  /** What a client passes as a model's input. */
  url: string;
  name: string;
  contentType: string;
  size: number;
  sha256: string;
  /** How many parts it came in. */
  parts: number;
}

/** An upload that has been initiated. */
export interface UploadSlot {
  readonly name: string;
  readonly contentType: string;
  readonly isMultipart: boolean;
  readonly signature: string;
  readonly parts: Map<number, Buffer>;
}

/** The settings and state that the routes work on. */
export interface Service {
  readonly origin: string;
  /** The second origin, which takes the bytes of uploads and serves partners' files. */
  readonly storageOrigin: string;
  readonly key: string;
  readonly durationMs: number;
  readonly clock: Clock;
  readonly models: Map<string, { readonly model: FalModel; readonly updatedAt: number }>;
  /** By id, oldest first. */
  readonly jobs: Map<string, Job>;
  readonly jobRecords: Job["record"][];
  /** By the path of their URL. */
  readonly files: Map<string, { readonly name: string; readonly content: FileContent }>;
  readonly slots: Map<string, UploadSlot>;
  readonly uploads: FalUploadRecord[];
  history: FalHistory;
  hasCredit: boolean;
}
