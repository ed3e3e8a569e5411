import { DefinitionError, type FileValue, isRecord } from "@replicate-agent/core";
import { estimate, pricingOf } from "../calls/cost.js";
import type { MappedInput } from "../dataflow/compile.js";
import type { Scope } from "../dataflow/scope.js";
import { agentInput, type Inputs, modelInput } from "../inputs/build.js";
import { bindingSchema, gather, labelOf } from "../inputs/gather.js";
import type { Target } from "../plan/target.js";
import { assertKnownInputs } from "../schema/conform.js";
import { propertyOf } from "../schema/shape.js";
import { notePayloadSecrets, noteSecrets, noteWrittenSecrets } from "./find-secrets.js";
import type { Findings, Reach } from "./findings.js";
import { type Observer, previewInput } from "./preview.js";
import { ANY_INPUT, conformKnown, isOpaque, isPending } from "./samples.js";

export interface TargetCheck {
  readonly findings: Findings;
  readonly observer: Observer;
  readonly reach: Reach;
  readonly cwd: string;
  readonly budgeted: boolean;
  readonly openFile: (path: string) => FileValue;
}

/** Builds a target's input from samples, the way a run would, without calling anything. */
export async function checkTarget(target: Target, scope: Scope, check: TargetCheck): Promise<void> {
  const { agent, site, prefix } = target;
  const { findings, observer, reach } = check;
  const schema = bindingSchema(target);
  noteWrittenSecrets(findings.secrets, target, scope);

  if (target.unavailable) {
    const own = agent.origin && { label: `agent "${agent.safeName}"`, origin: agent.origin };
    findings.problem(target.unavailable, own ?? site, reach, [prefix ? "fallback" : "agent", "model"]);
  }
  if (agent.handler && target.timeout !== undefined && !prefix) {
    findings.warn(site, "A timeout covers a model call, so it does not stop this function.", "timeout");
  }
  if (check.budgeted && target.model && estimate(pricingOf(target), 1) === undefined) {
    const advice = "Give it an estimated_cost, or a price with per_output.";
    const error = new DefinitionError(`A budget cannot be kept: ${agent.model} has no estimate. ${advice}`, {
      code: "unpriced",
    });
    findings.problem(error, site, reach, []);
  }

  let current: string | undefined;
  const previewed = (input: MappedInput): unknown => {
    current = input.name;
    return previewInput(input, scope, observer, propertyOf(schema, input.name));
  };
  try {
    assertNames(target);
    if (target.mapping.expressions.length === 0) {
      observer.readsPrevious();
      if (scope.flow.value === ANY_INPUT) takeWholeInput(target, check);
      if (cannotForesee(scope) || target.unavailable) {
        conformConstants(target, scope, check);
        return;
      }
    }
    const notice = (message: string): void => findings.warn(site, message);
    const given = gather(target, scope, { cwd: check.cwd, notice, read: previewed });
    current = undefined;
    noteSecrets(findings.secrets, target, given.value);
    if (agent.handler && !isRecord(given.value) && isPending(given.value)) return;
    const options = { openFile: check.openFile, conform: conformKnown };
    const accepted = agentInput(target, given, options) as Inputs;
    await notePayloadSecrets(findings.secrets, target, accepted);
    if (target.model && !agent.buildPayload) modelInput(target, accepted, given, options);
  } catch (error) {
    findings.inputProblem(error, target, reach, current);
  }
}

/** The names that are written down can be checked whatever their values will be. */
function assertNames(target: Target): void {
  const { agent, mapping, model } = target;
  const names = mapping.inputs.map((input) => input.name);
  const transformed = agent.handler || agent.buildPayload;
  if (transformed && agent.inputSchema) assertKnownInputs(names, agent.inputSchema, labelOf(target));
  const sent = [...Object.keys(agent.defaults ?? {}), ...(transformed ? [] : names)];
  assertKnownInputs(sent, model?.info.inputSchema ?? {}, agent.model ?? "");
}

function cannotForesee({ flow: { value, members } }: Scope): boolean {
  const values = isRecord(value) ? Object.values(value) : [];
  return isOpaque(value) || ((members !== undefined || values.length === 1) && values.some(isOpaque));
}

function conformConstants(target: Target, scope: Scope, { cwd, openFile }: TargetCheck): void {
  const schema = target.agent.buildPayload ? target.agent.inputSchema : bindingSchema(target);
  if (!schema || target.mapping.inputs.length === 0) return;
  const nothing = { ...scope, flow: { value: {}, fromPerson: true } };
  const given = gather({ ...target, spreadsInput: true }, nothing, { cwd, notice: () => {} });
  const constants = given.value as Inputs;
  conformKnown(constants, schema, {
    label: labelOf(target),
    openFile: (text) => openFile(given.pathOf(text) ?? text),
  });
}

function takeWholeInput(target: Target, { findings, reach }: TargetCheck): void {
  const schema = bindingSchema(target);
  const preset = {
    ...target.agent.defaults,
    ...Object.fromEntries(target.mapping.inputs.map(({ name }) => [name])),
  };
  for (const [name, property] of Object.entries(schema?.properties ?? {})) {
    const required = (schema?.required?.includes(name) || name === "prompt") && !Object.hasOwn(preset, name);
    findings.needsInput(name, property, required && reach === "surely");
  }
}
