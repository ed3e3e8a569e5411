import {
  type FileValue,
  fileDetails,
  filesIn,
  findLeaves,
  InputError,
  isRecord,
  type JsonSchema,
  mapLeaves,
  type PayloadBuilder,
} from "@replicate-agent/core";
import { excerpt, isText, listOf, megabytes } from "@replicate-agent/core/internal";
import { toData } from "../../values/data.js";
import {
  assertKnownInputs,
  assertRequiredInputs,
  BadInput,
  conformInput,
  conformInputs,
  forValidation,
  type Recipient,
  withoutUnset,
} from "../../values/schema/conform.js";
import { jsonInstruction } from "../../values/schema/read-json.js";
import { allows, propertyOf } from "../../values/schema/shape.js";
import { violation } from "../../values/schema/validate.js";
import { describeValue } from "../../values/text.js";
import { isOpaque } from "../check/samples.js";
import type { Target } from "../target.js";
import { type BoundInput, labelOf } from "./bind-input.js";
import { textInput } from "./bind-previous.js";
import { withFilesAtUrlInputs } from "./url-inputs.js";

export type Inputs = Record<string, unknown>;

export interface BuildOptions {
  readonly openFile: (path: string) => FileValue;
  /** Whether a path is that of one of the run's own files, which any step may name. */
  readonly isRunFile?: (path: string) => boolean;
  /** The check passes its own function, which accepts values that are not known yet. */
  readonly conform?: typeof conformInputs;
}

const SYSTEM_INPUTS = ["system_prompt", "system_instruction", "system"];

/** Builds what a handler or a tool is called with, or what a model is sent. */
export async function buildInput(target: Target, given: BoundInput, options: BuildOptions): Promise<unknown> {
  const { agent } = target;
  const accepted = await parse(target, agentInput(target, given, options));
  if (agent.handler) return accepted;
  if (!agent.buildPayload) return modelInput(target, accepted as Inputs, given, options);

  const payload = await payloadOf(agent.safeName, agent.buildPayload, accepted as Inputs);
  if (!isRecord(payload)) {
    const got = describeValue(payload);
    throw new InputError(
      `The function of agent "${agent.safeName}" must return the model's inputs, not ${got}.`,
      {
        code: "type_mismatch",
      },
    );
  }
  return modelInput(target, payload, given, options);
}

/**
 * Calls a payload function. It refuses a payload in which a missing key seems to have become the word "undefined", as
 * happens in a template string.
 */
async function payloadOf(name: string, buildPayload: PayloadBuilder, input: Inputs): Promise<unknown> {
  const absent = new Set<string>();
  const copy = toData(input, "The input");
  const get = (object: object, key: string | symbol): unknown => {
    if (typeof key === "string" && !(key in object) && key !== "then" && key !== "toJSON") absent.add(key);
    return Reflect.get(object, key);
  };
  const payload = toData(await buildPayload(isRecord(copy) ? new Proxy(copy, { get }) : copy), "The payload");

  const saysUndefined = (value: unknown): boolean =>
    findLeaves(value, isText).some((text) => text.includes("undefined"));
  if (absent.size === 0 || !saysUndefined(payload) || saysUndefined(input)) return payload;
  throw new InputError(
    `The function of agent "${name}" reads ${listOf([...absent])}, but was given ${describeValue(input)}. Map that input, or give the agent an inputSchema.`,
    { code: "missing_input" },
  );
}

/** Adds the agent's defaults to a step's input, and conforms the result to the agent's own schema. */
export function agentInput(target: Target, given: BoundInput, options: BuildOptions): unknown {
  const { agent } = target;
  const schema = agent.inputSchema;
  if (!schema && !agent.defaults) return given.value;

  const defaults = Object.entries(given.defaults ?? {}).filter(
    ([name]) => agent.handler || propertyOf(schema, name),
  );
  const value = isRecord(given.value) ? { ...Object.fromEntries(defaults), ...given.value } : given.value;
  if (!schema) return value;

  const recipient = recipientFor(labelOf(target), given, options);
  if (!isRecord(value) || !allows(schema, "object")) return conformInput("input", value, schema, recipient);
  const inputs = { ...schemaDefaults(schema), ...withoutUnset(value, schema) };
  // Unknown keys go on to the model, whose schema checks them. A function would drop them silently, so they are
  // refused.
  const closed = agent.handler || agent.buildPayload || schema.additionalProperties === false;
  if (closed) assertKnownInputs(Object.keys(given.value as Inputs), schema, recipient.label);
  assertRequiredInputs(Object.keys(inputs), schema, recipient.label);
  return (options.conform ?? conformInputs)(inputs, schema, recipient);
}

/**
 * Merges the payload over the agent's defaults, conforms the result to the model's schema, and adds the instructions.
 */
export function modelInput(
  target: Target,
  payload: Inputs,
  given: BoundInput,
  options: BuildOptions,
): Inputs {
  const { agent, model } = target;
  const schema = model?.info.inputSchema ?? {};
  const label = agent.model as string;

  const own = withoutUnset(payload, schema);
  assertKnownInputs(Object.keys({ ...agent.defaults, ...own }), schema, label);
  const inputs = withoutUnset({ ...given.defaults, ...own }, schema);
  assertRequiredInputs(Object.keys(inputs), schema, label);

  const [example] = Object.keys(schema.properties ?? { prompt: {} });
  if (example !== undefined && Object.keys(inputs).length === 0) {
    const name = textInput({ schema, preset: [] }) ?? example;
    throw new InputError(`${label} would be called with no input. Give it one, such as "${name}".`, {
      code: "missing_input",
    });
  }

  const recipient = recipientFor(label, given, options);
  const conformed = (options.conform ?? conformInputs)(
    ...withFilesAtUrlInputs(inputs, schema, recipient),
    recipient,
  );
  assertFileSizes(conformed, target);
  return withInstructions(target, conformed);
}

