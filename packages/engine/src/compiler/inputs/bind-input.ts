import { dirname, resolve } from "node:path";
import { findLeaves, isRecord, type JsonSchema, mapLeaves, type Origin, setOwn } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { CompiledExpression } from "@replicate-agent/dsl";
import { resolveCopiedPath } from "../../values/copied-path.js";
import { mainPartOf } from "../../values/main-file.js";
import { allows, propertyOf } from "../../values/schema/shape.js";
import { mapText } from "../../values/secrets.js";
import type { MappedInput } from "../../workflow/expressions.js";
import {
  type ExpressionScope,
  evaluate,
  type Format,
  readsOnlyTrusted,
  render,
} from "../expression-scope.js";
import type { StepValue } from "../step-value.js";
import type { Target } from "../target.js";
import { bind } from "./bind-previous.js";
import { withEmptyBlanks, withoutBlanks, withoutBoundBlanks } from "./blanks.js";

/** What a step gives its agent. */
export interface BoundInput {
  /** An object of inputs, except for a handler that takes the previous value as it is. */
  readonly value: unknown;
  /** The agent's defaults, with the secrets that they name. */
  readonly defaults: Readonly<Record<string, unknown>> | undefined;
  /** Some of the previous value was bound. */
  readonly usesPrevious: boolean;
  /** No model wrote any of it. */
  readonly trusted: boolean;
  /** The local file that `text` names, if a person or their code wrote it. */
  pathOf(text: string): string | undefined;
}

export interface BindOptions {
  /** The folder that constants written in code are relative to. */
  readonly cwd: string;
  readonly notice: (message: string) => void;
  /** Evaluates one mapped input. The check passes its own function, since no step has a value yet. */
  readonly read?: (input: MappedInput, scope: ExpressionScope) => unknown;
}

/** A part of an input, with the function that resolves its texts to local paths. */
type Source = readonly [value: unknown, pathOf: ExpressionScope["pathOf"]];

export function bindInput(target: Target, scope: ExpressionScope, options: BindOptions): BoundInput {
  const { agent, mapping } = target;
  const { cwd, read = mappedValue } = options;
  const sources: Source[] = agent.defaults ? [[agent.defaults, pathsRelativeTo(agent.origin, cwd)]] : [];
  let trusted = true;

  const explicit: Record<string, unknown> = {};
  const besideStep = pathsRelativeTo(target.location.origin, cwd);
  const fromInput: Source[] = [];
  const hasBlanks = Boolean(scope.blanks?.length);
  for (const written of mapping.inputs) {
    const input = hasBlanks ? withoutBlanks(written, target, scope) : written;
    if (!input) continue;
    setOwn(explicit, input.name, read(input, withEmptyBlanks(input.expressions, scope)));
    if (input.expressions.length === 0) sources.push([explicit[input.name], besideStep]);
    else if (input.kind === "with" && !readsOnlyTrusted(input.expressions, scope)) {
      // A list such as ["${{ output }}", logo.png] has a model's part, and parts that a person wrote or gave.
      for (const [written, given] of textsWithValues(input.value, explicit[input.name])) {
        const parts = input.templates.get(written)?.parts.filter((part) => !isText(part));
        if (!parts) sources.push([given, besideStep]);
        else if (readsOnlyTrusted(parts as CompiledExpression[], scope))
          fromInput.push([given, scope.pathOf]);
      }
    }
  }
  // These sources are added after the constants, so that an input which repeats a constant's text does not gain the
  // constant's right to name any file.
  sources.push(...fromInput);
  for (const { name, expressions } of mapping.inputs) {
    if (expressions.length === 0) continue;
    if (readsOnlyTrusted(expressions, scope)) sources.push([explicit[name], scope.pathOf]);
    else trusted = false;
  }

  let value: unknown = explicit;
  let usesPrevious = false;
  if (mapping.expressions.length === 0) {
    let bound = bindPrevious(target, scope, options.notice);
    if (hasBlanks && scope.previous.trusted && isRecord(bound))
      bound = withoutBoundBlanks(bound, target, scope);
    if (scope.previous.trusted) sources.push([bound, scope.pathOf]);
    else trusted = false;
    value = bound;
    usesPrevious = true;
    if (mapping.inputs.length > 0 && isRecord(bound)) {
      const replaced = Object.keys(explicit).find((name) => Object.hasOwn(bound, name));
      if (replaced) options.notice(`"${replaced}" is set by with, so the previous value is not sent as it.`);
      usesPrevious = Object.keys(bound).some((name) => !Object.hasOwn(explicit, name));
      value = { ...bound, ...explicit };
    }
  }

  const defaults = agent.defaults && withSecrets(agent.defaults, scope);
  return {
    value,
    defaults,
    usesPrevious,
    trusted,
    pathOf: pathsOf(sources, trusted ? scope.pathOf : undefined),
  };
}

