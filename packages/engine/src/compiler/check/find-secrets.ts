import type { JsonSchema } from "@replicate-agent/core";
import { mapLeaves } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { isSecretInput } from "../../values/credential-names.js";
import { hasKey } from "../../values/data.js";
import type { Secrets } from "../../values/secrets.js";
import type { MappedInput } from "../../workflow/expressions.js";
import type { ExpressionScope } from "../expression-scope.js";
import { valuesRead } from "../expression-scope.js";
import type { Target } from "../target.js";
import type { Findings } from "./findings.js";
import { isOpaque, isPending, SOME_TEXT } from "./samples.js";

// The run's input is journalled before any step runs, so the check has to find the secrets in it.

/**
 * Notes the secrets that the target's schemas mark in the run's input, and those in the agent's defaults and the step's
 * mapping.
 */
export function noteWrittenSecrets({ secrets }: Findings, target: Target, scope: ExpressionScope): void {
  const schemas = schemasOf(target);
  const isSecret = (name: string): boolean => isSecretInput(name, ...schemas);
  const { input } = scope;
  for (const schema of schemas) {
    for (const name of Object.keys(schema?.properties ?? {}))
      if (hasKey(input, name) && isSecret(name)) noteKnown(secrets, input[name]);
  }
  noteInputSecrets(secrets, target, target.agent.defaults);
  for (const input of target.mapping.inputs) {
    if (input.kind === "with" && input.expressions.length === 0)
      noteInputSecrets(secrets, target, { [input.name]: input.value });
    else if (isSecret(input.name)) noteKnown(secrets, readIfPossible(input, scope));
  }
}

export function noteInputSecrets(secrets: Secrets, target: Target, inputs: unknown): void {
  noteSecrets(secrets, inputs, ...schemasOf(target));
}

export function noteSecrets(secrets: Secrets, inputs: unknown, ...schemas: (JsonSchema | undefined)[]): void {
  if (inputs !== undefined) secrets.addFromInput(withoutSamples(inputs), ...schemas);
}

/**
 * Runs the payload function early if the model has a secret input, since only that function knows which value goes
 * there.
 */
export function notePayloadSecrets({ secrets, searches }: Findings, target: Target, inputs: unknown): void {
  const { buildPayload } = target.agent;
  const properties = buildPayload && target.model?.info.inputSchema?.properties;
  if (!properties || !Object.keys(properties).some((name) => isSecretInput(name, ...schemasOf(target))))
    return;
  const search = async (): Promise<void> =>
    noteInputSecrets(
      secrets,
      target,
      await buildPayload(mapLeaves(inputs, (leaf) => (isOpaque(leaf) ? SOME_TEXT : leaf))),
    );
  // The function is given samples, so its errors are ignored. If it throws on real values too, the step reports that.
  searches.push(search().catch(() => {}));
}

function schemasOf({ agent, model }: Target): (JsonSchema | undefined)[] {
  return [agent.inputSchema, model?.info.inputSchema];
}

/** Ignores errors, because an unset variable is reported with its line when the input is checked. */
function readIfPossible({ expressions }: MappedInput, scope: ExpressionScope): unknown {
  try {
    return valuesRead(expressions, scope);
  } catch {
    return undefined;
  }
}

function noteKnown(secrets: Secrets, value: unknown): void {
  secrets.add(withoutSamples(value));
}

/** Blanks out samples, and templates in any syntax, since a template only names a secret and is not one itself. */
function withoutSamples(value: unknown): unknown {
  return mapLeaves(value, (leaf) =>
    isPending(leaf) || (isText(leaf) && /\{\s*secrets\.|^\$\{[A-Z_]+\}$/.test(leaf)) ? null : leaf,
  );
}
