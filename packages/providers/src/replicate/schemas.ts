import { isPlainObject, type JsonSchema, type ModelInfo } from "@replicate-agent/core";
import type { Version } from "./replies.js";

type Components = Readonly<Record<string, unknown>>;

/** A version's schemas as plain JSON Schema, without references or Cog's and OpenAPI 3.0's own marks. */
export function schemasOf(
  version: Version | null | undefined,
): Pick<ModelInfo, "inputSchema" | "outputSchema"> {
  const components = version?.openapi_schema?.components?.schemas ?? {};
  const [input, output] = [components.Input, components.Output].map((schema) =>
    isPlainObject(schema) ? normalise(schema, components, []) : undefined,
  );
  return { inputSchema: input, outputSchema: output && isTokenList(output) ? { type: "string" } : output };
}

/** A few models yield tokens without the mark that says to join them, so any growing list of text counts. */
function isTokenList(schema: JsonSchema): boolean {
  const marked = schema["x-cog-array-display"] === "concatenate" || schema["x-cog-array-type"] === "iterator";
  return marked && schema.items?.type === "string" && schema.items.format !== "uri";
}

function normalise(node: unknown, components: Components, visiting: readonly string[]): JsonSchema {
  if (!isPlainObject(node)) return {};
  const { $ref, allOf, nullable: _nullable, title: _title, ...own } = node;
  const inner = (child: unknown): JsonSchema => normalise(child, components, visiting);
  const name = typeof $ref === "string" ? ($ref.split("/").at(-1) as string) : undefined;
  const referenced =
    name && !visiting.includes(name) ? normalise(components[name], components, [...visiting, name]) : {};
  const schema: Record<string, unknown> = Object.assign(
    {},
    referenced,
    ...(Array.isArray(allOf) ? allOf.map(inner) : []),
    own,
  );
  if (isPlainObject(own.properties)) {
    const properties = Object.entries(own.properties).map(([key, child]) => [key, inner(child)] as const);
    const order = (child: JsonSchema): number => Number(child["x-order"] ?? properties.length);
    schema.properties = Object.fromEntries(properties.sort(([, a], [, b]) => order(a) - order(b)));
  }
  if (own.items) schema.items = inner(own.items);
  if (isPlainObject(own.additionalProperties)) schema.additionalProperties = inner(own.additionalProperties);
  for (const keyword of ["anyOf", "oneOf"]) {
    const branches = own[keyword];
    if (Array.isArray(branches)) schema[keyword] = branches.map(inner);
  }
  if (schema["x-cog-secret"]) schema.format = "password";
  if (schema.default === null) delete schema.default;
  // Old models list the choices of a numeric input as strings.
  const numeric = schema.type === "integer" || schema.type === "number";
  if (Array.isArray(schema.enum)) schema.enum = [...new Set(numeric ? schema.enum.map(Number) : schema.enum)];
  return schema;
}
