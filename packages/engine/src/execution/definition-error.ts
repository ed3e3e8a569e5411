import { type ErrorInfo, errorInfo } from "@replicate-agent/core";
import { describeLocation, type SourceLocation } from "../workflow/source-location.js";

/** Describes an error in the workflow's definition. No retry can help, so the message gives the location to fix. */
export function definitionError(error: unknown, location: SourceLocation, code?: string): ErrorInfo {
  const info = errorInfo(error, code);
  const prefix = location.origin ? `${describeLocation(location)}: ` : "";
  return { ...info, message: prefix + info.message, retryable: false };
}
