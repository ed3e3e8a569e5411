import { isRecord, mapLeaves } from "@replicate-agent/core";
import { type Scope, valuesRead } from "../dataflow/scope.js";
import { bindingSchema } from "../inputs/gather.js";
import type { Target } from "../plan/target.js";
import { isSecretInput, type Secrets } from "../values/secrets.js";
import type { Findings } from "./findings.js";
import { isOpaque, isPending, SOME_TEXT } from "./samples.js";

// The run's input is journalled before any step runs, so the check has to find the secrets in it.

/** Those in the run's input, the agent's defaults and the step's mapping. */
export function noteWrittenSecrets(findings: Findings, target: Target, scope: Scope): void {
  const { secrets, searched } = findings;
  // Without a schema only the names count, and those are the same for every step.
  if (bindingSchema(target) || searched.size < searched.add(scope.input).size)
    noteSecrets(secrets, target, scope.input);
  noteSecrets(secrets, target, target.agent.defaults);
  for (const input of target.mapping.inputs) {
    if (!isSecret(target, input.name)) continue;
    const constant = input.kind === "with" && input.expressions.length === 0;
    noteKnown(secrets, constant ? input.value : valuesRead(input.expressions, scope));
  }
}

export function noteSecrets(secrets: Secrets, target: Target, inputs: unknown): void {
  if (!isRecord(inputs)) return;
  for (const name of Object.keys(inputs)) if (isSecret(target, name)) noteKnown(secrets, inputs[name]);
}

/** Only a payload function can say which of its inputs ends up in a secret one, so for such a model it is run early. */
export function notePayloadSecrets({ secrets, searches }: Findings, target: Target, inputs: unknown): void {
  const { buildPayload } = target.agent;
  const properties = buildPayload && target.model?.info.inputSchema?.properties;
  if (!properties || !Object.keys(properties).some((name) => isSecret(target, name))) return;
  const search = async (): Promise<void> =>
    noteSecrets(
      secrets,
      target,
      await buildPayload(mapLeaves(inputs, (leaf) => (isOpaque(leaf) ? SOME_TEXT : leaf))),
    );
  // It is given samples. If it throws on real values too, the step reports that.
  searches.push(search().catch(() => {}));
}

function isSecret({ agent, model }: Target, name: string): boolean {
  return isSecretInput(name, agent.inputSchema, model?.info.inputSchema);
}

function noteKnown(secrets: Secrets, value: unknown): void {
  secrets.add(mapLeaves(value, (leaf) => (isPending(leaf) ? null : leaf)));
}
