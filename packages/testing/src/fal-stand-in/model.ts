import type { FileContent } from "../server/file-reply.js";

/** A file as fal describes it in an output. */
export interface FalFile {
  url: string;
  content_type: string;
  file_name: string;
  file_size: number;
}

export interface FalModelContext {
  /** The request's id. */
  id: string;
  /** How many jobs this model had before this one. */
  index: number;
  /** Aborted when the job is canceled or the server closes. */
  signal: AbortSignal;
  /** Hosts a file, or inlines it if the input has `sync_mode`. The name decides the media type. */
  file(name: string, content: FileContent): FalFile;
  /** Hosts a file on another origin, as some of fal's partners do. */
  partnerFile(name: string, content: FileContent): FalFile;
  /** Sets the `X-Fal-Billable-Units` of the result, whether the job then succeeds or fails. */
  bill(units: number): void;
}

export interface FalModel {
  /** The endpoint's id, such as `acme/painter/fast`. */
  name: string;
  description?: string;
  /** Such as `text-to-image`. */
  category?: string;
  /** The JSON Schemas from which the endpoint's OpenAPI document is made. */
  input?: object;
  output?: object;
  /** The whole document, in place of `input` and `output`. It is served as it is. */
  openapi?: object;
  /** Without one, the pricing API does not list the model. */
  price?: { unitPrice: number; unit: string; currency?: string };
  /** How long its jobs stay in the queue. */
  queueMs?: number;
  /** Replaces the server's `durationMs` for this model. */
  durationMs?: number;
  /** A job that is running goes on after a request to cancel it. */
  ignoresCancel?: boolean;
  /** Returns the output. Throwing fails the job, with 500 unless the error is a `FalFailure`. */
  run(input: Record<string, unknown>, context: FalModelContext): unknown;
}

/** A model throws this to end its job with a certain result. */
export class FalFailure extends Error {
  constructor(
    readonly status: number,
    readonly body: unknown,
    readonly headers: Record<string, string> = {},
  ) {
    super(`Invalid status code: ${status}`);
  }

  /** The refusal of a prompt by a content filter. */
  static contentPolicy(): FalFailure {
    const item = {
      loc: ["body", "prompt"],
      msg: "A content checker flagged the prompt.",
      type: "content_policy_violation",
    };
    return new FalFailure(422, { detail: [item] });
  }
}
