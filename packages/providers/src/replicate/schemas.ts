import { isPlainObject, type JsonSchema, type ModelInfo } from "@replicate-agent/core";
import { inlineReferences } from "../jobs/openapi.js";
import type { Version } from "./replies.js";

/** A version's schemas as plain JSON Schema, without references or Cog's and OpenAPI 3.0's own marks. */
export function schemasOf(
  version: Version | null | undefined,
): Pick<ModelInfo, "inputSchema" | "outputSchema"> {
  const components = version?.openapi_schema?.components?.schemas ?? {};
  const [input, output] = [components.Input, components.Output].map((schema) =>
    isPlainObject(schema) ? inlineReferences(schema, components, normalise) : undefined,
  );
  return { inputSchema: input, outputSchema: output && isTokenList(output) ? { type: "string" } : output };
}

/** A few models yield tokens without the mark that says to join them, so any growing list of text counts. */
function isTokenList(schema: JsonSchema): boolean {
  const marked = schema["x-cog-array-display"] === "concatenate" || schema["x-cog-array-type"] === "iterator";
  return marked && schema.items?.type === "string" && schema.items.format !== "uri";
}

function normalise({ nullable: _nullable, title: _title, ...schema }: Record<string, unknown>): JsonSchema {
  if (isPlainObject(schema.properties)) {
    const properties = Object.entries(schema.properties as Record<string, JsonSchema>);
    const order = (child: JsonSchema): number => Number(child["x-order"] ?? properties.length);
    schema.properties = Object.fromEntries(properties.sort(([, a], [, b]) => order(a) - order(b)));
  }
  if (schema["x-cog-secret"]) schema.format = "password";
  if (schema.default === null) delete schema.default;
  // Old models list the choices of a numeric input as strings.
  const numeric = schema.type === "integer" || schema.type === "number";
  if (Array.isArray(schema.enum)) schema.enum = [...new Set(numeric ? schema.enum.map(Number) : schema.enum)];
  return schema;
}
