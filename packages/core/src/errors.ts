import { withoutCredentials } from "./credentials.js";

const BRAND: unique symbol = Symbol.for("replicate-agent.error");

/** What a journal, an event or a result keeps of an error. */
export interface ErrorInfo {
  readonly code: string;
  readonly message: string;
  /** Whether the same request could succeed if it were made again. */
  readonly retryable: boolean;
  /** The model refused this input or its own output. A refusal does not mean that the model is unhealthy. */
  readonly declined?: boolean;
  /** The path of the step in which the error arose, such as `scenes[2]/picture`. */
  readonly step?: string;
}

export interface ErrorDetails {
  readonly code: string;
  readonly retryable?: boolean;
  readonly cause?: unknown;
}

/** The base of every error thrown on purpose. Branch on `code`, never on the message. */
export class ReplicateAgentError extends Error {
  override readonly name: string = "ReplicateAgentError";
  readonly code: string;
  readonly retryable: boolean;

  constructor(message: string, { code, retryable = false, cause }: ErrorDetails) {
    super(withoutCredentials(message), cause === undefined ? undefined : { cause });
    this.code = code;
    this.retryable = retryable;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Like `instanceof`, but also true of errors from another copy of this package. */
  static isInstance(error: unknown): error is ReplicateAgentError {
    return error instanceof Error && BRAND in error;
  }
}

/** An agent, workflow or setting is wrong. */
export class DefinitionError extends ReplicateAgentError {
  override readonly name: string = "DefinitionError";
}

/** The input of a run or of a call is wrong. */
export class InputError extends ReplicateAgentError {
  override readonly name: string = "InputError";
}

export class DuplicateAgentError extends DefinitionError {
  override readonly name: string = "DuplicateAgentError";

  constructor(agentName: string) {
    super(`An agent named "${agentName}" is already registered.`, { code: "duplicate_agent" });
  }
}

/** The codes of a `ProviderError` that the engine acts on. Any other code is a failed attempt. */
export type ProviderErrorCode =
  /** The token is missing or was refused. */
  | "unauthenticated"
  /** `describe` does not know the model. */
  | "unknown_model"
  /** Nothing was started, and the engine asks again after `retryAfterMs`. */
  | "rate_limited"
  /** Nothing was started, and the run pauses. */
  | "insufficient_credit"
  /** The request never left this machine, as when the connection was refused. The engine soon sends it again. */
  | "not_sent"
  /** `start` cannot tell whether a job now exists, so the engine calls `recover`. */
  | "unclear_start"
  /** `recover` cannot tell whether the lost start made a job. The run pauses until the user settles it. */
  | "doubtful_job"
  /** The service has stopped answering. The run pauses and keeps its handle. */
  | "unreachable"
  /** The job succeeded but its output is gone. The step fails with no retry and no fallback. */
  | "output_expired"
  | (string & {});

export class ProviderError extends ReplicateAgentError {
  override readonly name: string = "ProviderError";
  readonly retryAfterMs: number | undefined;
  /** The service may bill for a `run` that ended in this error, as when the connection broke after it was sent. */
  readonly charged: boolean;

  constructor(
    message: string,
    details: ErrorDetails & {
      readonly code: ProviderErrorCode;
      readonly retryAfterMs?: number;
      readonly charged?: boolean;
    },
  ) {
    super(message, details);
    this.retryAfterMs = details.retryAfterMs;
    this.charged = details.charged ?? false;
  }
}

/** The state folder cannot be read or written, or another process holds the run. */
export class StoreError extends ReplicateAgentError {
  override readonly name: string = "StoreError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Converts an error to its stored form. An error from other code has no `retryable` flag, so it counts as retryable.
 */
export function errorInfo(error: unknown, code: string = "error"): ErrorInfo {
  const message = withoutCredentials(messageOf(error));
  return ReplicateAgentError.isInstance(error)
    ? { code: error.code, message, retryable: error.retryable }
    : { code, message, retryable: true };
}
