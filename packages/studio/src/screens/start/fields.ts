import type { StoredFile } from "@replicate-agent/server";
import { isRecord } from "../../data/values.js";

export interface Schema {
  readonly type?: string | readonly string[];
  readonly format?: string;
  readonly title?: string;
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  readonly items?: Schema;
  readonly anyOf?: readonly Schema[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
}

/** `any` is for an input of which nothing is known. It takes a text or a file. */
type Kind = "any" | "text" | "password" | "number" | "option" | "file" | "files" | "lines" | "json";

export interface Field {
  /** The key in the input. It is unset if the field is the whole input. */
  readonly key: string | undefined;
  readonly label: string;
  readonly kind: Kind;
  readonly isRequired: boolean;
  readonly options: readonly unknown[];
  readonly schema: Schema;
}

export interface Upload {
  readonly name: string;
  readonly file: StoredFile;
}

/** What has been typed into a field, or the files that it has been given. */
export type Entry = string | readonly Upload[];

const CREDENTIAL = /password|secret|api_?key|access_?token/i;

export function fieldsOf(schema: Schema): Field[] {
  const { properties = {}, required = [], type = "object" } = schema;
  const fields = Object.entries(properties).map(([key, each]) =>
    fieldOf(key, isRecord(each) ? each : {}, required.includes(key)),
  );
  if (fields.length > 0) return fields.sort((a, b) => Number(b.isRequired) - Number(a.isRequired));
  return [fieldOf(undefined, type === "object" ? {} : schema, type !== "object")];
}

function fieldOf(key: string | undefined, schema: Schema, isRequired: boolean): Field {
  const variants = (schema.anyOf ?? [schema]).filter(({ type }) => type !== "null");
  const own = variants.length === 1 ? { ...schema, ...variants[0] } : schema;
  const options = own.enum ?? (typesOf(own)[0] === "boolean" ? [true, false] : []);
  const kind = options.length > 0 ? "option" : kindOf(own, key ?? "");
  return {
    key,
    label: key ?? "input",
    kind,
    isRequired: isRequired && own.default === undefined,
    options,
    schema: own,
  };
}

function kindOf(schema: Schema, key: string): Kind {
  const { format, items = {} } = schema;
  const [type, ...others] = typesOf(schema);
  if (format === "uri") return "file";
  if (format === "password" || (CREDENTIAL.test(key) && (type ?? "string") === "string")) return "password";
  if (type === undefined || others.length > 0) return "any";
  if (type === "string") return "text";
  if (type === "number" || type === "integer") return "number";
  if (type === "array" && items.format === "uri") return "files";
  return type === "array" && items.type === "string" ? "lines" : "json";
}

function typesOf({ type = [] }: Schema): string[] {
  return [type].flat().filter((each) => each !== "null");
}

/** Gives the input that a form stands for, or what has to be done before it stands for one. */
export function inputOf(
  fields: readonly Field[],
  entries: ReadonlyMap<Field["key"], Entry>,
): { input?: unknown; obstacle?: string } {
  const given: [Field["key"], unknown][] = [];
  const missing: string[] = [];
  for (const field of fields) {
    const entry = entries.get(field.key) ?? "";
    const isBlank = (typeof entry === "string" ? entry.trim() : entry).length === 0;
    if (isBlank && field.isRequired) missing.push(field.label);
    try {
      if (!isBlank) given.push([field.key, entryValue(field, entry)]);
    } catch (error) {
      return { obstacle: `${field.label} is not JSON: ${(error as Error).message}` };
    }
  }
  if (missing.length > 0) return { obstacle: `Fill in ${missing.join(", ")} to see the forecast.` };
  return { input: fields[0]?.key === undefined ? (given[0]?.[1] ?? {}) : Object.fromEntries(given) };
}

function entryValue({ kind, options }: Field, entry: Entry): unknown {
  if (typeof entry !== "string")
    return kind === "files" || entry.length > 1 ? entry.map(({ file }) => file.url) : entry[0]?.file.url;
  if (kind === "number") return Number(entry);
  if (kind === "option") return options[Number(entry)];
  if (kind === "lines" || kind === "files")
    return entry
      .split(/\r?\n/)
      .map((line) => line.trim())
      .filter(Boolean);
  if (kind === "json") return JSON.parse(entry);
  return kind === "any" && looksLikeJson(entry) ? JSON.parse(entry) : entry;
}

/** A text such as `[Intro] Hello` stays a text. */
function looksLikeJson(text: string): boolean {
  return /^\s*(\{\s*["}]|\[\s*["{[\]]|\[[\d\s.,-]+\]\s*$)/.test(text);
}
