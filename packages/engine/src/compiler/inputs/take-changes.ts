import type { AgentMetadata, FileValue, JsonSchema } from "@replicate-agent/core";
import { isRecord } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { Reference } from "@replicate-agent/dsl";
import {
  assertKnownInputs,
  assertRequiredInputs,
  conformInputs,
  withoutUnset,
} from "../../values/schema/conform.js";
import { propertyOf } from "../../values/schema/shape.js";
import type { ExpressionScope } from "../expression-scope.js";
import { resolveName } from "../names.js";
import type { Target } from "../target.js";
import type { BoundInput } from "./bind-input.js";
import { bindingSchema, labelOf } from "./bind-input.js";

// A person can replace inputs for one take, and add a note to its prompt. Both are applied after the step's mapping has
// been evaluated, so neither is ever read as a template.

type Inputs = Readonly<Record<string, unknown>>;

export interface InputChanges {
  readonly set: Inputs;
  /** The note to add to the prompt. */
  readonly note: string | undefined;
}

/** What a step reads as `take` unless it has been redone. Keys are made with it, so that all takes share their base. */
const FIRST_TAKE = { number: 1, note: "" };

/** Whether a reference is `take.number` or `take.note`. Any other use of the name means a key of the input. */
export function readsTake([name, key = ""]: Reference): boolean {
  return name === "take" && Object.hasOwn(FIRST_TAKE, key);
}

/** Adds `take` to the scope of a step that calls an agent or a tool, if its mapping reads that. */
export function withTake(
  scope: ExpressionScope,
  { mapping }: Target,
  take: typeof FIRST_TAKE = FIRST_TAKE,
): ExpressionScope {
  if (!mapping.expressions.some(({ references }) => references.some(readsTake))) return scope;
  return { ...scope, locals: { ...scope.locals, take: { value: take, trusted: false } } };
}

/** The names of the inputs in whose mapping the step reads `take.note`. */
export function inputsReadingNote(target: Target, around: ExpressionScope): string[] {
  const scope = withTake(around, target);
  const isNote = (reference: Reference): boolean =>
    readsTake(reference) && reference[1] === "note" && resolveName(reference, scope).source === "local";
  return target.mapping.inputs
    .filter(({ expressions }) => expressions.some(({ references }) => references.some(isNote)))
    .map(({ name }) => name);
}

/**
 * Applies the changes to what a step gives its agent. If the agent has a payload function, the changes that name none
 * of the agent's own inputs are applied to the payload.
 */
export function withChanges(
  target: Target,
  bound: BoundInput,
  changes: InputChanges,
  notice: (message: string) => void,
): [Target, BoundInput] {
  const { agent } = target;
  const { value, defaults } = bound;
  const { note } = changes;
  const set = Object.entries(changes.set).filter(([name]) => !isForOtherAgent(target, name));
  const apply = (inputs: unknown, entries: typeof set, addsNote: boolean): unknown => {
    if (entries.length > 0 && !isRecord(inputs)) notice("takes no named inputs, so none was replaced.");
    const replaced = isRecord(inputs) ? { ...inputs, ...Object.fromEntries(entries) } : inputs;
    if (!addsNote || note === undefined) return replaced;
    const prompt = isRecord(replaced) && (replaced.prompt ?? defaults?.prompt);
    if (isText(prompt)) return { ...(replaced as Inputs), prompt: `${prompt}\n${note}` };
    notice("has no prompt and does not read take.note, so the note is only recorded.");
    return replaced;
  };

  const { buildPayload } = agent;
  if (!buildPayload) return [target, { ...bound, value: apply(value, set, true) }];

  const isOwn = (name: string): boolean =>
    (isRecord(value) && Object.hasOwn(value, name)) || propertyOf(agent.inputSchema, name) !== undefined;
  const own = set.filter(([name]) => isOwn(name));
  const others = set.filter(([name]) => !isOwn(name));
  const changed: AgentMetadata = {
    ...agent,
    buildPayload: async (input) => apply(await buildPayload(input), others, true) as Inputs,
  };
  return [
    { ...target, agent: changed },
    { ...bound, value: apply(value, own, false) },
  ];
}

/**
 * Checks the replacements against the schemas of the agent and its model, and converts them as any input is converted.
 *
 * @param given The inputs that a payload function may be given although no schema or mapping names them.
 */
export function conformSet(
  target: Target,
  set: Inputs,
  given: readonly string[],
  openFile: (text: string) => FileValue,
): Inputs {
  const { agent, mapping } = target;
  const label = labelOf(target);
  const isFree = (name: string): boolean =>
    agent.buildPayload !== undefined &&
    !agent.inputSchema &&
    (given.includes(name) || mapping.inputs.some((input) => input.name === name));

  const conformed = Object.entries(set).map(([name, value]) => {
    const schema = isFree(name) ? {} : (schemaWith(target, name) ?? bindingSchema(target) ?? {});
    assertKnownInputs([name], schema, label);
    const inputs = withoutUnset({ [name]: value }, schema);
    const required = schema.required?.filter((each) => each === name);
    assertRequiredInputs(Object.keys(inputs), { required }, label);
    return [name, conformInputs(inputs, schema, { label, openFile })[name] ?? null];
  });
  return Object.fromEntries(conformed);
}

/** A replacement was checked for the step's own agent, so its fallback gets only the inputs that it has too. */
function isForOtherAgent(target: Target, name: string): boolean {
  return target.prefix === "fallback." && bindingSchema(target) !== undefined && !schemaWith(target, name);
}

function schemaWith({ agent, model }: Target, name: string): JsonSchema | undefined {
  const schemas = [agent.inputSchema, agent.handler ? undefined : model?.info.inputSchema];
  return schemas.find((schema) => propertyOf(schema, name));
}
