import { sourceOf } from "./env-files.js";

/** The proxy variables that requests obey, each with its source and without its login. Throws if one is not a URL. */
export function describeProxies(): string {
  const proxies = ["HTTPS_PROXY", "HTTP_PROXY"].flatMap((variable) => describe(variable, withoutLogin));
  if (proxies.length === 0) return "none";
  return [...proxies, ...describe("NO_PROXY", (value) => value)].join("; ");
}

function describe(variable: string, show: (value: string) => string | undefined): string[] {
  const name = [variable.toLowerCase(), variable].find((spelling) => process.env[spelling]?.trim());
  if (name === undefined) return [];
  const shown = show(process.env[name]?.trim() ?? "");
  if (shown === undefined) throw new Error(`${name}, from ${sourceOf(name)}, is not a proxy's URL.`);
  return [`${name} is ${shown}, from ${sourceOf(name)}`];
}

function withoutLogin(value: string): string | undefined {
  const text = value.includes("://") ? value : `http://${value}`;
  if (!URL.canParse(text)) return undefined;
  const { protocol, host, pathname, search, hash } = new URL(text);
  // If a password has an unescaped / ? or #, the login is parsed as the host, and showing the host would reveal it.
  return `${pathname}${search}${hash}`.includes("@") ? undefined : `${protocol}//${host}`;
}
