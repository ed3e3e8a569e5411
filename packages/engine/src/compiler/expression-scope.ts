import { isDeepStrictEqual } from "node:util";
import { didYouMean, filesIn, InputError, isRecord } from "@replicate-agent/core";
import { type CompiledExpression, type CompiledTemplate, ExpressionError } from "@replicate-agent/dsl";
import { excerpt, listOf } from "../values/text.js";

/** The value on its way into a step. */
export interface Flow {
  readonly value: unknown;
  /** It is the run's input, or their own code made it from that. Only such text may name a local file. */
  readonly fromPerson: boolean;
  /** The members of a join or a group, in declared order. */
  readonly members?: readonly unknown[];
  /** The id of the step that made it. */
  readonly step?: string;
}

export interface StepView {
  readonly output: unknown;
  readonly status: string;
}

/** What expressions can see at one place in a run. */
export interface Scope {
  readonly input: unknown;
  readonly flow: Flow;
  /** `item`, `index` and `iteration`, where there are any. */
  readonly locals: Readonly<Record<string, Flow>>;
  /** In a row of a batch, the inputs whose cells are blank. */
  readonly blanks?: readonly string[] | undefined;
  /** The local file that a text in the input names, if a person or their code wrote it. */
  pathOf(text: string): string | undefined;
  /** The value of `secrets.NAME`. It throws if there is none. */
  secret(name: string): string;
  /** The ancestors with these ids, or all of them. */
  steps(ids?: readonly string[]): Record<string, StepView>;
}

const BUILT_IN = ["input", "output", "steps"];

/** What the first steps of a workflow see. */
export function startScope(
  input: unknown,
  pathOf: Scope["pathOf"],
  secret: Scope["secret"],
  blanks?: Scope["blanks"],
): Scope {
  return {
    input,
    flow: { value: input, fromPerson: true },
    locals: {},
    blanks,
    pathOf,
    secret,
    steps: noSteps,
  };
}

export function noSteps(): Record<string, StepView> {
  return {};
}

/** What a step of a graph sees, given what the graph does. */
export function scopeWithin(
  { input, locals, blanks, pathOf, secret }: Scope,
  flow: Flow,
  steps: Scope["steps"],
): Scope {
  return { input, flow, locals, blanks, pathOf, secret, steps };
}

/** Python's truth, in which empty lists and objects are false too. */
export function isTrue(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return isRecord(value) ? Object.keys(value).length > 0 : Boolean(value);
}

export function hasKey(value: unknown, key: string): value is Record<string, unknown> {
  return isRecord(value) && Object.hasOwn(value, key);
}

export function evaluate(expression: CompiledExpression, scope: Scope): unknown {
  return explainNames(scope, () => expression(contextFor([expression], scope)));
}

export function render(
  template: CompiledTemplate,
  expressions: readonly CompiledExpression[],
  scope: Scope,
  format: Format = refuseFiles,
): unknown {
  return explainNames(scope, () => template.render(contextFor(expressions, scope), { format }));
}

/** The values that expressions read, each as narrowly as its reference names it. */
export function valuesRead(expressions: readonly CompiledExpression[], scope: Scope): unknown[] {
  const context = contextFor(expressions, scope);
  return expressions.flatMap(({ references }) =>
    references.map(([name = "", ...keys]) => {
      let value = context[name];
      for (const key of keys) {
        if (!hasKey(value, key)) break;
        value = value[key];
      }
      return value;
    }),
  );
}

/** Whether expressions read nothing that a model wrote. */
export function readOnlyInput(
  expressions: readonly CompiledExpression[],
  { input, flow, locals }: Scope,
): boolean {
  return expressions.every(({ references }) =>
    references.every(([name = ""]) => {
      if (name === "steps") return false;
      if (Object.hasOwn(locals, name)) return locals[name]?.fromPerson;
      if (name === "output") return flow.fromPerson;
      return name === "input" || flow.fromPerson || hasKey(input, name) || !hasKey(flow.value, name);
    }),
  );
}

export function unknownName(
  name: string,
  { input, flow }: Scope,
  alsoKnown: readonly string[] = [],
): InputError {
  if (name === "env" || name === "secrets")
    return new InputError(
      `"${name}" is not a key of the input. To read an environment variable, write secrets.NAME.`,
      { code: "unknown_name" },
    );
  const keys = [
    ...new Set([flow.value, input].flatMap((value) => (isRecord(value) ? Object.keys(value) : []))),
  ];
  const hint = didYouMean(name, [...keys, ...BUILT_IN, ...alsoKnown]);
  const given =
    keys.length > 0 ? ` The keys are: ${listOf(keys)}.` : ` Pass an input such as {"${name}": "…"}.`;
  return new InputError(
    `"${name}" is not a key of the input or of the previous step's output.${hint || given}`,
    {
      code: "unknown_name",
    },
  );
}

/** Holds just the names that are read. One that is unknown or ambiguous is left out, and fails only if it is reached. */
function contextFor(expressions: readonly CompiledExpression[], scope: Scope): Record<string, unknown> {
  const { input, flow, locals } = scope;
  const context: Record<string, unknown> = Object.create(null);
  const stepIds: (string | undefined)[] = [];
  for (const { references } of expressions) {
    for (const [name = "", key] of references) {
      if (name === "steps") stepIds.push(key);
      else if (name === "input") context.input = input;
      else if (name === "output") context.output = flow.value;
      else if (Object.hasOwn(locals, name)) context[name] = locals[name]?.value;
      else if (isAmbiguous(name, scope)) continue;
      else if (hasKey(flow.value, name)) context[name] = flow.value[name];
      else if (hasKey(input, name)) context[name] = input[name];
      else if (name === "secrets" && key !== undefined)
        context.secrets = { ...(context.secrets as object), [key]: scope.secret(key) };
    }
  }
  if (stepIds.length > 0)
    context.steps = scope.steps(stepIds.includes(undefined) ? undefined : (stepIds as string[]));
  return context;
}

function isAmbiguous(name: string, { input, flow: { value } }: Scope): boolean {
  return (
    value !== input &&
    hasKey(value, name) &&
    hasKey(input, name) &&
    !isDeepStrictEqual(value[name], input[name])
  );
}

function explainNames(scope: Scope, action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    if (error.identifier === undefined) {
      // The message gives a column, and a step may have many expressions.
      error.message = `In ${excerpt(error.source.trim(), 120)}: ${error.message}`;
      throw error;
    }
    const name = error.identifier;
    if (!isAmbiguous(name, scope)) throw unknownName(name, scope);
    throw new InputError(
      `"${name}" is in both the input and the previous step's output, with different values. ` +
        `Write input.${name} or output.${name}.`,
      { code: "ambiguous_name" },
    );
  }
}

export function refuseFiles(value: unknown, { source }: CompiledExpression): undefined {
  if (filesIn(value).length === 0) return undefined;
  throw new InputError(
    `${source.trim()} is a file, which cannot stand inside text. Map it to a file input.`,
    {
      code: "type_mismatch",
    },
  );
}

/** How a value is written inside text. `undefined` leaves it to the template. */
export type Format = (value: unknown, expression: CompiledExpression) => string | undefined;
