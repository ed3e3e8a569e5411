import type { JsonSchema } from "@replicate-agent/core";

/** The JSON types that a schema allows; empty if it does not say. */
export function typesOf(schema: JsonSchema): string[] {
  if (schema.type !== undefined) return [schema.type].flat();
  const branches = schema.anyOf?.map(typesOf) ?? [];
  return branches.some((types) => types.length === 0) ? [] : branches.flat();
}

export function allows(schema: JsonSchema, ...types: string[]): boolean {
  const allowed = typesOf(schema);
  return allowed.length === 0 || types.some((type) => allowed.includes(type));
}

export function isFileInput(schema: JsonSchema | undefined): boolean {
  return schema?.format === "uri" || (schema?.anyOf?.some(isFileInput) ?? false);
}

/** Whether a file input also takes the text that such a file would hold. */
export function takesTextOrFile({ anyOf = [] }: JsonSchema): boolean {
  return anyOf.some(isFileInput) && anyOf.some(({ type, format }) => type === "string" && !format);
}

export function itemsOf(schema: JsonSchema): JsonSchema | undefined {
  return schema.items ?? schema.anyOf?.find((branch) => branch.items)?.items;
}

/** A file input, or a list of them. */
export function takesFiles(schema: JsonSchema): boolean {
  return isFileInput(schema) || isFileInput(itemsOf(schema));
}

/** A schema that lists no properties may still describe some by the pattern of their names. */
export function propertyOf(schema: JsonSchema | undefined, name: string): JsonSchema | undefined {
  if (schema?.properties) return Object.hasOwn(schema.properties, name) ? schema.properties[name] : undefined;
  if (!schema?.patternProperties) return undefined;
  return Object.entries(schema.patternProperties).find(([pattern]) => RegExp(pattern, "u").test(name))?.[1];
}

/** What a schema wants, in words that follow "must be". */
export function describeSchema(schema: JsonSchema): string {
  if (isFileInput(schema)) return "a file or a URL";
  if (takesFiles(schema)) return "a list of files or URLs";
  const words: Record<string, string> = {
    string: "text",
    integer: "a whole number",
    number: "a number",
    boolean: "true or false",
    array: "a list",
    object: "an object",
  };
  return typesOf(schema)
    .map((type) => words[type] ?? type)
    .join(" or ");
}
