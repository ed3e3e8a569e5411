import { DefinitionError, messageOf } from "../errors.js";
import { isPlainObject, type JsonSchema } from "../json.js";

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type ValidationResult<T> =
  { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/**
 * The part of Standard Schema and Standard JSON Schema that is used here. zod 4.2 and later provide it. `T` is what the
 * schema gives after its defaults and transforms, and `Given` is what it takes.
 */
export interface TypedSchema<T = unknown, Given = unknown> {
  readonly "~standard": {
    readonly types?: { readonly input: Given } | undefined;
    readonly validate: (value: unknown) => ValidationResult<T> | Promise<ValidationResult<T>>;
    readonly jsonSchema: {
      readonly input: (options: { target: "draft-2020-12" }) => Record<string, unknown>;
    };
  };
}

export type Schema<T = unknown, Given = unknown> = JsonSchema | TypedSchema<T, Given>;

export function isTypedSchema(schema: unknown): schema is TypedSchema {
  return (
    typeof schema === "object" &&
    schema !== null &&
    "~standard" in schema &&
    // zod's own `toJSONSchema()` gives plain data with a hidden `~standard`.
    !Object.hasOwn(schema, "$schema")
  );
}

export function toJsonSchema(schema: Schema, label: string): JsonSchema {
  if (!isTypedSchema(schema)) {
    if (isPlainObject(schema)) return schema;
    throw new DefinitionError(`${label} must be a JSON Schema or a zod schema.`, { code: "invalid_schema" });
  }
  try {
    const { $schema: _dialect, ...json } = schema["~standard"].jsonSchema.input({ target: "draft-2020-12" });
    return json;
  } catch (cause) {
    throw new DefinitionError(
      `${label} cannot be written as JSON Schema (${messageOf(cause)}). Use zod 4.2 or later, and JSON types.`,
      { code: "invalid_schema", cause },
    );
  }
}
