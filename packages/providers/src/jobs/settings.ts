import { DefinitionError } from "@replicate-agent/core";

export interface ConnectionSettings {
  /** The API's origin. Files on its host may be fetched even if the host is not public. */
  readonly origin: string;
  /** How long a request may be silent. */
  readonly idleMs: number;
  /** How long a request that is safe to repeat is retried. */
  readonly retryTimeoutMs: number;
}

export function secondsInEnvironment(variable: string): number | undefined {
  const text = process.env[variable]?.trim();
  if (!text) return undefined;
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new DefinitionError(`${variable} must be a number of seconds.`, { code: "invalid_option" });
}

/** @param refusal The error's message if the URL is more than an HTTP origin. */
export function validOrigin(baseUrl: string, refusal: string): string {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new DefinitionError(refusal, { code: "invalid_option" });
}

/** How long to retry a look-up. It is short because the user is waiting, and giving up loses no paid work. */
export function lookUpTimeoutMs({ retryTimeoutMs }: ConnectionSettings): number {
  return Math.min(8000, retryTimeoutMs);
}
