import { isRecord } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { CompiledExpression, Reference } from "@replicate-agent/dsl";
import { hasKey } from "../../values/data.js";
import { propertyOf, takesFiles } from "../../values/schema/shape.js";
import type { MappedInput } from "../../workflow/expressions.js";
import type { ExpressionScope } from "../expression-scope.js";
import { resolveName } from "../names.js";
import type { Target } from "../target.js";

// A blank cell in a batch's row means "not given", while an empty text in the input of a single run is a value.

/**
 * Whether a blank input may be left out. A function still gets the empty text, unless its schema makes the input
 * optional.
 */
function mayLeaveOut({ agent }: Target, name: string): boolean {
  const { inputSchema: schema, handler, buildPayload, model } = agent;
  if (model && !handler && !buildPayload) return true;
  return propertyOf(schema, name) !== undefined && !schema?.required?.includes(name);
}

function isBlankInput({ input, blanks }: ExpressionScope, name: string): boolean {
  return Boolean(blanks?.includes(name)) && isRecord(input) && (input[name] ?? "") === "";
}

/** Gives a mapped input without the blanks in its list of files, or nothing if the whole input is a blank. */
export function withoutBlanks(
  input: MappedInput,
  target: Target,
  scope: ExpressionScope,
): MappedInput | undefined {
  if (!mayLeaveOut(target, input.name)) return input;
  if (input.kind === "expression")
    return blankReadBy(input.expression, scope) === undefined ? input : undefined;

  const isBlank = (value: unknown): boolean => {
    const [only, ...others] = (isText(value) && input.templates.get(value)?.parts) || [];
    return (
      only !== undefined && !isText(only) && others.length === 0 && blankReadBy(only, scope) !== undefined
    );
  };

  const wanted = propertyOf(target.agent.inputSchema ?? target.model?.info.inputSchema, input.name);
  if (!Array.isArray(input.value) || !takesFiles(wanted ?? {}))
    return isBlank(input.value) ? undefined : input;
  return { ...input, value: input.value.filter((item) => !isBlank(item)) };
}

/** The inputs that a step takes from the row without a mapping, less the blank ones. */
export function withoutBoundBlanks(
  bound: Record<string, unknown>,
  target: Target,
  scope: ExpressionScope,
): unknown {
  const isLeftOut = (name: string, value: unknown): boolean =>
    (value ?? "") === "" && isBlankInput(scope, name) && mayLeaveOut(target, name);
  return Object.fromEntries(Object.entries(bound).filter(([name, value]) => !isLeftOut(name, value)));
}

/**
 * Gives a scope in which each blank that these expressions read is empty text, even if the run's input has dropped it.
 */
export function withEmptyBlanks(
  expressions: readonly CompiledExpression[],
  scope: ExpressionScope,
): ExpressionScope {
  const { input, previous } = scope;
  if (!scope.blanks?.length || !isRecord(input)) return scope;

  // An expression that reads all of `input` may be testing whether a name is there.
  const testsNames = expressions.some(({ references }) => references.some((path) => path.join() === "input"));
  const names = expressions.flatMap((expression) => {
    const whole = blankReadBy(expression, scope);
    if (whole !== undefined) return [whole];
    const read = testsNames ? [] : expression.references.flatMap((path) => blankAt(path, scope) ?? []);
    return read.filter((name) => !hasKey(input, name));
  });

  if (names.every((name) => input[name] === "")) return scope;
  const filled = { ...input, ...Object.fromEntries(names.map((name) => [name, ""])) };
  return {
    ...scope,
    input: filled,
    previous: previous.value === input ? { ...previous, value: filled } : previous,
  };
}

/** If the expression is only a reference to a blank input, gives the name of that input. */
function blankReadBy({ path }: CompiledExpression, scope: ExpressionScope): string | undefined {
  return path && blankAt(path, scope);
}

function blankAt(reference: Reference, scope: ExpressionScope): string | undefined {
  const { source, keys } = resolveName(reference, scope);
  const [name] = keys;
  // A blank that the run's input has dropped resolves as an unknown name.
  const readsInput = source === "input" || source === "unknown";
  const readsWholeCell = reference[0] === "input" || keys.length === 1;
  return readsInput && readsWholeCell && name !== undefined && isBlankInput(scope, name) ? name : undefined;
}
