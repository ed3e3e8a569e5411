import { errorInfo } from "@replicate-agent/core";
import type { Target } from "../../compiler/target.js";
import { readStructured } from "../../values/schema/read-json.js";
import type { CallOutcome } from "../outcome.js";
import { describeEmptyReply } from "./empty.js";
import type { Reply } from "./reply.js";

/** A value that does not fit the step's output schema is a failed attempt. */
export function accept({ outputSchema }: Target, value: unknown): CallOutcome {
  try {
    return { status: "succeeded", value: outputSchema ? readStructured(value, outputSchema) : value };
  } catch (error) {
    return { status: "failed", error: errorInfo(error) };
  }
}

/**
 * Like `accept`, for a model's reply to `input`. A reply that is empty when it should not be is also a failed attempt.
 */
export function acceptReply(
  target: Target,
  reply: Reply,
  input: Readonly<Record<string, unknown>>,
): CallOutcome {
  const { agent, repair } = target;
  const cause = reply.truncated ? "The reply reached its token limit. " : "";
  const gave = describeEmptyReply(target, reply, input);
  if (gave !== undefined) {
    const advice = reply.truncated ? "Raise the limit." : "If that can be right, set allow_empty.";
    const message = `${cause}${agent.model} gave ${gave}. ${advice}`;
    return { status: "failed", error: { code: "empty_output", message, retryable: true } };
  }

  const outcome = accept(target, repair ? repair(reply.value) : reply.value);
  if (outcome.status === "succeeded") return outcome;
  return { ...outcome, error: { ...outcome.error, message: cause + outcome.error.message } };
}
