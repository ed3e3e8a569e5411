import { assertOptions, ProviderError, rules } from "@replicate-agent/core";
import { type ConnectionSettings, secondsInEnvironment, validOrigin } from "../jobs/settings.js";

export interface ReplicateOptions {
  /** Default: `REPLICATE_API_TOKEN`. */
  readonly token?: string;
  /** An origin, without `/v1`. Default: `REPLICATE_BASE_URL`, else Replicate's own. */
  readonly baseUrl?: string;
  /** Seconds of silence after which a poll, stream or download is dropped and tried again. Default 15. */
  readonly idleTimeout?: number;
  /** Seconds without an answer after which a run pauses. Default 600. */
  readonly patience?: number;
  /**
   * Seconds for which the list of predictions is searched after a create with no clear reply.
   * Default: `REPLICATE_LIST_DELAY`, else 60.
   */
  readonly listDelay?: number;
  /**
   * Whether to keep to Replicate's 600 creates and 3,000 other requests a minute without waiting for a 429.
   * Default: true, except for a server on this machine, such as a stand-in.
   */
  readonly rateLimits?: boolean;
}

export interface Settings extends ConnectionSettings {
  readonly token: string;
  readonly listDelay: number | undefined;
  readonly rateLimits: boolean;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function assertReplicateOptions(options: ReplicateOptions): void {
  assertOptions("replicate", options, {
    token: rules.text,
    baseUrl: rules.text,
    idleTimeout: rules.timeout,
    patience: rules.timeout,
    listDelay: rules.delay,
    rateLimits: rules.flag,
  });
}

export function resolveSettings({
  token,
  baseUrl,
  idleTimeout = 15,
  patience = 600,
  listDelay = secondsInEnvironment("REPLICATE_LIST_DELAY"),
  rateLimits,
}: ReplicateOptions): Settings {
  const origin = validOrigin(
    (baseUrl ?? process.env.REPLICATE_BASE_URL)?.trim() || "https://api.replicate.com",
    "REPLICATE_BASE_URL must be an origin, such as https://api.replicate.com, with no /v1.",
  );
  return {
    token: validToken((token ?? process.env.REPLICATE_API_TOKEN ?? "").trim()),
    origin,
    idleMs: idleTimeout * 1000,
    retryTimeoutMs: patience * 1000,
    listDelay,
    rateLimits: rateLimits ?? !LOOPBACK.test(new URL(origin).hostname),
  };
}

function validToken(token: string): string {
  if (/^[\x21-\x7e]+$/.test(token)) return token;
  const problem = token === "" ? "is not set" : "holds spaces or other characters that no token has";
  throw new ProviderError(
    `REPLICATE_API_TOKEN ${problem}. Get a token at https://replicate.com/account/api-tokens, or run offline.`,
    { code: "unauthenticated" },
  );
}
