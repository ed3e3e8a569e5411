import { pathToFileURL } from "node:url";
import {
  didYouMean,
  type FileValue,
  InputError,
  isFile,
  isRecord,
  type JsonSchema,
} from "@replicate-agent/core";
import { excerpt, listOf } from "@replicate-agent/core/internal";
import { mainPartOf } from "../main-file.js";
import { describeValue, isFileList } from "../text.js";
import {
  allows,
  describeSchema,
  isFileInput,
  itemsOf,
  propertyOf,
  takesFiles,
  takesTextOrFile,
  typesOf,
} from "./shape.js";
import { referencedBy, violation } from "./validate.js";

/** An error about one input, which lets a message point at the line that set it. */
export class BadInput extends InputError {
  constructor(
    readonly input: string,
    code: string,
    message: string,
  ) {
    super(message, { code });
  }
}

export interface Recipient {
  /** Such as a model's name. */
  readonly label: string;
  /** Handles text that is given to a file input and is not a URL. */
  readonly openFile: (text: string, input: string) => FileValue | string;
}

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const URL_START = /^(https?:\/\/|data:)/i;

/** Drops unset inputs: `None`, and blank text where text is not wanted. */
export function withoutUnset(
  inputs: Record<string, unknown>,
  schema: JsonSchema = {},
): Record<string, unknown> {
  const isUnset = (value: unknown, wanted: JsonSchema = {}): boolean => {
    if (value === "") return isFileInput(wanted) || !allows(wanted, "string");
    return value === undefined || (value === null && !typesOf(wanted).includes("null"));
  };
  return Object.fromEntries(
    Object.entries(inputs).filter(([key, value]) => !isUnset(value, propertyOf(schema, key))),
  );
}

/** Refuses input names that the schema lacks, unless the schema allows additional properties. */
export function assertKnownInputs(names: readonly string[], schema: JsonSchema, label: string): void {
  if (!schema.properties || schema.additionalProperties || schema.patternProperties) return;
  const unknown = names.filter((name) => !propertyOf(schema, name));
  const [first] = unknown;
  if (first === undefined) return;
  const known = Object.keys(schema.properties);
  const hint = didYouMean(first, known) || ` Its inputs are: ${listOf(known, 30) || "none"}.`;
  const listed = listOf(unknown.map((name) => `"${name}"`));
  throw new BadInput(first, "unknown_input", `${label} has no input ${listed}.${hint}`);
}

export function assertRequiredInputs(names: readonly string[], schema: JsonSchema, label: string): void {
  const missing = schema.required?.find((name) => !names.includes(name));
  if (missing === undefined) return;
  const near = names.find((name) => !propertyOf(schema, name) && didYouMean(name, [missing]));
  const hint = near === undefined ? "" : ` It was given "${near}".`;
  throw new BadInput(missing, "missing_input", `${label} needs the input "${missing}".${hint}`);
}

/** Converts one input to what its schema wants, where that loses nothing, and refuses it if it still does not fit. */
export function conformInput(
  name: string,
  given: unknown,
  schema: JsonSchema,
  recipient: Recipient,
): unknown {
  const value = convert(given, schema, (text) => recipient.openFile(text, name));
  const problem = typeProblem(value, schema) ?? valueProblem(value, schema);
  if (problem === undefined) return value;
  throw new BadInput(name, "type_mismatch", `Input "${name}" of ${recipient.label} ${problem}`);
}

/** Conforms each input that the schema describes. */
export function conformInputs(
  inputs: Record<string, unknown>,
  schema: JsonSchema,
  recipient: Recipient,
): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(inputs).map(([name, value]) => {
      const wanted = propertyOf(schema, name);
      return [name, wanted ? conformInput(name, value, withDefinitions(wanted, schema), recipient) : value];
    }),
  );
}

/** Prepares `value` for a validator, by replacing each file at a file input with its URL. */
export function forValidation(value: unknown, schema: JsonSchema | undefined): unknown {
  if (!schema) return value;
  if (isFile(value)) return isFileInput(schema) ? pathToFileURL(value.path).href : value;
  if (Array.isArray(value)) return value.map((item) => forValidation(item, itemsOf(schema)));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, forValidation(item, propertyOf(schema, key))]),
  );
}

