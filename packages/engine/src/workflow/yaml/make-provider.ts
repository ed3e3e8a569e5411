import type { JsonSchema, Provider, ProviderFactory } from "@replicate-agent/core";
import { DefinitionError, didYouMean, messageOf } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import { violation } from "../../values/schema/validate.js";
import { describeLocation } from "../source-location.js";
import type { ProviderSettings } from "./definitions.js";

/** Checks an entry under `providers` by its factory's own schema, and has the factory make it. */
export async function makeProvider(
  { type, origin, written, ...settings }: ProviderSettings,
  factories: Readonly<Record<string, ProviderFactory>>,
): Promise<Provider> {
  const refuse = (key: string, message: string, code: string, cause?: unknown): Error =>
    new DefinitionError(
      `${describeLocation({ label: `provider "${settings.name}"`, origin }, key)}: ${message}`,
      { code, cause },
    );

  const types = Object.keys(factories);
  const make = types.includes(type) ? factories[type] : undefined;
  if (!make) {
    const advice =
      didYouMean(type, types) ||
      (types.length > 0
        ? ` The types are: ${listOf(types)}.`
        : ` In a program, pass loadWorkflowsFile() a factory for it, as { providers: { "${type}": factory } }.`);
    throw refuse("type", `there is no type of provider "${type}".${advice}`, "invalid_provider");
  }

  const { settingsSchema } = make;
  const problem =
    settingsSchema &&
    problemWith(written, typeof settingsSchema === "function" ? await settingsSchema() : settingsSchema);
  if (problem) throw refuse(...problem);
  try {
    return await make(settings);
  } catch (cause) {
    throw refuse("", messageOf(cause), "invalid_provider", cause);
  }
}

function problemWith(
  written: ProviderSettings["written"],
  { properties = {}, required = [], additionalProperties }: JsonSchema,
): [key: string, message: string, code: string] | undefined {
  const known = Object.keys(properties);
  const unknown = additionalProperties ? undefined : Object.keys(written).find((key) => !known.includes(key));
  if (unknown !== undefined)
    return [
      unknown,
      `Unknown key "${unknown}".${didYouMean(unknown, known) || ` The keys here are: ${listOf(["type", ...known], 30)}.`}`,
      "unknown_key",
    ];

  const missing = required.find((key) => written[key] === undefined);
  if (missing !== undefined) return ["", `"${missing}" is required.`, "invalid_option"];
  for (const [key, value] of Object.entries(written)) {
    const reason = violation(value, properties[key] ?? {});
    if (reason) return [key, `"${key}" is not valid: ${reason}`, "invalid_option"];
  }
  return undefined;
}
