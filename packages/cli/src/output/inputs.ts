import type { JsonSchema } from "@replicate-agent/engine";
import type { Row } from "./table.js";

/** An indented row for each input of a schema: its name, its type, whether it is needed, and what it is for. */
export function inputRows({ properties = {}, required = [] }: JsonSchema): Row[] {
  return Object.entries(properties).map(([name, schema]) => {
    const notes = [
      schema.description,
      schema.enum && `One of: ${schema.enum.join(", ")}.`,
      schema.minimum !== undefined && `Minimum: ${schema.minimum}.`,
      schema.maximum !== undefined && `Maximum: ${schema.maximum}.`,
      schema.default !== undefined && `Default: ${JSON.stringify(schema.default)}.`,
    ];
    const need = required.includes(name) ? "required" : "optional";
    return ["", name, typeOf(schema), need, notes.filter(Boolean).join(" ")];
  });
}

/** What a model gives, such as "list of file", with the keys of an object. */
export function outputOf(schema: JsonSchema): string {
  const parts = Object.entries(schema.properties ?? {}).map(([key, part]) => `${key}: ${typeOf(part)}`);
  return parts.length > 0 ? `{ ${parts.join(", ")} }` : typeOf(schema);
}

function typeOf({ type, format, items, anyOf }: JsonSchema): string {
  if (format === "uri") return "file";
  if (format === "password") return "secret";
  if (items) return `list of ${typeOf(items)}`;
  return (anyOf?.map(typeOf) ?? [type ?? "any"].flat()).join(" or ");
}
