import { hiddenCredentials, hideCredential, ProviderError } from "@replicate-agent/core";
import { configOf } from "./config.js";
import type { SdkModel } from "./spec.js";

const CREDENTIAL_HEADER = /auth|key|token|secret|cookie/i;
const MAX_QUOTE_LENGTH = 500;

/**
 * Hides the keys that can be read without waiting, since a tool could return one before its model is first used. A key
 * that is missing is not an error until its model is needed.
 */
export function hideKeysAtHand(model: SdkModel): void {
  hideConventionalKey(model);
  const { headers } = configOf(model);
  // An async function may fetch a token, which is too much to do while definitions are being loaded.
  if (Object(headers).constructor?.name === "AsyncFunction") return;
  try {
    const read: unknown = typeof headers === "function" ? headers() : headers;
    if (read instanceof Promise) read.then(hideIn, () => undefined);
    else hideIn(read);
  } catch {
    // `loadKey` reports this.
  }
}

/** Hides the model's key, and says whether one was seen. It throws `unauthenticated` if the model cannot load its key. */
export async function loadKey(model: SdkModel, label: string): Promise<boolean> {
  hideConventionalKey(model);
  const { headers } = configOf(model);
  try {
    return hideIn(await (typeof headers === "function" ? headers() : headers));
  } catch (error) {
    const { name, message } = Object(error);
    // Any other message may quote the key, as the one about a header with a line break does.
    const problem =
      name === "AI_LoadAPIKeyError"
        ? `has no key: ${quote(message)}`
        : `cannot load its key (${name}). See that the key is right and has no line break.`;
    throw new ProviderError(`${label} ${problem}`, { code: "unauthenticated" });
  }
}

/** Makes a text from the SDK or a service fit for a message. Keys are removed first, so that the cut leaves no part of one. */
export function quote(text: unknown): string {
  const keys = [...hiddenCredentials()].flatMap((key) => [key, encodeURIComponent(key)]);
  const hidden = keys.reduce((rest, key) => rest.replaceAll(key, "[key]"), String(text ?? ""));
  return hidden.trim().slice(0, MAX_QUOTE_LENGTH) || "no details";
}

function hideIn(headers: unknown): boolean {
  const keys = Object.entries(Object(headers)).flatMap(([name, value]) =>
    CREDENTIAL_HEADER.test(name) && typeof value === "string"
      ? [value.replace(/^(Bearer|Basic|Key|Token)( |$)/i, "")]
      : [],
  );
  for (const key of keys) hideCredential(key);
  return keys.some((key) => key !== "");
}

/**
 * Covers a model whose headers cannot be seen. The SDK's packages name their variable after the start of the model's
 * `provider`, as in `OPENAI_API_KEY`, or after all of it, as in `GOOGLE_GENERATIVE_AI_API_KEY`.
 */
function hideConventionalKey({ provider }: SdkModel): void {
  for (const stem of [provider, provider.replace(/\..*/, "")]) {
    hideCredential(process.env[`${stem.toUpperCase().replaceAll(/\W/g, "_")}_API_KEY`]);
  }
}
