import { assertOptions, DefinitionError, type JsonSchema, ProviderError, rules } from "@replicate-agent/core";

export interface OpenAICompatibleOptions {
  /** What an agent's `provider` names. Default: `openai-compatible`. */
  readonly name?: string;
  /** What comes before `/chat/completions`, such as `http://127.0.0.1:11434/v1`. */
  readonly baseUrl: string;
  /** With neither this nor `apiKeyEnv`, no key is sent. */
  readonly apiKey?: string;
  /** The environment variable that holds the key. It is first read when a model is needed. */
  readonly apiKeyEnv?: string;
  /** Whether the check before a run asks the server about its models. Default true. */
  readonly probe?: boolean;
}

export interface Settings {
  readonly name: string;
  /** With no slash at its end. */
  readonly baseUrl: string;
  readonly key: string | undefined;
}

export const DEFAULT_NAME: string = "openai-compatible";

/** The options that YAML can set. A key itself does not belong in a definitions file, so `api_key` is not among them. */
export const SETTINGS_SCHEMA: JsonSchema = {
  type: "object",
  required: ["base_url"],
  additionalProperties: false,
  properties: {
    base_url: { type: "string", description: "Such as http://127.0.0.1:11434/v1." },
    api_key_env: { type: "string", description: "The environment variable that holds the key." },
    probe: { type: "boolean", description: "false skips asking the server for its models before a run." },
  },
};

export function assertOpenAICompatibleOptions(options: OpenAICompatibleOptions): void {
  assertOptions("openaiCompatible", options, {
    name: rules.text,
    baseUrl: rules.text,
    apiKey: rules.text,
    apiKeyEnv: rules.text,
    probe: rules.flag,
  });
  if (!isBaseUrl(options.baseUrl)) {
    throw invalid("baseUrl must be a URL such as http://127.0.0.1:11434/v1, with no credentials or query.");
  }
  if (options.apiKey !== undefined && options.apiKeyEnv !== undefined) {
    throw invalid("give apiKey or apiKeyEnv, not both.");
  }
}

export function resolveSettings(options: OpenAICompatibleOptions): Settings {
  const { name = DEFAULT_NAME, baseUrl } = options;
  return { name, baseUrl: new URL(baseUrl).href.replace(/\/+$/, ""), key: keyOf(name, options) };
}

function keyOf(name: string, { apiKey, apiKeyEnv }: OpenAICompatibleOptions): string | undefined {
  const key = (apiKeyEnv === undefined ? apiKey : (process.env[apiKeyEnv] ?? ""))?.trim();
  if (key === undefined || /^[\x21-\x7e]+$/.test(key)) return key;
  const problem = key === "" ? "is not set" : "holds spaces or other characters that no key has";
  throw new ProviderError(`Provider "${name}" takes its key from ${sourceOf(apiKeyEnv)}, which ${problem}.`, {
    code: "unauthenticated",
  });
}

function sourceOf(variable: string | undefined): string {
  return variable === undefined ? "apiKey" : (showableVariable(variable) ?? "an environment variable");
}

/** A name that does not look like a variable's may be the key itself, put there by mistake, so it is never shown. */
export function showableVariable(variable: string | undefined): string | undefined {
  return variable !== undefined && /^[A-Z_][A-Z\d_]*$/.test(variable) ? variable : undefined;
}

function isBaseUrl(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url !== undefined && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname;
}

function invalid(problem: string): DefinitionError {
  return new DefinitionError(`openaiCompatible: ${problem}`, { code: "invalid_option" });
}
