import { InputError, isFile, isRecord } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { CompiledExpression } from "@replicate-agent/dsl";
import { checkPart } from "../../../compiler/check/context.js";
import { preview } from "../../../compiler/check/preview.js";
import { ANYTHING, either, isPending } from "../../../compiler/check/samples.js";
import { mainPartOf } from "../../../values/main-file.js";
import { describeValue } from "../../../values/text.js";
import type { SourceLocation } from "../../../workflow/source-location.js";
import type { CheckedStep } from "./control-flow.js";

const MAX_ITEMS: number = 100_000;

/** @param option The option that needs a list, and `source` its expression, for the error. */
export function listFrom(value: unknown, source: string, option: string): unknown[] {
  const items = mainPartOf(value);
  if (Array.isArray(items) && items.length <= MAX_ITEMS) return items;
  const got = Array.isArray(items)
    ? `has ${items.length} items, and the limit is ${MAX_ITEMS}`
    : `is ${describeValue(items)}`;
  throw new InputError(`${option} needs a list, but ${source} ${got}.`, { code: "type_mismatch" });
}

/** Gives the sample of an expression that has to give a list. It is refused only if it surely will not. */
export function previewList(
  expression: CompiledExpression,
  option: string,
  location: SourceLocation,
  { scope, context }: CheckedStep,
): unknown {
  return checkPart(context, location, option, (observer) => {
    const value = preview(expression, scope, observer);
    const isKnownKind = isText(value) || isFile(value) || isRecord(value) || !isPending(value);
    return isKnownKind ? listFrom(value, expression.source, option) : value;
  });
}

/** Gives a sample that stands for any item of a list. */
export function sampleItem(list: unknown): unknown {
  const item = Array.isArray(list) && list.length > 0 ? list.reduce((a, b) => either(a, b)) : ANYTHING;
  return isPending(item) ? item : ANYTHING;
}
