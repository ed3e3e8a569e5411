import { DefinitionError, isRecord } from "@replicate-agent/core";
import { assertKnownInputs } from "../../values/schema/conform.js";
import { propertyOf, takesFiles, takesTextOrFile } from "../../values/schema/shape.js";
import type { MappedInput } from "../../workflow/expressions.js";
import type { ExpressionScope } from "../expression-scope.js";
import { type BoundInput, bindInput, bindingSchema, labelOf, withSecrets } from "../inputs/bind-input.js";
import { agentInput, type Inputs, modelInput } from "../inputs/build.js";
import type { Target } from "../target.js";
import { assertNoShellVariables, assertNoStrayTemplates } from "./check-constants.js";
import { checkPrice } from "./check-prices.js";
import { checkTools } from "./check-tools.js";
import { type CheckContext, observerOf } from "./context.js";
import { noteInputSecrets, notePayloadSecrets, noteWrittenSecrets } from "./find-secrets.js";
import { previewInput } from "./preview.js";
import { ANY_INPUT, conformKnown, isOpaque, isPending, SOME_TEXT } from "./samples.js";

/**
 * Builds a target's input from samples as a run would, without calling anything. It gives the input if it can be
 * predicted.
 */
export function checkTarget(
  target: Target,
  scope: ExpressionScope,
  context: CheckContext,
): BoundInput | undefined {
  const input = checkInput(target, scope, context);
  checkTools(target, input?.value, context);
  return input;
}

function checkInput(target: Target, scope: ExpressionScope, context: CheckContext): BoundInput | undefined {
  const { agent, location, prefix } = target;
  const { findings, reach } = context;
  noteWrittenSecrets(findings, target, scope);
  const observer = observerOf(context, location);
  const schema = bindingSchema(target);

  if (target.unavailable) {
    const own = agent.origin && { label: `agent "${agent.safeName}"`, origin: agent.origin };
    findings.problem(target.unavailable, own ?? location, reach, [prefix ? "fallback" : "agent", "model"]);
  }
  checkPrice(target, context);

  if (target.outputSchema && takesFiles(target.model?.info.outputSchema ?? {})) {
    const error = new DefinitionError(
      `${agent.model} makes files, so an output_schema has no answer to read.`,
      { code: "invalid_option" },
    );
    findings.problem(error, location, reach, [`${prefix}output_schema`]);
  }

  let currentInput: string | undefined;
  const previewed = (input: MappedInput, within: ExpressionScope): unknown => {
    currentInput = input.name;
    return previewInput(input, within, observer, propertyOf(schema, input.name));
  };
  try {
    assertNames(target);
    for (const input of target.mapping.inputs) {
      currentInput = input.name;
      assertNoStrayTemplates(input, scope);
      if (input.kind === "with") assertNoShellVariables(input.name, input.value, target);
    }
    for (const [name, value] of Object.entries(agent.defaults ?? {})) {
      currentInput = name;
      assertNoShellVariables(name, withSecrets(value, scope), target);
    }
    currentInput = undefined;

    if (target.mapping.expressions.length === 0) {
      if (scope.previous.value === ANY_INPUT) takeWholeInput(target, context);
      if (isPreviousUnknown(scope) || target.unavailable) {
        observer.readsPrevious();
        conformConstants(target, scope, context);
        return undefined;
      }
    }

    const notice = (message: string): void => findings.warn(location, message);
    const given = bindInput(target, scope, { cwd: context.options.cwd, notice, read: previewed });
    currentInput = undefined;
    if (given.usesPrevious) observer.readsPrevious();
    warnOfTextAsFile(target, given, context);
    noteInputSecrets(findings.secrets, target, given.value);

    if (agent.handler && !isRecord(given.value) && isPending(given.value)) return given;
    const options = { openFile: context.options.openFile, conform: conformKnown };
    const accepted = agentInput(target, given, options) as Inputs;
    notePayloadSecrets(findings, target, accepted);
    if (target.model && !agent.buildPayload) modelInput(target, accepted, given, options);
    return { ...given, value: accepted };
  } catch (error) {
    observer.readsPrevious();
    findings.inputProblem(error, target, reach, currentInput);
    return undefined;
  }
}

/** Checks the input names in the mapping and the defaults, which is possible before their values are known. */
function assertNames(target: Target): void {
  const { agent, mapping, model } = target;
  if (mapping.inputs.length === 0 && !agent.defaults) return;
  const names = mapping.inputs.map((input) => input.name);
  const transformed = agent.handler || agent.buildPayload;
  if (transformed && agent.inputSchema) assertKnownInputs(names, agent.inputSchema, labelOf(target));
  const sent = [...Object.keys(agent.defaults ?? {}), ...(transformed ? [] : names)];
  assertKnownInputs(sent, model?.info.inputSchema ?? {}, agent.model ?? "");
}

function warnOfTextAsFile(target: Target, { value, trusted }: BoundInput, { findings }: CheckContext): void {
  for (const [name, part] of Object.entries(isRecord(value) && !trusted ? value : {})) {
    const wanted = propertyOf(bindingSchema(target), name) ?? {};
    if (part !== SOME_TEXT || !takesFiles(wanted) || (target.tool && takesTextOrFile(wanted))) continue;
    findings.warn(
      target.location,
      `"${name}" takes a file and would get text, which fails unless the text is a URL.`,
    );
  }
}

function isPreviousUnknown({ previous: { value, members } }: ExpressionScope): boolean {
  if (isOpaque(value)) return true;
  const values = isRecord(value) ? Object.values(value) : [];
  const parts = members ?? (Array.isArray(value) ? value : values.length === 1 ? values : []);
  return parts.some(isOpaque);
}

function conformConstants(
  target: Target,
  scope: ExpressionScope,
  { options: { cwd, openFile } }: CheckContext,
): void {
  const schema = target.agent.buildPayload ? target.agent.inputSchema : bindingSchema(target);
  if (!schema || target.mapping.inputs.length === 0) return;
  const nothing = { ...scope, previous: { value: {}, trusted: true } };
  const given = bindInput({ ...target, spreadsInput: true }, nothing, { cwd, notice: () => {} });
  const constants = given.value as Inputs;
  conformKnown(constants, schema, {
    label: labelOf(target),
    openFile: (text) => openFile(given.pathOf(text) ?? text),
  });
}

function takeWholeInput(target: Target, { findings, reach }: CheckContext): void {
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
