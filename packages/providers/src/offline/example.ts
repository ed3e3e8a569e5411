import type { JsonSchema } from "@replicate-agent/core";

const MAX_DEPTH = 8;

/** A value that fits `schema`, with `text` for its strings. Patterns and formats are not followed. */
export function exampleOf(
  schema: JsonSchema,
  text: string,
  root: JsonSchema = schema,
  depth: number = 0,
): unknown {
  const inner = (child: JsonSchema | undefined): unknown => exampleOf(child ?? {}, text, root, depth + 1);
  const number = (keyword: string): number | undefined =>
    typeof schema[keyword] === "number" ? schema[keyword] : undefined;
  if (depth > MAX_DEPTH * 2) return null;
  if ("const" in schema) return schema.const;
  if (schema.enum) return schema.enum[0];
  if (typeof schema.$ref === "string") {
    return inner(
      schema.$ref
        .split("/")
        .slice(1)
        .reduce((node, key) => node?.[key] as JsonSchema, root),
    );
  }
  const [branch] = (schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []) as JsonSchema[];
  if (branch) return inner(branch);
  const keys = new Set([
    ...(depth < MAX_DEPTH ? Object.keys(schema.properties ?? {}) : []),
    ...(schema.required ?? []),
  ]);
  switch ([schema.type ?? (keys.size > 0 ? "object" : "string")].flat()[0]) {
    case "object":
      return Object.fromEntries([...keys].map((key) => [key, inner(schema.properties?.[key])]));
    case "array": {
      const wanted = depth < MAX_DEPTH ? Math.min(2, number("maxItems") ?? 2) : 0;
      return Array.from({ length: Math.max(number("minItems") ?? 0, wanted) }, () => inner(schema.items));
    }
    case "integer":
    case "number": {
      // The example is the top of the range, so that conditions such as `score > 0.7` let the rest of a workflow run.
      const above = number("exclusiveMinimum");
      const below = number("exclusiveMaximum");
      const low = number("minimum") ?? (above === undefined ? undefined : above + 1);
      if (below === undefined) return number("maximum") ?? Math.max(low ?? 1, 1);
      const floor = number("minimum") ?? above ?? below - 1;
      return schema.type === "integer" ? Math.ceil(below) - 1 : below - (below - floor) / 10;
    }
    case "boolean":
      return true;
    case "null":
      return null;
    default:
      return text.padEnd(number("minLength") ?? 0, ".").slice(0, number("maxLength"));
  }
}