export function schemaDefaults(schema: JsonSchema): Inputs {
  const properties = Object.entries(schema.properties ?? {});
  return Object.fromEntries(
    properties.flatMap(([name, property]) =>
      property.default === undefined ? [] : [[name, property.default]],
    ),
  );
}

/** Applies the rules that span inputs, and a zod schema's refinements and transforms. */
async function parse(target: Target, value: unknown): Promise<unknown> {
  const { inputSchema, inputParser } = target.agent;
  if (!inputSchema) return value;

  const refuse = (reason: string): InputError =>
    new InputError(`The input of ${labelOf(target)} is not valid: ${reason}`, { code: "type_mismatch" });
  const checkable = forValidation(value, inputSchema);
  if (!inputParser) {
    const reason = violation(checkable, inputSchema);
    if (reason) throw refuse(reason);
    return value;
  }

  const validation = await inputParser["~standard"].validate(checkable);
  if (validation.issues) {
    const [issue] = validation.issues;
    const path = issue?.path?.map((part) => String(typeof part === "object" ? part.key : part)).join(".");
    throw refuse(path ? `at ${path}, ${issue?.message}` : `${issue?.message}`);
  }

  const files = new Map(filesIn(value).map((file) => [forValidation(file, { format: "uri" }), file]));
  const parsed = mapLeaves(validation.value, (leaf) => files.get(leaf) ?? leaf);
  return isRecord(value) && isRecord(parsed) ? { ...value, ...parsed } : parsed;
}

function recipientFor(label: string, given: BoundInput, { openFile, isRunFile }: BuildOptions): Recipient {
  return {
    label,
    openFile(text, input) {
      const path = isRunFile?.(text) ? text : given.pathOf(text);
      if (path !== undefined) return openFile(path);
      throw new BadInput(
        input,
        "type_mismatch",
        `Input "${input}" of ${label} must be a file or a URL, but is the text ${JSON.stringify(excerpt(text, 60))}. ` +
          "A step's text is never read as a local path; code can return file(path).",
      );
    },
  };
}

function assertFileSizes(inputs: Inputs, { model, mapping }: Target): void {
  const limit = model?.provider.maxFileBytes;
  if (limit === undefined) return;
  for (const [name, value] of Object.entries(inputs)) {
    const large = filesIn(value).find((file) => fileDetails(file).bytes > limit && !fileDetails(file).remote);
    if (!large) continue;
    const mapped = mapping.inputs.find((input) => input.name === name);
    const source =
      mapped?.kind === "with" ? mapped.value : `\${{ ${mapped?.expression.source ?? "output"} }}`;
    throw new BadInput(
      name,
      "file_too_large",
      `${large.path} is ${megabytes(fileDetails(large).bytes)}, and ${model?.provider.name} takes uploads of up to ` +
        `${megabytes(limit)}. ${howToShrink(large, JSON.stringify(source), name, limit)}`,
    );
  }
}

/** @param source What gives the file, as it is written in `with`. */
function howToShrink({ mediaType }: FileValue, source: string, input: string, limit: number): string {
  if (mediaType.startsWith("image/"))
    return `Make it smaller with this step first:\n  - { tool: image.resize, with: { file: ${source}, width: 2048, height: 2048, fit: inside } }`;
  if (!/^(audio|video)\//.test(mediaType)) return "Make it smaller, or host it and pass its URL.";
  return [
    "Host it and pass its URL, or split it and run this step for each part:",
    `  - { id: parts, tool: media.split, with: { file: ${source}, max_megabytes: ${Math.floor(limit / 1e5) / 10} } }`,
    "  - foreach: steps.parts.output",
    `    steps: # this step, with input_map: { ${input}: item.file }`,
  ].join("\n");
}

function withInstructions({ agent, model, outputSchema }: Target, inputs: Inputs): Inputs {
  if (agent.systemPrompt === undefined && !outputSchema) return inputs;

  const schema = model?.info.inputSchema;
  const system = SYSTEM_INPUTS.find((name) => propertyOf(schema, name));
  const prompt = textInput({ schema, preset: [] }) ?? "";
  const text = inputs[prompt];
  const before = system ? undefined : agent.systemPrompt;
  // A model that returns structured data, or takes no text, gets no JSON instruction. Its value is only validated.
  const writesText = allows(model?.info.outputSchema ?? {}, "string");
  const after = outputSchema && writesText ? jsonInstruction(outputSchema) : undefined;

  if (before !== undefined && !isText(text) && !isOpaque(text)) {
    throw new InputError(
      `${agent.model} has no system input and is sent no text, so its system prompt has no place.`,
      {
        code: "type_mismatch",
      },
    );
  }

  return {
    ...(system && agent.systemPrompt !== undefined && { [system]: agent.systemPrompt }),
    ...inputs,
    ...(isText(text) && { [prompt]: [before, text, after].filter(isText).join("\n\n") }),
  };
}
