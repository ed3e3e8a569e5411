import { type ErrorInfo, errorInfo } from "@replicate-agent/core";
import { describeSite, type Site } from "../workflow/source-location.js";

/** An error that lies in the workflow and not in what it calls. No retry can help, so it says where to look. */
export function mistake(error: unknown, site: Site, code?: string): ErrorInfo {
  const info = errorInfo(error, code);
  const place = site.origin ? `${describeSite(site)}: ` : "";
  return { ...info, message: place + info.message, retryable: false };
}
