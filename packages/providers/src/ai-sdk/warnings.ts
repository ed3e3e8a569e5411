import type { RunRequest } from "@replicate-agent/core";
import { quote } from "./keys.js";
import type { Warning } from "./spec.js";

/** The SDK does not refuse a setting that a model lacks. It drops the setting, and says so in a warning. */
export function showWarnings({ model, notice }: RunRequest, warnings: readonly Warning[] = []): void {
  for (const warning of warnings) notice?.(`${model}: ${quote(textOf(warning))}`);
}

function textOf({ type, feature, setting, details, message }: Warning): string {
  const headings: Record<string, string> = {
    unsupported: `${feature} is not supported.`,
    compatibility: `${feature} was adapted to this model.`,
    deprecated: `${setting} is deprecated.`,
  };
  return [headings[type], details, message].filter(Boolean).join(" ");
}
