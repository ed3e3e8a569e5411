import { shared } from "./shared.js";

/** Anything shorter is no credential, and hiding it would garble ordinary words. */
const SHORTEST = 8;

const credentials = shared("credentials", () => new Set<string>());

/** The password of a URL, which follows the first group. A placeholder, such as `${PASSWORD}`, is none. */
export const URL_PASSWORD: RegExp = /(:\/\/[^\s/:@?#"]*:)(?!\$\{|[[<{*])([^\s/?#"]+)(?=@)/g;

/** Keeps a provider's key out of everything that is stored or shown, whoever returns it. */
export function hideCredential(credential: string | undefined): void {
  const text = credential?.trim() ?? "";
  if (text.length >= SHORTEST) credentials.add(text);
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
