import {
  assertOptions,
  DefinitionError,
  hideCredential,
  type JsonSchema,
  MAX_SECONDS,
  ProviderError,
  rules,
} from "@replicate-agent/core";
import { type ConnectionSettings, secondsInEnvironment, validOrigin } from "../jobs/settings.js";

export interface FalOptions {
  /** What an agent's `provider` names. Default: `fal`. */
  readonly name?: string;
  /** Default: `FAL_KEY`, else `FAL_KEY_ID` and `FAL_KEY_SECRET` joined by a colon. */
  readonly key?: string;
  /** The environment variable that holds the key, in place of fal's usual ones. */
  readonly apiKeyEnv?: string;
  /** One origin for the queue, the platform API and uploads. Default: `FAL_BASE_URL`, else fal's own three. */
  readonly baseUrl?: string;
  /** Seconds of silence after which a poll or download is dropped and tried again. Default 15. */
  readonly idleTimeout?: number;
  /** Seconds without an answer after which a run pauses. Default 600. */
  readonly patience?: number;
  /** Seconds for which the history is searched after a submit with no clear reply. Default: `FAL_LIST_DELAY`, else 60. */
  readonly listDelay?: number;
}

export type Service = "queue" | "platform" | "storage";

export interface Settings extends ConnectionSettings {
  /** The only origins that are sent the key. */
  readonly origins: Readonly<Record<Service, string>>;
  readonly listDelay: number | undefined;
}

export const KEYS_PAGE: string = "https://fal.ai/dashboard/keys";

const ORIGINS = {
  queue: "https://queue.fal.run",
  platform: "https://api.fal.ai",
  storage: "https://rest.fal.ai",
};

const TIMEOUT = { type: "number", exclusiveMinimum: 0, maximum: MAX_SECONDS };

/** The key itself is not a setting, so that it is never written in a definitions file. */
export const SETTINGS_SCHEMA: JsonSchema = {
  type: "object",
  properties: {
    api_key_env: { type: "string", description: "The environment variable that holds the key." },
    base_url: { type: "string", description: "One origin for the queue, the platform API and uploads." },
    idle_timeout: { ...TIMEOUT, description: "Seconds of silence after which a request is dropped." },
    patience: { ...TIMEOUT, description: "Seconds without an answer after which a run pauses." },
    list_delay: {
      type: "number",
      minimum: 0,
      maximum: MAX_SECONDS,
      description: "Seconds to search for a job after the reply to its submit is lost.",
    },
  },
  additionalProperties: false,
};

export function assertFalOptions(options: FalOptions): void {
  assertOptions("fal", options, {
    name: rules.text,
    key: rules.text,
    apiKeyEnv: rules.text,
    baseUrl: rules.text,
    idleTimeout: rules.timeout,
    patience: rules.timeout,
    listDelay: rules.delay,
  });
  if (options.key !== undefined && options.apiKeyEnv !== undefined)
    throw new DefinitionError("fal: give key or apiKeyEnv, not both.", { code: "invalid_option" });
}

export function resolveSettings({
  baseUrl,
  idleTimeout = 15,
  patience = 600,
  listDelay = secondsInEnvironment("FAL_LIST_DELAY"),
}: FalOptions): Settings {
  const given = (baseUrl ?? process.env.FAL_BASE_URL)?.trim();
  const origin =
    given &&
    validOrigin(
      given,
      "fal's base URL (FAL_BASE_URL) must be an origin, such as https://fal.example.com, with no path.",
    );
  const origins = origin ? { queue: origin, platform: origin, storage: origin } : ORIGINS;
  return {
    origins,
    origin: origins.queue,
    idleMs: idleTimeout * 1000,
    retryTimeoutMs: patience * 1000,
    listDelay,
  };
}

/** The variable that the key is read from. A name that does not look like a variable's may be the key, so it is left out. */
export function keyVariableOf({ key, apiKeyEnv }: FalOptions): string | undefined {
  if (key !== undefined) return undefined;
  if (apiKeyEnv !== undefined) return /^[A-Z_][A-Z\d_]*$/.test(apiKeyEnv) ? apiKeyEnv : undefined;
  return !process.env.FAL_KEY?.trim() && keyFromPair() ? "FAL_KEY_SECRET" : "FAL_KEY";
}

/** Reads the key, which is empty if there is none, and keeps it out of everything that is stored or shown. */
export function readKey({ key, apiKeyEnv }: FalOptions): string {
  const { env } = process;
  const found = (
    key ??
    (apiKeyEnv === undefined ? env.FAL_KEY?.trim() || keyFromPair() : env[apiKeyEnv]) ??
    ""
  ).trim();
  hideCredential(found);
  // A key is an id and a secret, and the secret may be quoted without the id.
  hideCredential(found.slice(found.indexOf(":") + 1));
  return found;
}

export function requireKey(options: FalOptions): string {
  const key = readKey(options);
  if (/^[\x21-\x7e]+$/.test(key)) return key;
  const problem = key === "" ? "is not set" : "holds spaces or other characters that no key has";
  throw new ProviderError(
    `${keyVariableOf(options) ?? "The key for fal"} ${problem}. Get a key at ${KEYS_PAGE}, or run offline.`,
    { code: "unauthenticated" },
  );
}

function keyFromPair(): string | undefined {
  const [id, secret] = [process.env.FAL_KEY_ID?.trim(), process.env.FAL_KEY_SECRET?.trim()];
  return id && secret ? `${id}:${secret}` : undefined;
}
