import { DefinitionError, findLeaves } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { type CompiledExpression, type CompiledTemplate, SafeEvaluator } from "@replicate-agent/dsl";
import { toData } from "../values/data.js";
import type { CallSpec } from "./graph.js";
import { at, describeLocation, type SourceLocation } from "./source-location.js";

/** One input that a step sets. */
export type MappedInput = { readonly name: string; readonly expressions: readonly CompiledExpression[] } & (
  | { readonly kind: "expression"; readonly expression: CompiledExpression }
  | {
      readonly kind: "with";
      readonly value: unknown;
      /** The texts in `value` that contain template expressions, each with its compiled template. */
      readonly templates: ReadonlyMap<string, CompiledTemplate>;
    }
);

export interface Mapping {
  readonly inputs: readonly MappedInput[];
  /** Empty if the step maps nothing, in which case the previous value is bound for it. */
  readonly expressions: readonly CompiledExpression[];
}

const evaluator = new SafeEvaluator();
const EMPTY: Mapping = { inputs: [], expressions: [] };

export function compileExpression(source: string): CompiledExpression {
  return evaluator.compile(source);
}

export function compileOptional(source: string | undefined): CompiledExpression | undefined {
  return source === undefined ? undefined : compileExpression(source);
}

export function compileTemplate(text: string): CompiledTemplate {
  return evaluator.compileTemplate(text);
}

/** @param prefix Where the mapping sits in the step, for line numbers. */
export function compileMapping(
  call: Pick<CallSpec, "inputMap" | "with">,
  location: SourceLocation,
  prefix: string,
): Mapping {
  if (!call.inputMap && !call.with) return EMPTY;
  const inputs: MappedInput[] = [];
  for (const [name, given] of Object.entries(call.with ?? {})) {
    inputs.push(
      at(location, `${prefix}with.${name}`, () => compileWith(name, toData(given, `with.${name}`))),
    );
  }
  for (const [name, source] of Object.entries(call.inputMap ?? {})) {
    const part = `${prefix}input_map.${name}`;
    if (call.with && Object.hasOwn(call.with, name)) {
      throw new DefinitionError(
        `${describeLocation(location, part)}: "${name}" is set in both input_map and with.`,
        {
          code: "invalid_option",
        },
      );
    }
    const expression = at(location, part, () => compileMapped(source));
    inputs.push({ kind: "expression", name, expression, expressions: [expression] });
  }
  return { inputs, expressions: inputs.flatMap((input) => input.expressions) };
}

function compileMapped(source: string): CompiledExpression {
  if (!source.trimStart().startsWith("${{")) return compileExpression(source);
  throw new DefinitionError("input_map takes a bare expression. Remove the ${{ }}, or move it to with.", {
    code: "invalid_option",
  });
}

export function compileWith(name: string, value: unknown): MappedInput & { readonly kind: "with" } {
  const texts = findLeaves(value, isText).filter((text) => text.includes("${{"));
  const templates = new Map(texts.map((text) => [text, compileTemplate(text)]));
  const expressions = [...templates.values()].flatMap(({ parts }) => parts.filter((part) => !isText(part)));
  return { kind: "with", name, value, templates, expressions: expressions as CompiledExpression[] };
}
