import type { ApprovalRequest } from "@replicate-agent/engine";
import { excerptOfValue } from "./format.js";
import { printableJson } from "./safe-text.js";

const CHOICE_LENGTH = 20_000;

/**
 * Describes a question in full. Control characters in a tool's arguments are escaped and not removed, so that the
 * person sees exactly what would run.
 */
export function describeRequest({
  step,
  message,
  choices = [],
  tool,
  arguments: given,
}: ApprovalRequest): string {
  return [
    `${step}: ${message}`,
    ...(tool ? [`Arguments: ${printableJson(given, 2)}`] : []),
    ...choices.map(
      (choice, index) =>
        `  ${index + 1}. ${excerptOfValue(choice, CHOICE_LENGTH, 0).replaceAll("\n", "\n     ")}`,
    ),
  ].join("\n");
}