function convert(given: unknown, schema: JsonSchema, open: (text: string) => FileValue | string): unknown {
  const value = takesFiles(schema) && !allows(schema, "object") ? mainPartOf(given) : given;
  const items = itemsOf(schema);
  if (Array.isArray(value) && items) {
    // In a list of files, a step that made several stands for them all.
    const parts = isFileInput(items)
      ? value.map(mainPartOf).flatMap((item) => (isFileList(item) ? item : [item]))
      : value;
    return parts.map((item) => convert(item, items, open));
  }

  if (isFileInput(schema)) {
    if (isFileList(value) && value.length === 1) return value[0];
    if (typeof value === "string" && value.trim().includes("\n") && takesTextOrFile(schema)) return value;
    return typeof value === "string" && !URL_START.test(value) ? open(value) : value;
  }
  if (items && takesFiles(schema) && (isFile(value) || typeof value === "string"))
    return [convert(value, items, open)];

  if (isRecord(value) && schema.properties) {
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([key, item]) => [key, convert(item, propertyOf(schema, key) ?? {}, open)]),
    );
  }

  if (typeof value === "string" && !allows(schema, "string")) {
    const text = value.trim();
    if (allows(schema, "number", "integer") && NUMBER.test(text) && Number.isFinite(Number(text)))
      return Number(text);
    if (allows(schema, "boolean") && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  }

  const listedAsText =
    typeof value === "number" && !schema.enum?.includes(value) && schema.enum?.includes(`${value}`);
  return listedAsText ? `${value}` : value;
}

function typeProblem(value: unknown, schema: JsonSchema): string | undefined {
  if (isFile(value) && isFileInput(schema)) return undefined;
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  if (allows(schema, type, ...(Number.isInteger(value) ? ["integer"] : []))) return undefined;
  const scalar = type !== "object" && type !== "array" && schema.format !== "password";
  return `must be ${describeSchema(schema)}, but is ${scalar ? excerpt(JSON.stringify(value), 60) : describeValue(value)}.`;
}

function valueProblem(value: unknown, schema: JsonSchema): string | undefined {
  if (schema.enum && typeof value !== "object" && !schema.enum.includes(value)) {
    const choices = listOf(schema.enum.map((choice) => JSON.stringify(choice)));
    const hint = didYouMean(String(value), schema.enum.map(String));
    return `must be one of ${choices}, but is ${excerpt(JSON.stringify(value), 60)}.${hint}`;
  }
  if (Number.isInteger(value) && !Number.isSafeInteger(value) && !allows(schema, "number")) {
    return `is too large to be sent exactly. The largest whole number is ${Number.MAX_SAFE_INTEGER}.`;
  }
  // Real URLs hold spaces and other characters that a strict reading of `format: uri` refuses.
  if (isFileInput(schema) && typeof value === "string") return undefined;
  const reason = violation(forValidation(withPathsAsUrls(value, schema), schema), schema);
  return reason && `is not valid: ${reason}`;
}

/**
 * Turns paths at file inputs into URLs at any depth, since a workflow's input keeps them as text until a step sends
 * them.
 */
function withPathsAsUrls(value: unknown, schema: JsonSchema | undefined): unknown {
  if (!schema) return value;
  if (typeof value === "string")
    return isFileInput(schema) && !URL_START.test(value) ? pathToFileURL(value).href : value;
  if (Array.isArray(value)) return value.map((item) => withPathsAsUrls(item, itemsOf(schema)));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withPathsAsUrls(item, propertyOf(schema, key))]),
  );
}

const rooted = new WeakMap<JsonSchema, JsonSchema>();

/** Gives a property's schema as a standalone schema whose `$ref`s still reach the definitions in its parent. */
function withDefinitions(property: JsonSchema, parent: JsonSchema): JsonSchema {
  let schema = rooted.get(property);
  if (!schema) {
    const text = JSON.stringify({
      ...referencedEnum(property, parent),
      ...property,
      $defs: { parent },
    }).replaceAll('"$ref":"#', '"$ref":"#/$defs/parent');
    schema = text.includes('"$ref":') ? (JSON.parse(text) as JsonSchema) : property;
    rooted.set(property, schema);
  }
  return schema;
}

/** Finds the enum behind a property's `$ref`, so that the value is converted and checked as if the enum were inline. */
function referencedEnum(property: JsonSchema, root: JsonSchema): JsonSchema {
  const seen = new Set<unknown>();
  let schema: unknown = property;
  while (isRecord(schema) && !seen.has(schema)) {
    seen.add(schema);
    const { type, enum: choices, $ref, allOf } = schema;
    if (choices) return { type, enum: choices } as JsonSchema;
    schema = typeof $ref === "string" ? referencedBy($ref, root) : Array.isArray(allOf) && allOf[0];
  }
  return {};
}
