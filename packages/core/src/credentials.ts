import { shared } from "./shared.js";

/** Anything shorter is no credential, and hiding it would garble ordinary words. */
const SHORTEST = 8;

const credentials = shared("credentials", () => new Set<string>());

/** Keeps a provider's token out of every error that is stored or shown, also one that user code throws. */
export function hideCredential(credential: string | undefined): void {
  const text = credential?.trim() ?? "";
  if (text.length >= SHORTEST) credentials.add(text);
}

export function withoutCredentials(text: string): string {
  return [...credentials].reduce((hidden, credential) => hidden.replaceAll(credential, "[token]"), text);
}
