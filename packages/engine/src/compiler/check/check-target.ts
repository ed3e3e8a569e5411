import { DefinitionError, isRecord } from "@replicate-agent/core";
import { assertKnownInputs } from "../../values/schema/conform.js";
import { propertyOf, takesFiles } from "../../values/schema/shape.js";
import type { MappedInput } from "../../workflow/expressions.js";
import type { Scope } from "../expression-scope.js";
import { bindingSchema, type Given, gather, labelOf, withSecrets } from "../inputs/bind-input.js";
import { agentInput, type Inputs, modelInput } from "../inputs/build.js";
import { assertPriced } from "../pricing.js";
import type { Target } from "../target.js";
import { assertNoShellVariables, assertNoStrayHoles } from "./check-constants.js";
import { attempt, observerOf, readPrevious, type Walk } from "./context.js";
import { noteInputSecrets, notePayloadSecrets, noteWrittenSecrets } from "./find-secrets.js";
import { previewInput } from "./preview.js";
import { ANY_INPUT, conformKnown, isOpaque, isPending, SOME_TEXT } from "./samples.js";

/** Builds a target's input from samples, the way a run would, without calling anything. Gives it if it can be foreseen. */
export function checkTarget(target: Target, scope: Scope, walk: Walk): Given | undefined {
  const { agent, site, prefix } = target;
  const { findings, reach } = walk;
  noteWrittenSecrets(findings, target, scope);
  if (
    agent.handler &&
    !agent.inputSchema &&
    !agent.model &&
    !agent.defaults &&
    target.mapping.inputs.length === 0 &&
    isOpaque(scope.flow.value)
  ) {
    // It takes whatever comes, and nothing is known of that.
    readPrevious(walk);
    return undefined;
  }
  const observer = observerOf(walk, site);
  const schema = bindingSchema(target);

  if (target.unavailable) {
    const own = agent.origin && { label: `agent "${agent.safeName}"`, origin: agent.origin };
    findings.problem(target.unavailable, own ?? site, reach, [prefix ? "fallback" : "agent", "model"]);
  }
  if (walk.options.budgeted) attempt(walk, site, "", () => assertPriced(target));

  warnOfRunningTimePrice(target, walk);
  if (target.outputSchema && takesFiles(target.model?.info.outputSchema ?? {})) {
    const error = new DefinitionError(
      `${agent.model} makes files, so an output_schema has no answer to read.`,
      { code: "invalid_option" },
    );
    findings.problem(error, site, reach, [`${prefix}output_schema`]);
  }

  let current: string | undefined;
  const previewed = (input: MappedInput, within: Scope): unknown => {
    current = input.name;
    return previewInput(input, within, observer, propertyOf(schema, input.name));
  };
  try {
    assertNames(target);
    for (const input of target.mapping.inputs) {
      current = input.name;
      assertNoStrayHoles(input, scope);
      if (input.kind === "with") assertNoShellVariables(input.name, input.value, target);
    }
    for (const [name, value] of Object.entries(agent.defaults ?? {})) {
      current = name;
      assertNoShellVariables(name, withSecrets(value, scope), target);
    }
    current = undefined;
    if (target.mapping.expressions.length === 0) {
      if (scope.flow.value === ANY_INPUT) takeWholeInput(target, walk);
      if (cannotForesee(scope) || target.unavailable) {
        observer.readsPrevious();
        conformConstants(target, scope, walk);
        return undefined;
      }
    }
    const notice = (message: string): void => findings.warn(site, message);
    const given = gather(target, scope, { cwd: walk.options.cwd, notice, read: previewed });
    current = undefined;
    if (given.usesPrevious) observer.readsPrevious();
    warnOfTextAsFile(target, given, walk);
    noteInputSecrets(findings.secrets, target, given.value);
    if (agent.handler && !isRecord(given.value) && isPending(given.value)) return given;
    const options = { openFile: walk.options.openFile, conform: conformKnown };
    const accepted = agentInput(target, given, options) as Inputs;
    notePayloadSecrets(findings, target, accepted);
    if (target.model && !agent.buildPayload) modelInput(target, accepted, given, options);
    return { ...given, value: accepted };
  } catch (error) {
    observer.readsPrevious();
    findings.inputProblem(error, target, reach, current);
    return undefined;
  }
}

/** The names that are written down can be checked whatever their values will be. */
function assertNames(target: Target): void {
  const { agent, mapping, model } = target;
  if (mapping.inputs.length === 0 && !agent.defaults) return;
  const names = mapping.inputs.map((input) => input.name);
  const transformed = agent.handler || agent.buildPayload;
  if (transformed && agent.inputSchema) assertKnownInputs(names, agent.inputSchema, labelOf(target));
  const sent = [...Object.keys(agent.defaults ?? {}), ...(transformed ? [] : names)];
  assertKnownInputs(sent, model?.info.inputSchema ?? {}, agent.model ?? "");
}

function warnOfRunningTimePrice({ agent, model, site }: Target, { findings }: Walk): void {
  if (agent.price?.perSecond === undefined || !model?.info.billedByOutput) return;
  const gives = agent.outputType ?? model.info.outputType;
  if (gives !== "video" && gives !== "audio") return;
  findings.warn(
    site,
    `per_second prices running time, but ${agent.model} is billed by the ${gives} that it makes. Did you mean per_output_second?`,
  );
}

function warnOfTextAsFile(target: Target, { value, fromPerson }: Given, { findings }: Walk): void {
  for (const [name, part] of Object.entries(isRecord(value) && !fromPerson ? value : {})) {
    if (part !== SOME_TEXT || !takesFiles(propertyOf(bindingSchema(target), name) ?? {})) continue;
    findings.warn(
      target.site,
      `"${name}" takes a file and would get text, which fails unless the text is a URL.`,
    );
  }
}

function cannotForesee({ flow: { value, members } }: Scope): boolean {
  if (isOpaque(value)) return true;
  const values = isRecord(value) ? Object.values(value) : [];
  const parts = members ?? (Array.isArray(value) ? value : values.length === 1 ? values : []);
  return parts.some(isOpaque);
}

function conformConstants(target: Target, scope: Scope, { options: { cwd, openFile } }: Walk): void {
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

function takeWholeInput(target: Target, { findings, reach }: Walk): void {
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
