import { shared } from "./shared.js";

/** A shorter text cannot be a credential, and hiding it would garble ordinary words. */
const MIN_CREDENTIAL_LENGTH = 8;

const credentials = shared("credentials", () => new Set<string>());

/** Matches the password of a URL, as the second group. A placeholder such as `${PASSWORD}` does not match. */
export const URL_PASSWORD: RegExp = /(:\/\/[^\s/:@?#"]*:)(?!\$\{|[[<{*])([^\s/?#"]+)(?=@)/g;

/** An input named after one of these services and `key` or `token`, such as `hf_token`, holds a credential. */
export const SERVICES_WITH_KEYS: readonly string[] = [
  "hf",
  "huggingface",
  "hugging_face",
  "github",
  "gh",
  "gitlab",
  "slack",
  "discord",
  "telegram",
  "civitai",
  "replicate",
  "openai",
  "anthropic",
  "gemini",
  "fal",
  "elevenlabs",
  "wandb",
  "npm",
  "stripe",
];

/** Keeps a provider's key out of everything that is stored or shown, whoever returns it. */
export function hideCredential(credential: string | undefined): void {
  const text = credential?.trim() ?? "";
  if (text.length >= MIN_CREDENTIAL_LENGTH) credentials.add(text);
}

/** The keys that have been hidden so far. The set only grows. */
export function hiddenCredentials(): ReadonlySet<string> {
  return credentials;
}

export function withoutCredentials(text: string): string {
  return [...credentials]
    .flatMap((credential) => [credential, encodeURIComponent(credential)])
    .reduce((hidden, credential) => hidden.replaceAll(credential, "[token]"), text)
    .replaceAll(URL_PASSWORD, "$1[secret]");
}
