import { compact, isPlainObject, type JsonSchema, type ModelInfo } from "@replicate-agent/core";
import { inlineReferences } from "../jobs/openapi.js";
import { markFileInputs, markFileOutputs, UNKNOWN_INPUTS } from "./file-schemas.js";

export type Schemas = Pick<ModelInfo, "inputSchema" | "outputSchema">;

const JSON_SCHEMA = ["content", "application/json", "schema"];

/** An endpoint's schemas as plain JSON Schema. The document may lack either, or refer to it in vain. */
export function schemasOf(document: unknown): Schemas {
  const components = Object(at(document, "components", "schemas"));
  const paths = Object.entries(Object(at(document, "paths")));
  const submit = paths
    .map(([, operations]) => at(operations, "post", "requestBody", ...JSON_SCHEMA))
    .find(Boolean);
  const [, result] = paths.find(([path]) => path.endsWith("/requests/{request_id}")) ?? [];
  const [input, output] = [submit, at(result, "get", "responses", "200", ...JSON_SCHEMA)]
    .map((schema) => inlineReferences(schema, components, normalise))
    .map((schema) => (Object.keys(schema).length > 0 ? schema : undefined));
  return {
    inputSchema: input ? markFileInputs(input) : UNKNOWN_INPUTS,
    outputSchema: output && markFileOutputs(output),
  };
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((node, key) => (isPlainObject(node) ? node[key] : undefined), value);
}

function normalise({
  title: _title,
  nullable,
  "x-fal-order-properties": order,
  ...schema
}: Record<string, unknown>): JsonSchema {
  if (schema.default === null) delete schema.default;
  if (typeof schema.pattern === "string" && !isRegExp(schema.pattern)) delete schema.pattern;
  if (typeof schema.description === "string")
    schema.description = schema.description.trim().replaceAll(/\s+/g, " ");
  const { properties } = schema;
  if (Array.isArray(order) && isPlainObject(properties)) {
    const listed = order.filter((name) => Object.hasOwn(properties, name));
    schema.properties = { ...Object.fromEntries(listed.map((name) => [name, undefined])), ...properties };
  }
  return nullable === true ? orNull(schema) : withoutNullBranch(schema);
}

/**
 * fal writes an optional value as a choice between its schema and null, which would hide the value's fields and choices
 * from the engine. Null stays allowed, since it can mean something else than the default does.
 */
function withoutNullBranch(schema: JsonSchema): JsonSchema {
  const { anyOf, ...own } = schema;
  const [only, ...others] = anyOf?.filter(({ type }) => type !== "null") ?? [];
  if (only?.type === undefined || others.length > 0 || "const" in only) return schema;
  return anyOf?.length === 1 ? { ...only, ...own } : orNull({ ...only, ...own });
}

function orNull(schema: JsonSchema): JsonSchema {
  const { type, enum: choices } = schema;
  return compact({
    ...schema,
    type: type && [...new Set([type, "null"].flat())],
    enum: choices && [...new Set([...choices, null])],
  });
}

/** The patterns are written for Python. One that JavaScript cannot read is left for fal to check. */
function isRegExp(pattern: string): boolean {
  try {
    RegExp(pattern, "u");
    return true;
  } catch {
    return false;
  }
}
