import { isPlainObject, type JsonSchema } from "@replicate-agent/engine";

// Model APIs refuse a tool whose schema has references or a union at its root, and some then refuse the whole list.
// What is listed may therefore allow more than the real schema, which the engine still enforces.

const ONE_SCHEMA = [
  "items",
  "additionalProperties",
  "contains",
  "propertyNames",
  "not",
  "if",
  "then",
  "else",
];
const SCHEMA_LISTS = ["anyOf", "oneOf", "prefixItems", "items"];
const SCHEMA_MAPS = ["properties", "patternProperties", "dependentSchemas"];
const DROPPED = ["$schema", "$id", "$defs", "definitions"];
/** References to references can multiply without end. */
const MAX_REFERENCES = 1000;

/** The name of the one argument of a tool whose input is not an object. */
const WRAPPER = "input";

/** A plain object schema, with references inlined and no union at its root. */
export function portableSchema(schema: JsonSchema = {}): JsonSchema {
  const inlined = inline(schema);
  if (!takesObject(inlined))
    return { type: "object", properties: { [WRAPPER]: inlined }, required: [WRAPPER] };
  const { properties = {}, required = [], description, additionalProperties } = flatten(inlined);
  return {
    type: "object",
    ...(description && { description }),
    // `true` is a valid JSON Schema, but the SDK's clients reject it.
    properties: mapValues(properties, (property) => (isPlainObject(property) ? property : {})),
    ...(required.length > 0 && { required }),
    ...(additionalProperties !== undefined && { additionalProperties }),
  };
}

/** Converts a client's arguments, which follow `portableSchema(schema)`, to the input that `schema` describes. */
export function inputFrom(given: Record<string, unknown>, schema: JsonSchema = {}): unknown {
  return takesObject(inline(schema)) ? given : given[WRAPPER];
}

function inline(root: JsonSchema): JsonSchema {
  let followed = 0;
  const visit = (node: unknown, trail: readonly string[]): JsonSchema => {
    if (!isPlainObject(node)) return node as JsonSchema;
    const { $ref, allOf, ...own } = node;
    const inner = (child: unknown): JsonSchema => visit(child, trail);
    const entries = Object.entries(own).flatMap(([keyword, value]) => {
      if (DROPPED.includes(keyword) || value === undefined) return [];
      if (SCHEMA_LISTS.includes(keyword) && Array.isArray(value)) return [[keyword, value.map(inner)]];
      if (SCHEMA_MAPS.includes(keyword) && isPlainObject(value)) return [[keyword, mapValues(value, inner)]];
      return [[keyword, ONE_SCHEMA.includes(keyword) ? inner(value) : value]];
    });
    const parts = Array.isArray(allOf) ? allOf.map(inner) : [];
    // Where a schema refers to itself, anything is allowed.
    if (typeof $ref === "string" && !trail.includes($ref) && followed < MAX_REFERENCES) {
      followed += 1;
      parts.unshift(visit(resolveReference(root, $ref), [...trail, $ref]));
    }
    return [...parts.filter(isPlainObject), Object.fromEntries(entries)].reduce(mergeSchemas);
  };
  return visit(root, ["#"]);
}

function resolveReference(root: JsonSchema, reference: string): unknown {
  if (!reference.startsWith("#/")) return undefined;
  return decodeURIComponent(reference)
    .split("/")
    .slice(1)
    .reduce<unknown>((node, key) => Object(node)[key.replaceAll("~1", "/").replaceAll("~0", "~")], root);
}

function mergeSchemas(a: JsonSchema, b: JsonSchema): JsonSchema {
  const properties = { ...a.properties };
  for (const [name, property] of Object.entries(b.properties ?? {}))
    properties[name] = { ...properties[name], ...property };
  return {
    ...a,
    ...b,
    ...(a.properties && b.properties && { properties }),
    ...(a.required && b.required && { required: [...new Set([...a.required, ...b.required])] }),
  };
}

function branchesOf({ anyOf = [], oneOf = [] }: JsonSchema): JsonSchema[] {
  return [...anyOf, ...(oneOf as JsonSchema[])];
}

function takesObject(schema: JsonSchema): boolean {
  const branches = branchesOf(schema);
  if (schema.type !== undefined) return [schema.type].flat().includes("object");
  return branches.length === 0 || branches.some(takesObject);
}

/** A union as one object: it has every branch's properties, and requires what all of them require. */
function flatten(schema: JsonSchema): JsonSchema {
  const branches = branchesOf(schema).filter(takesObject).map(flatten);
  if (branches.length === 0) return schema;
  const names = new Set(branches.flatMap(({ properties = {} }) => Object.keys(properties)));
  const properties = Array.from(names, (name) => {
    const variants = branches.flatMap((branch) => branch.properties?.[name] ?? []);
    const distinct = [...new Map(variants.map((variant) => [JSON.stringify(variant), variant])).values()];
    return [name, distinct.length === 1 ? distinct[0] : { anyOf: distinct }];
  });
  const required = branches[0]?.required?.filter((name) =>
    branches.every((branch) => branch.required?.includes(name)),
  );
  return mergeSchemas({ properties: Object.fromEntries(properties), required: required ?? [] }, schema);
}

function mapValues(object: object, change: (value: unknown) => JsonSchema): Record<string, JsonSchema> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}
