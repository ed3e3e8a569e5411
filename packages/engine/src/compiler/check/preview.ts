import { DefinitionError, didYouMean, isRecord, type JsonSchema, mapLeaves } from "@replicate-agent/core";
import { isText, listOf } from "@replicate-agent/core/internal";
import { type CompiledExpression, type CompiledTemplate, ExpressionError } from "@replicate-agent/dsl";
import { hasKey } from "../../values/data.js";
import type { MappedInput } from "../../workflow/expressions.js";
import { type ExpressionScope, evaluate, refuseFiles, render, unknownName } from "../expression-scope.js";
import { resolveName } from "../names.js";
import { ANY_INPUT, ANYTHING, isPending, mayHaveOtherKeys, SOME_TEXT } from "./samples.js";

/** Where a preview reports what an expression reads. */
export interface Observer {
  /** A key of the run's input, with the schema of the input that it goes to, if that is known. */
  readsInput(key: string, schema: JsonSchema | undefined, surely: boolean): void;
  readsStep(id: string): void;
  readsPrevious(): void;
  warn(message: string): void;
}

const MISSING = Symbol("missing");

/** The value of an expression if the check can already know it, and otherwise a sample. */
export function preview(
  expression: CompiledExpression,
  scope: ExpressionScope,
  observer: Observer,
  { wanted, otherNames }: { wanted?: JsonSchema | undefined; otherNames?: readonly string[] } = {},
): unknown {
  const { references, path } = expression;
  // A missing name may be harmless in two cases. An expression that reads `iteration` may take another branch in a
  // later round, and an expression that reads all of `input` may be testing whether the name is there.
  const byRound = "iteration" in scope.locals && references.some(([name]) => name === "iteration");
  const mayBeAbsent = byRound || references.some((reference) => reference.join() === "input");
  const values = references.map((reference) =>
    lookUp(reference, scope, observer, { wanted: path && wanted, mayBeAbsent }),
  );

  const missing = references[values.indexOf(MISSING)]?.[0];
  const pending = values.some((value) => value !== MISSING && isPending(value));
  if (missing !== undefined && (path || (pending && !mayBeAbsent)))
    throw unknownName(missing, scope, otherNames);

  if (!pending) return evaluate(expression, scope);
  if (path) return values[0];
  const onlyText = missing === undefined && values.every((value) => value === SOME_TEXT || !isPending(value));
  return onlyText ? tryOnText(expression, scope) : ANYTHING;
}

/**
 * Evaluates an expression with sample text. That reveals type errors, and whether the result is text or a list of
 * texts. Other errors may depend on the real text, so they are ignored.
 */
function tryOnText(expression: CompiledExpression, scope: ExpressionScope): unknown {
  if (/\b(if|or|and)\b/.test(expression.source)) return ANYTHING;
  try {
    const result = evaluate(expression, scope);
    if (isText(result)) return SOME_TEXT;
    return Array.isArray(result) && result.length > 0 && result.every(isText) ? [SOME_TEXT] : ANYTHING;
  } catch (error) {
    if (error instanceof ExpressionError && error.code === "wrong_type") throw error;
    return ANYTHING;
  }
}

export function previewInput(
  input: MappedInput,
  scope: ExpressionScope,
  observer: Observer,
  wanted?: JsonSchema,
): unknown {
  if (input.kind === "expression") return preview(input.expression, scope, observer, { wanted });
  const previewTemplate = (template: CompiledTemplate, whole: boolean): unknown => {
    const expressions = template.parts.filter((part): part is CompiledExpression => !isText(part));
    const [only] = expressions;
    if (only && template.parts.length === 1) return preview(only, scope, observer, whole ? { wanted } : {});
    const values = expressions.map((expression) => {
      const value = preview(expression, scope, observer);
      refuseFiles(value, expression);
      return value;
    });
    return values.some(isPending) ? SOME_TEXT : render(template, expressions, scope);
  };
  return mapLeaves(input.value, (leaf) => {
    const template = isText(leaf) ? input.templates.get(leaf) : undefined;
    return template ? previewTemplate(template, leaf === input.value) : leaf;
  });
}

