import { type Schema, Validator } from "@cfworker/json-schema";
import { mapStrings } from "../server/json.js";
import type { ModelInput } from "./model.js";

/** One entry of a 422 reply's `invalid_fields`. */
export interface InvalidField {
  type: string;
  field: string;
  description: string;
}

export type InputCheck = (input: ModelInput) => InvalidField[];

type Definitions = Record<string, Schema>;
type ValueCheck = (value: unknown) => Omit<InvalidField, "field"> | undefined;

const DEFINITIONS = "#/$defs/";

/**
 * Checks inputs against a model's Input schema. The check accepts what Replicate accepted in recorded predictions:
 * unknown keys, numbers as strings, enum values of the other type, and null for "unset".
 */
export function compileInputCheck(schemas: Record<string, object> = {}): InputCheck {
  // Under `$defs` the validator also finds components named like a keyword, such as `type` or `format`.
  const definitions = mapStrings(schemas, (text) =>
    text.replace(/^#\/components\/schemas\//, DEFINITIONS),
  ) as Definitions;
  const { properties = {}, required = [] } = definitions.Input ?? {};
  const checks = Object.entries(properties).map(
    ([name, schema]) => [name, compileValueCheck(schema as Schema, definitions)] as const,
  );

  return (input) => [
    ...required
      .filter((name) => input[name] == null)
      .map((name) => ({ type: "required", field: "input", description: `${name} is required` })),
    ...checks.flatMap(([name, check]) => {
      const violation = input[name] == null ? undefined : check(input[name]);
      return violation ? [{ ...violation, field: `input.${name}` }] : [];
    }),
  ];
}

function compileValueCheck(schema: Schema, definitions: Definitions): ValueCheck {
  const { enum: choices, format, items, ...rest } = flatten(schema, definitions);
  if (choices) {
    const description = `Must be one of: ${choices.map((choice) => JSON.stringify(choice)).join(", ")}`;
    return (value) =>
      typeof value !== "object" && choices.map(String).includes(String(value))
        ? undefined
        : { type: "enum", description };
  }

  const validator = new Validator({ ...rest, $defs: definitions });
  const checkItem = items && compileValueCheck(items as Schema, definitions);
  const wantsNumber = rest.type === "integer" || rest.type === "number";
  return (value) => {
    const [error] = validator.validate(wantsNumber ? readNumber(value) : value).errors;
    if (error) return { type: error.keyword, description: error.error };
    if (format === "uri" && !isFileUrl(String(value))) {
      return { type: "format", description: "Must be an http(s) or data URL" };
    }
    return checkItem && Array.isArray(value) ? value.map(checkItem).find(Boolean) : undefined;
  };
}

/** Merges in what `$ref` and `allOf` point to, which is where Cog puts an enum and its type. */
function flatten({ $ref, allOf = [], ...own }: Schema, definitions: Definitions): Schema {
  const target = $ref && definitions[$ref.slice(DEFINITIONS.length)];
  const parts = target ? [target, ...allOf] : allOf;
  return Object.assign({}, ...parts.map((part) => flatten(part, definitions)), own);
}

function readNumber(value: unknown): unknown {
  return typeof value === "string" && value.trim() && Number.isFinite(Number(value)) ? Number(value) : value;
}

function isFileUrl(text: string): boolean {
  return /^data:[^,]*,/.test(text) || (/^https?:\/\//.test(text) && URL.canParse(text));
}
