import { isObject } from "../../server/json.js";
import type { InvalidField } from "../input-check.js";

type Shape = Record<string, { expected: string; required?: boolean; accepts(value: unknown): boolean }>;

const WEBHOOK_EVENTS = ["start", "output", "logs", "completed"];

export const INPUT_BODY: Shape = {
  input: { expected: "an object", required: true, accepts: isObject },
  stream: { expected: "a boolean", accepts: (value) => typeof value === "boolean" },
  webhook: { expected: "a string", accepts: (value) => typeof value === "string" },
  webhook_events_filter: {
    expected: `a list of ${WEBHOOK_EVENTS.join(", ")}`,
    accepts: (value) => Array.isArray(value) && value.every((event) => WEBHOOK_EVENTS.includes(event)),
  },
};

export const VERSION_BODY: Shape = {
  ...INPUT_BODY,
  version: { expected: "a string", required: true, accepts: (value) => typeof value === "string" },
};

/** Unlike a model's input, the body around it allows no unknown fields. */
export function checkBody(body: Record<string, unknown>, shape: Shape): InvalidField[] {
  const unknown = Object.keys(body)
    .filter((field) => !Object.hasOwn(shape, field))
    .map((field) => ({ type: "additionalProperties", field, description: `${field} is not allowed` }));
  const wrong = Object.entries(shape).flatMap(([field, { expected, required, accepts }]) => {
    if (field in body)
      return accepts(body[field]) ? [] : [{ type: "type", field, description: `Must be ${expected}` }];
    return required ? [{ type: "required", field, description: `${field} is required` }] : [];
  });
  return [...unknown, ...wrong];
}
