import { type ErrorInfo, errorInfo } from "@replicate-agent/core";
import { describeLocation, type SourceLocation } from "../workflow/source-location.js";

/** An error that lies in the workflow and not in what it calls. No retry can help, so it says where to look. */
export function definitionError(error: unknown, location: SourceLocation, code?: string): ErrorInfo {
  const info = errorInfo(error, code);
  const staticPath = location.origin ? `${describeLocation(location)}: ` : "";
  return { ...info, message: staticPath + info.message, retryable: false };
}
