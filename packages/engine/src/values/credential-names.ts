import type { JsonSchema } from "@replicate-agent/core";
import { isRecord } from "@replicate-agent/core";
import { isText, SERVICES_WITH_KEYS } from "@replicate-agent/core/internal";
import { itemsOf, propertyOf } from "./schema/shape.js";

// This module decides which inputs and outputs are credentials: by name and, where the name is ambiguous, by value.

type Schemas = readonly (JsonSchema | undefined)[];

/** Every name that the patterns below match has one of these in it. Most names have none, and need no closer look. */
const MAYBE_CREDENTIAL_NAME = /token|key|secret|pass|pwd|auth|cred|cookie/i;
const CREDENTIAL_NAME = new RegExp(
  `(^|_)(${[
    `(api|access|auth|secret|private|${SERVICES_WITH_KEYS.join("|")})_?(token|key)s?`,
    "(oauth|bearer|refresh|session|bot)_?token",
    "(api|app|client|consumer|signing|webhook|jwt)_?secret",
    "pass_?(word|wd|phrase)",
  ].join("|")})$`,
);
/** These names are also used for ordinary data, such as a currency, a trigger word or a plot. */
const AMBIGUOUS_NAME = /(^|_)(token|secret|authorization|credentials?|cookie|pwd)$/;
/** Pagination cursors look like credentials, but they affect the answer, so they are not treated as secret. */
const CURSOR_NAME = /(^|_)(page|paging|pagination|next|continuation|cursor|sync)_token$/;

const KEY_PREFIX =
  /^(r8_|hf_|sk[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)(?=.*\d|.{20})[\w.-]{8,}$/;
const AUTH_SCHEME = /^(?:bearer|basic|token|key) (\S{8,})$/i;
/** A column named `token` often holds a coin's address: in hexadecimal, Bech32 or Base58. */
const COIN_ADDRESS =
  /^(0x[\da-fA-F]{40}|[a-z]{2,6}1[02-9ac-hj-np-z]{38,}|[1-9A-HJ-NP-Za-km-z]{43,44}|[T13rDL][1-9A-HJ-NP-Za-km-z]{32,33})$/;
/** A UUID is more often a record's id than a key. */
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Whether an input is secret regardless of its value, because it has a credential's name or its schema says so. */
export function isSecretInput(name: string, ...schemas: (JsonSchema | undefined)[]): boolean {
  return (
    (MAYBE_CREDENTIAL_NAME.test(name) && CREDENTIAL_NAME.test(wordsOf(name))) ||
    schemas.some((schema) => propertyOf(schema, name)?.format === "password")
  );
}

/** Whether this value, under this name, is a credential. Only text can be. */
export function isCredential(name: string, value: unknown): value is string {
  if (!isText(value) || value === "" || !MAYBE_CREDENTIAL_NAME.test(name)) return false;
  const words = wordsOf(name);
  if (/(^|_)key$/.test(words) && KEY_PREFIX.test(value)) return true;
  return (
    CREDENTIAL_NAME.test(words) ||
    (AMBIGUOUS_NAME.test(words) && !CURSOR_NAME.test(words) && looksLikeCredential(value))
  );
}

/** The credentials in a value, at any depth, each with the name that it is under. */
export function credentialsIn(
  value: unknown,
  ...schemas: (JsonSchema | undefined)[]
): [name: string, text: string][] {
  const found: [string, string][] = [];
  const visit = (node: unknown, own: Schemas, name: string): void => {
    if (Array.isArray(node)) {
      const items = own.map((schema) => schema && itemsOf(schema));
      for (const item of node) visit(item, items, name);
    } else if (isRecord(node)) {
      for (const key of Object.keys(node))
        visit(
          node[key],
          own.map((schema) => propertyOf(schema, key)),
          key,
        );
    } else if (isCredentialUnder(own, name, node)) found.push([name, node]);
  };
  visit(value, schemas, "");
  return found;
}

/** Copies a value with each credential replaced. A key whose value becomes `undefined` is left out of hashes. */
export function replaceCredentials(
  value: unknown,
  schemas: Schemas,
  replace: (text: string, name: string) => unknown,
  name: string = "",
): unknown {
  if (Array.isArray(value)) {
    const items = schemas.map((schema) => schema && itemsOf(schema));
    return value.map((item) => replaceCredentials(item, items, replace, name));
  }
  if (isRecord(value)) {
    const entries = Object.entries(value).map(([key, item]) => {
      const properties = schemas.map((schema) => propertyOf(schema, key));
      return [key, replaceCredentials(item, properties, replace, key)];
    });
    return Object.fromEntries(entries);
  }
  return isCredentialUnder(schemas, name, value) ? replace(value, name) : value;
}

function isCredentialUnder(schemas: Schemas, name: string, value: unknown): value is string {
  const isDeclared = isText(value) && value !== "" && schemas.some((schema) => schema?.format === "password");
  return isDeclared || isCredential(name, value);
}

/** The token of a header's value, such as `Bearer …`. */
export function tokenIn(text: string): string | undefined {
  return AUTH_SCHEME.exec(text)?.[1];
}

function looksLikeCredential(value: string): boolean {
  const text = value.trim();
  if (UUID.test(text)) return false;
  if (KEY_PREFIX.test(text) || /\d/.test(tokenIn(text) ?? "")) return true;

  const token = tokenIn(text) ?? text;
  if (
    token.length < 16 ||
    !/^[\w.=+/:~%-]+$/.test(token) ||
    COIN_ADDRESS.test(token) ||
    token.includes("://")
  )
    return false;
  // Words and numbers that people write are short, or keep their digits together.
  const isRandom = (part: string): boolean =>
    part.length >= 12 && (/\d[a-z]/i.test(part) || /([a-z][A-Z].*){5}/.test(part.slice(0, 40)));
  return token.split(/[^a-z\d]/i).some(isRandom);
}

/** `apiKey`, `API-KEY 2` and `api key (old)` all give `api_key`. */
function wordsOf(name: string): string {
  return name
    .trim()
    .replaceAll(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replaceAll(/[^a-z\d]+/g, "_")
    .replace(/(_?\d{1,3}|_(old|new|prod|live|dev|test|backup))?_?$/, "");
}
