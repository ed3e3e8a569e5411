import { didYouMean, filesIn, InputError, isRecord } from "@replicate-agent/core";
import { excerpt, listOf } from "@replicate-agent/core/internal";
import type { Reference } from "@replicate-agent/dsl";
import { type CompiledExpression, type CompiledTemplate, ExpressionError } from "@replicate-agent/dsl";
import { hasKey } from "../values/data.js";
import { resolveName } from "./names.js";
import type { StepValue } from "./step-value.js";

export interface StepView {
  readonly output: unknown;
  readonly status: string;
}

/** The values that expressions can read at one point in a run. */
export interface ExpressionScope {
  readonly input: unknown;
  readonly previous: StepValue;
  /** `item`, `index` and `iteration`, where there are any. */
  readonly locals: Readonly<Record<string, StepValue>>;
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
  pathOf: ExpressionScope["pathOf"],
  secret: ExpressionScope["secret"],
  blanks?: ExpressionScope["blanks"],
): ExpressionScope {
  return {
    input,
    previous: { value: input, trusted: true },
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

/** Python's truth, in which empty lists and objects are false too. */
export function isTrue(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return isRecord(value) ? Object.keys(value).length > 0 : Boolean(value);
}

export function evaluate(expression: CompiledExpression, scope: ExpressionScope): unknown {
  return explainNames(scope, () => expression(contextFor([expression], scope)));
}

export function render(
  template: CompiledTemplate,
  expressions: readonly CompiledExpression[],
  scope: ExpressionScope,
  format: Format = refuseFiles,
): unknown {
  return explainNames(scope, () => template.render(contextFor(expressions, scope), { format }));
}

/** Gives the values that the expressions read. For a reference such as `a.b`, that is only `b` and not all of `a`. */
export function valuesRead(expressions: readonly CompiledExpression[], scope: ExpressionScope): unknown[] {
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

/** Whether these expressions read nothing that a model wrote. */
export function readsOnlyTrusted(
  expressions: readonly CompiledExpression[],
  scope: ExpressionScope,
): boolean {
  const isTrusted = (reference: Reference): boolean => {
    const { source } = resolveName(reference, scope);
    if (source === "local") return scope.locals[reference[0] as string]?.trusted === true;
    return source === "output" ? scope.previous.trusted : source !== "steps";
  };
  return expressions.every(({ references }) => references.every(isTrusted));
}

export function unknownName(
  name: string,
  { input, previous }: ExpressionScope,
  alsoKnown: readonly string[] = [],
): InputError {
  if (name === "env" || name === "secrets")
    return new InputError(
      `"${name}" is not a key of the input. To read an environment variable, write secrets.NAME.`,
      { code: "unknown_name" },
    );
  const keys = [
    ...new Set([previous.value, input].flatMap((value) => (isRecord(value) ? Object.keys(value) : []))),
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

/**
 * Builds a context with only the names that are read. An unknown or ambiguous name is left out, so it fails only if
 * evaluation reaches it.
 */
function contextFor(
  expressions: readonly CompiledExpression[],
  scope: ExpressionScope,
): Record<string, unknown> {
  const { input, previous, locals } = scope;
  const context: Record<string, unknown> = Object.create(null);
  const stepIds: (string | undefined)[] = [];
  for (const reference of expressions.flatMap(({ references }) => references)) {
    const [name = "", key] = reference;
    const { source } = resolveName(reference, scope);
    if (source === "steps") stepIds.push(key);
    else if (source === "local") context[name] = locals[name]?.value;
    else if (source === "secrets" && key !== undefined)
      context.secrets = { ...(context.secrets as object), [key]: scope.secret(key) };
    else if (source === "input" || source === "output") {
      const root = source === "input" ? input : previous.value;
      context[name] = name === source ? root : (root as Record<string, unknown>)[name];
    }
  }
  if (stepIds.length > 0)
    context.steps = scope.steps(stepIds.includes(undefined) ? undefined : (stepIds as string[]));
  return context;
}

function explainNames(scope: ExpressionScope, action: () => unknown): unknown {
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
    if (resolveName([name], scope).source !== "ambiguous") throw unknownName(name, scope);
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
