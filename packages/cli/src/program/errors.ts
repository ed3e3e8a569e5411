import { inspect } from "node:util";
import {
  ExpressionError,
  InputError,
  ProviderError,
  ReplicateAgentError,
  withoutCredentials,
} from "@replicate-agent/engine";
import { EXIT, type ExitCode } from "./exit-codes.js";

/** The provider's errors that the user, and not the service, has to put right. */
const USER_ERROR_CODES = ["unauthenticated", "unknown_model"];

export function usageError(message: string, cause?: unknown): InputError {
  return new InputError(message, { code: "usage", cause });
}

/** Only a bug gets a stack trace. */
export function describeError(error: unknown): string {
  return isExpected(error) ? error.message : withoutCredentials(inspect(error));
}

export function exitCodeOf(error: unknown): ExitCode {
  if (!isExpected(error)) return EXIT.failed;
  const serviceFailed =
    error.code === "unreachable" ||
    (error instanceof ProviderError && !USER_ERROR_CODES.includes(error.code));
  return serviceFailed ? EXIT.failed : EXIT.refused;
}

function isExpected(error: unknown): error is ReplicateAgentError | ExpressionError {
  return ReplicateAgentError.isInstance(error) || error instanceof ExpressionError;
}
