import { compact, isPlainObject, type JsonSchema } from "@replicate-agent/core";
import { areFileFields, isUrlName } from "./file-objects.js";

/** The values of the hints by which fal's playground shows a file picker. */
const FILE_HINTS: readonly unknown[] = ["image", "video", "audio", "file"];

const FILE: JsonSchema = { type: "string", format: "uri" };

/** Stands in for a broken schema. It takes any input, and tells the files by their names. */
export const UNKNOWN_INPUTS: JsonSchema = {
  type: "object",
  patternProperties: { "(^|_)url$": FILE, "(^|_)urls$": { type: "array", items: FILE } },
};

/** Gives `format: "uri"` to each file input, at any depth. fal marks few of them, so the name decides. */
export function markFileInputs(schema: JsonSchema, inFileField = false): JsonSchema {
  const isHinted = [schema._fal_ui_field, Object(schema.ui).field].some((hint) => FILE_HINTS.includes(hint));
  const isFileField = (inFileField || isHinted) && !takesPlainWords(schema);
  if (!isFileField || !hasType(schema, "string"))
    return mapChildren(schema, (child, name) =>
      markFileInputs(child, name === undefined ? isFileField : isUrlName(name)),
    );
  // A pattern describes the URL that fal is sent, and the engine checks an input before its file has such a URL.
  const { pattern: _pattern, ...rest } = schema;
  return { ...rest, format: "uri" };
}

/** Describes each of fal's file objects as the file that takes its place. */
export function markFileOutputs(schema: JsonSchema): JsonSchema {
  if (!areFileFields(Object.keys(schema.properties ?? {}))) return mapChildren(schema, markFileOutputs);
  const type = hasType(schema, "null") ? ["string", "null"] : "string";
  return compact({ type, format: "uri", description: schema.description });
}

/** Whether a schema is that of a file or of a list of files. */
export function holdsFiles(schema: JsonSchema | undefined): boolean {
  return (schema?.items ?? schema)?.format === "uri";
}

function hasType({ type }: JsonSchema, name: string): boolean {
  return [type].flat().includes(name);
}

/** Some inputs that are named like a URL also take a preset's name, which must not be read as a file's path. */
function takesPlainWords(schema: JsonSchema): boolean {
  const shown = [schema.enum, schema.examples, schema.default].flat(2);
  return shown.some((value) => typeof value === "string" && /^[\w-]+$/.test(value));
}

/** @param change It is given a property's name, and no name for a list's items or a choice's branches. */
function mapChildren(
  schema: JsonSchema,
  change: (child: JsonSchema, name?: string) => JsonSchema,
): JsonSchema {
  const { properties, items, anyOf, oneOf, additionalProperties: others } = schema;
  return compact({
    ...schema,
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([name, child]) => [name, change(child, name)])),
    items: items && change(items),
    anyOf: anyOf?.map((branch) => change(branch)),
    oneOf: Array.isArray(oneOf) ? oneOf.map((branch) => change(branch)) : undefined,
    additionalProperties: isPlainObject(others) ? change(others) : others,
  });
}
