import { ReplicateAgentError } from "@replicate-agent/core";
import { ExpressionError } from "@replicate-agent/dsl";

export function hasCode(error: unknown, ...codes: string[]): error is ReplicateAgentError {
  return ReplicateAgentError.isInstance(error) && codes.includes(error.code);
}

/** True of errors whose message is written for users. */
export function isExpected(error: unknown): error is ReplicateAgentError | ExpressionError {
  return ReplicateAgentError.isInstance(error) || error instanceof ExpressionError;
}
