import { isDeepStrictEqual } from "node:util";
import {
  createFileValue,
  type FileValue,
  findLeaves,
  isFile,
  isRecord,
  type JsonSchema,
} from "@replicate-agent/core";
import { isText, OUTPUT_COUNTS } from "@replicate-agent/core/internal";
import { mainPartOf, markMainFile } from "../../values/main-file.js";
import { BadInput, conformInput, conformInputs, type Recipient } from "../../values/schema/conform.js";
import {
  allows,
  describeSchema,
  isFileInput,
  itemsOf,
  propertyOf,
  takesFiles,
} from "../../values/schema/shape.js";
import { describeValue, isFileList } from "../../values/text.js";
import type { Target } from "../target.js";

// The check uses these samples in place of the values that do not exist until the workflow runs.

export const SOME_TEXT: string = "\u0000some text\u0000";
const SOME_FILE: FileValue = createFileValue({ path: "", mediaType: "", sha256: "" }, { bytes: 0 });
export const ANYTHING: symbol = Symbol("anything");
/** Text or files, but no object. */
const NO_KEYS: symbol = Symbol("no keys");
/** The run's input, when the check is given none. */
export const ANY_INPUT: symbol = Symbol("any input");

export function isOpaque(value: unknown): value is symbol {
  return typeof value === "symbol";
}

const examined = new WeakMap<object, boolean>();

/** Whether any part of `value` is not known yet. */
export function isPending(value: unknown): boolean {
  const isSample = (leaf: unknown): leaf is unknown =>
    isOpaque(leaf) ||
    (isFile(leaf) && leaf.sha256 === SOME_FILE.sha256) ||
    (isText(leaf) && leaf.includes(SOME_TEXT));
  if (typeof value !== "object" || value === null) return isSample(value);
  // Each item of a foreach may read the same long list.
  const pending = examined.get(value) ?? findLeaves(value, isSample).length > 0;
  examined.set(value, pending);
  return pending;
}

export function mayHaveOtherKeys(value: unknown): boolean {
  return value === ANYTHING || (isRecord(value) && isPending(value));
}

export function sampleOf(schema: JsonSchema | undefined): unknown {
  if (!schema || schema.anyOf) return ANYTHING;
  if (takesFiles(schema)) return isFileInput(schema) ? SOME_FILE : [SOME_FILE];
  if (schema.type === "string") return SOME_TEXT;
  if (schema.type === "array") return [sampleOf(schema.items)];
  const keys = new Set([...Object.keys(schema.properties ?? {}), ...(schema.required ?? [])]);
  if (keys.size === 0) return ANYTHING;
  return Object.fromEntries([...keys].map((key) => [key, sampleOf(propertyOf(schema, key))]));
}

export function sampleOutput({ agent, model, tool, mapping, outputSchema }: Target): unknown {
  const schema = outputSchema ?? tool?.outputSchema ?? model?.info.outputSchema;
  if (schema || !agent.outputType || agent.outputType === "json")
    return markMainFile(sampleOf(schema), model?.provider.mainKeys);
  if (agent.outputType === "text") return SOME_TEXT;
  const given = [...Object.keys(agent.defaults ?? {}), ...mapping.inputs.map(({ name }) => name)];
  const mayBeList = given.some((name) => OUTPUT_COUNTS.includes(name));
  return mayBeList ? ANYTHING : SOME_FILE;
}

/** A sample that stands for either of two values. */
export function either(a: unknown, b: unknown): unknown {
  if (isDeepStrictEqual(a, b)) return a;
  if (isText(a) && isText(b)) return SOME_TEXT;
  if (isFile(a) && isFile(b)) return SOME_FILE;
  return [a, b].some((value) => isRecord(value) || (isOpaque(value) && value !== NO_KEYS))
    ? ANYTHING
    : NO_KEYS;
}

/** Like `conformInputs`, but checks only the type of a value that is not known yet. */
export function conformKnown(
  inputs: Record<string, unknown>,
  schema: JsonSchema,
  recipient: Recipient,
): Record<string, unknown> {
  const entries = Object.entries(inputs);
  for (const [name, value] of entries) {
    const wanted = propertyOf(schema, name);
    if (!wanted || !isPending(value)) continue;
    if (Array.isArray(value) && isFileInput(itemsOf(wanted))) {
      const paths = value.filter((item) => isText(item) && item !== "" && !isPending(item));
      for (const path of paths) conformInput(name, path, { format: "uri" }, recipient);
    }
    if (couldFit(value, wanted)) continue;
    const problem = `must be ${describeSchema(wanted)}, but would be ${describeValue(value)}`;
    throw new BadInput(name, "type_mismatch", `Input "${name}" of ${recipient.label} ${problem}.`);
  }
  const known = Object.fromEntries(entries.filter(([, value]) => !isPending(value)));
  return { ...inputs, ...conformInputs(known, schema, recipient) };
}

function couldFit(value: unknown, schema: JsonSchema): boolean {
  if (isOpaque(value) || (Array.isArray(value) && value.some(isOpaque))) return true;
  if (isFile(value) || isFileList(value)) return takesFiles(schema) || allows(schema, "object", "array");
  if (mainPartOf(value) !== value && takesFiles(schema)) return true;
  if (isText(value)) return takesFiles(schema) || allows(schema, "string", "number", "integer", "boolean");
  return allows(schema, Array.isArray(value) ? "array" : "object");
}
