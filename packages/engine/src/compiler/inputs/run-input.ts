import { InputError, isRecord } from "@replicate-agent/core";
import { hasKey, toData } from "../../values/data.js";
import {
  assertKnownInputs,
  assertRequiredInputs,
  conformInput,
  conformInputs,
  withoutUnset,
} from "../../values/schema/conform.js";
import { violation } from "../../values/schema/validate.js";
import { isTypo } from "../../values/typos.js";
import { at } from "../../workflow/source-location.js";
import { dueCalls } from "../forecast.js";
import type { Plan, ResolvedPlan } from "../plan.js";
import { schemaDefaults } from "./build.js";

/** Refuses a key that no step reads and that is a typing error for a declared input, whose default would be paid for in its place. */
export function assertNoMisspeltInput(plan: ResolvedPlan, given: unknown, input: unknown): void {
  const declared = Object.keys(plan.workflow.inputSchema?.properties ?? {});
  for (const key of isRecord(given) ? Object.keys(given) : []) {
    const meant =
      !declared.includes(key) && declared.find((name) => !hasKey(given, name) && isTypo(key, name));
    if (!meant || dueCalls(plan, { input, keys: new Set([key]), followsConditions: true }).length > 0)
      continue;
    throw new InputError(
      `The workflow has no input "${key}". Did you mean "${meant}"? If not, rename it, or give "${meant}" too.`,
      {
        code: "unknown_input",
      },
    );
  }
}

/** Gives the run's input as data, held to the workflow's schema if it declares one. Paths stay text until a step sends them. */
export function acceptRunInput({ workflow, location }: Plan, given: unknown): unknown {
  const input = toData(given === undefined ? {} : given, "The input");
  const schema = workflow.inputSchema;
  if (!schema) return input;
  const recipient = { label: "the workflow", openFile: (text: string) => text };
  return at(location, "input_schema", () => {
    if (!isRecord(input)) return conformInput("input", input, schema, recipient);
    const inputs = { ...schemaDefaults(schema), ...withoutUnset(input, schema) };
    if (schema.additionalProperties === false)
      assertKnownInputs(Object.keys(inputs), schema, recipient.label);
    assertRequiredInputs(Object.keys(inputs), schema, recipient.label);
    const conformed = conformInputs(inputs, schema, recipient);
    const anyValues = Object.fromEntries(Object.keys(schema.properties ?? {}).map((name) => [name, {}]));
    const reason = violation(conformed, { ...schema, properties: anyValues });
    if (reason) throw new InputError(`The input is not valid: ${reason}`, { code: "type_mismatch" });
    return conformed;
  });
}