/** Pairs each text of a value as it is written with what stands in its place once its templates are filled in. */
function textsWithValues(written: unknown, given: unknown): [written: string, given: unknown][] {
  if (isText(written)) return [[written, given]];
  const parts = Array.isArray(written) || isRecord(written) ? Object.entries(written) : [];
  return parts.flatMap(([key, part]) => textsWithValues(part, Object(given)[key]));
}

/** An agent's defaults are constants, in which the only template is `${{ secrets.NAME }}`. */
export function withSecrets<T>(defaults: T, scope: ExpressionScope): T {
  return mapText(defaults, (text) =>
    text.replaceAll(/\$\{\{\s*secrets\.(\w+)\s*\}\}/g, (_, name) => scope.secret(name)),
  );
}

/** Resolves the paths in constants, which are relative to the file in which they are written. */
export function pathsRelativeTo(origin: Origin | undefined, cwd: string): ExpressionScope["pathOf"] {
  return (text) => resolveCopiedPath(origin ? dirname(resolve(origin.file)) : cwd, text);
}

/**
 * Resolves each text through the last source that contains it. Most inputs name no file, so the sources are indexed
 * only on first use.
 */
function pathsOf(
  sources: readonly Source[],
  others: ExpressionScope["pathOf"] | undefined,
): BoundInput["pathOf"] {
  let resolvers: Map<string, ExpressionScope["pathOf"]> | undefined;
  return (text) => {
    resolvers ??= new Map(
      sources.flatMap(([value, pathOf]) => findLeaves(value, isText).map((leaf) => [leaf, pathOf] as const)),
    );
    return (resolvers.get(text) ?? others)?.(text);
  };
}

/** The schema whose input names a step's mapping uses. */
export function bindingSchema({ agent, model }: Target): JsonSchema | undefined {
  return agent.inputSchema ?? model?.info.inputSchema;
}

/**
 * Gives the part of the previous value that a step without a mapping reads. Of an object, that is only the keys in the
 * step's schema.
 */
export function partBound(target: Target, { value, members }: Pick<StepValue, "value" | "members">): unknown {
  const { agent, spreadsInput } = target;
  const schema = bindingSchema(target);
  const takesAll = spreadsInput || members || (agent.buildPayload && !agent.inputSchema);
  if (takesAll || !schema || !isRecord(value) || mainPartOf(value) !== value) return value;
  const known = Object.entries(value).filter(([key]) => propertyOf(schema, key));
  return known.length > 0 ? Object.fromEntries(known) : value;
}

export function labelOf({ agent, tool }: Target): string {
  if (tool) return `tool "${tool.name}"`;
  return agent.inputSchema || !agent.model ? `agent "${agent.safeName}"` : agent.model;
}

export function mappedValue(input: MappedInput, scope: ExpressionScope, format?: Format): unknown {
  if (input.kind === "expression") return evaluate(input.expression, scope);
  return mapLeaves(input.value, (leaf) => {
    const template = isText(leaf) ? input.templates.get(leaf) : undefined;
    return template ? render(template, input.expressions, scope, format) : leaf;
  });
}

function bindPrevious(
  target: Target,
  { previous }: ExpressionScope,
  notice: (message: string) => void,
): unknown {
  const { agent, mapping } = target;
  const schema = bindingSchema(target);
  const takesAnything = schema ? !allows(schema, "object") : mapping.inputs.length === 0;
  if (agent.handler && takesAnything) return previous.value;
  const ownNames = agent.buildPayload && !agent.inputSchema && !previous.members;
  if (isRecord(previous.value) && (target.spreadsInput || ownNames)) return previous.value;
  const preset = [...mapping.inputs.map((input) => input.name), ...Object.keys(agent.defaults ?? {})];
  return bind(previous, { label: labelOf(target), schema, preset, notice });
}
