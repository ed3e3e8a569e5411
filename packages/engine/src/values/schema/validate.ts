import { type OutputUnit, type Schema, Validator } from "@cfworker/json-schema";
import { DefinitionError, isPlainObject, type JsonSchema, messageOf } from "@replicate-agent/core";
import { excerpt } from "@replicate-agent/core/internal";

const validators = new WeakMap<JsonSchema, Validator>();
const MAIN_KEYWORDS =
  /^(type|properties|required|items|enum|const|(any|one|all)Of|not|\$ref|pattern|format|description|(min|max)\w*)$/;
const WRAPPER = /^(\$ref|(any|one|all)Of)$/;
const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];

/** Why `value` breaks `schema`, or `undefined` if it does not. */
export function violation(value: unknown, schema: JsonSchema): string | undefined {
  const { errors } = validatorFor(schema).validate(value);
  if (errors.length === 0) return undefined;
  const deepest = errors.reduce((a, b) => (b.instanceLocation.length > a.instanceLocation.length ? b : a));
  const path = decodeURI(deepest.instanceLocation.slice(2)).replaceAll("/", ".");
  const reason = excerpt(reasonFor(deepest, errors), 300);
  return path ? `at ${path}, ${reason}` : reason;
}

/**
 * For `$ref`, `anyOf` and the like, the library's first error says only that a subschema failed. The allowed choices
 * are in later errors.
 */
function reasonFor(first: OutputUnit, errors: readonly OutputUnit[]): string {
  const causes = errors.filter(
    ({ instanceLocation, keyword }) => instanceLocation === first.instanceLocation && !WRAPPER.test(keyword),
  );
  const hasChoices = causes.some(({ keyword }) => keyword === "enum" || keyword === "const");
  const reported = WRAPPER.test(first.keyword) && hasChoices ? causes : [first];
  return [
    ...new Set(
      reported.map(({ error }) => error.replace(/^Instance (?=type )/, "its ").replace(/^Instance /, "it ")),
    ),
  ].join(" ");
}

/** Finds, before anything is spent, the mistakes that would make a schema throw or refuse every value. */
export function assertSchema(schema: JsonSchema, label: string): void {
  try {
    validatorFor(schema);
    const keys = Object.keys(schema);
    if (keys.length > 0 && !keys.some((key) => MAIN_KEYWORDS.test(key))) {
      throw new Error(
        `it has no type, so it would accept anything. Write { type: object, properties: { ${keys[0]}: { type: … } } }.`,
      );
    }
    assertKeywords(schema, schema);
  } catch (cause) {
    throw new DefinitionError(`${label} is not a valid JSON Schema: ${messageOf(cause)}`, {
      code: "invalid_schema",
      cause,
    });
  }
}

function assertKeywords(schema: unknown, root: JsonSchema): void {
  if (typeof schema === "boolean") return;
  if (!isPlainObject(schema))
    throw new Error(`${JSON.stringify(schema)} stands where a schema, such as { type: string }, belongs.`);
  const { type = [], pattern, $ref, properties, $defs, items, anyOf, oneOf, allOf } = schema;
  const wrongType = [type].flat().find((name) => !TYPES.includes(name as string));
  if (wrongType !== undefined)
    throw new Error(`type ${JSON.stringify(wrongType)} is not one of ${TYPES.join(", ")}.`);

  for (const keyword of ["required", "enum", "anyOf", "oneOf", "allOf"]) {
    if (!Array.isArray(schema[keyword] ?? [])) throw new Error(`${keyword} must be a list.`);
  }
  if (typeof pattern === "string") RegExp(pattern, "u");
  if (typeof $ref === "string" && referencedBy($ref, root) === undefined)
    throw new Error(`$ref ${$ref} points at nothing in it.`);

  const named = [properties, $defs].flatMap((group) => Object.values(group ?? {}));
  for (const child of [named, items, anyOf, oneOf, allOf].flat()) {
    if (child !== undefined) assertKeywords(child, root);
  }
}

/** The part of `root` that a `$ref` points at, if there is one. */
export function referencedBy(reference: string, root: JsonSchema): unknown {
  const [anchor, ...path] = decodeURIComponent(reference).split("/");
  const target = path.reduce<unknown>(
    (node, key) => (node as Record<string, unknown> | undefined)?.[key],
    root,
  );
  return anchor === "#" ? target : undefined;
}

function validatorFor(schema: JsonSchema): Validator {
  let validator = validators.get(schema);
  if (!validator) {
    // The library annotates the schema that it is given, so it gets a copy.
    validator = new Validator(JSON.parse(JSON.stringify(schema)) as Schema, "2020-12");
    validators.set(schema, validator);
  }
  return validator;
}