function lookUp(
  reference: readonly string[],
  scope: ExpressionScope,
  observer: Observer,
  { wanted, mayBeAbsent }: { wanted: JsonSchema | undefined; mayBeAbsent: boolean },
): unknown {
  const { input, previous, locals } = scope;
  const [name = ""] = reference;
  const resolved = resolveName(reference, scope);
  if (name === "secrets" && resolved.source !== "secrets") {
    observer.warn(
      '"secrets" is a key of the input or of the previous output, so it does not read the environment here.',
    );
  }
  if (Object.hasOwn(locals, name) && resolved.source !== "local")
    observer.warn(`"${name}" is a key of the input or of the previous output, so here it means that key.`);
  if (resolved.source === "steps")
    return descend(stepsNamed(reference, scope, observer), resolved.keys, observer, mayBeAbsent);
  if (resolved.source === "local") return descend(locals[name]?.value, resolved.keys, observer, mayBeAbsent);
  if (resolved.source === "secrets" && readsVariable(resolved.keys[0], scope))
    return scope.secret(resolved.keys[0] as string);

  // A name that is not known yet may turn out to be a key of a value that is only a sample so far. If there is no
  // input to look in, a name that the previous value's schema lacks is taken to be the input's.
  const isUnknown = resolved.source === "unknown" || resolved.source === "secrets";
  const keys = isUnknown ? reference : resolved.keys;
  const mayBeInPrevious =
    isUnknown && (input === ANY_INPUT ? previous.value === ANYTHING : mayHaveOtherKeys(previous.value));
  if (mayBeInPrevious && input === ANY_INPUT) observer.readsInput(name, undefined, false);

  const readsPrevious = isUnknown ? mayBeInPrevious : resolved.source !== "input";
  if (readsPrevious) observer.readsPrevious();
  const root = readsPrevious ? previous.value : input;
  if (root === ANY_INPUT && keys[0] !== undefined)
    observer.readsInput(keys[0], keys.length === 1 ? wanted : undefined, !mayBeAbsent);

  const isSurelyAbsent = isUnknown && root !== ANY_INPUT && !mayHaveOtherKeys(root);
  return isSurelyAbsent ? MISSING : descend(root, keys, observer, mayBeAbsent);
}

/**
 * Whether `secrets.NAME` means an environment variable here. Where a key named `secrets` cannot be ruled out, only a
 * name that is written like a variable's is taken for one.
 */
function readsVariable(name: string | undefined, { input, previous }: ExpressionScope): boolean {
  const mayBeKey = input === ANY_INPUT || mayHaveOtherKeys(previous.value);
  return name !== undefined && (!mayBeKey || name === name.toUpperCase());
}

function stepsNamed([, id, field]: readonly string[], scope: ExpressionScope, observer: Observer): unknown {
  const steps = scope.steps(id === undefined ? undefined : [id]);
  for (const seen of Object.keys(steps)) observer.readsStep(seen);
  if (id !== undefined && !hasKey(steps, id)) {
    const hint = didYouMean(id, Object.keys(scope.steps()));
    throw new DefinitionError(`No step "${id}" comes before this one.${hint}`, { code: "unknown_step" });
  }
  if (field !== undefined && field !== "output" && field !== "status") {
    throw new DefinitionError(
      `A step has only "output" and "status". Write steps.${id}.output.${field}, or one of those.`,
      {
        code: "unknown_step",
      },
    );
  }
  return steps;
}

/**
 * Follows `keys` into a value. It stops at a known value that lacks a key, so that evaluation then gives the real
 * error.
 */
function descend(root: unknown, keys: readonly string[], observer: Observer, mayBeAbsent: boolean): unknown {
  let value = root;
  for (const key of keys) {
    if (hasKey(value, key)) value = value[key];
    else if (!isPending(value)) return value;
    else {
      const hint = isRecord(value) ? didYouMean(key, Object.keys(value)) : "";
      const absent = `The schema of this value has no "${key}".`;
      if (hint && !mayBeAbsent) throw new DefinitionError(absent + hint, { code: "type_mismatch" });
      if (isRecord(value)) observer.warn(`${absent} It has ${listOf(Object.keys(value))}.`);
      if (value !== SOME_TEXT || mayBeAbsent) return ANYTHING;
      throw new DefinitionError(
        `"${key}" is read from a value that will be text. Give the step that makes it an output_schema.`,
        { code: "type_mismatch" },
      );
    }
  }
  return value;
}
