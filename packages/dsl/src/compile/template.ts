import { asExpressionError, excerpt, limitError } from "../errors.js";
import type { Limits } from "../limits.js";
import { Evaluation } from "../runtime/evaluation.js";
import { toJson, toText } from "../runtime/printing.js";
import type { Value } from "../runtime/values.js";
import { splitTemplate } from "../syntax/holes.js";
import { type CompiledExpression, type Context, compileExpression, requireText } from "./expression.js";

export interface RenderOptions {
  /** Formats a value that is inserted into text. Return `undefined` to use the default. Its errors are passed on. */
  readonly format?: (value: unknown, expression: CompiledExpression) => string | undefined;
}

export interface CompiledTemplate {
  /** Runs of text and holes, in order. No run of text is empty. */
  readonly parts: readonly (string | CompiledExpression)[];
  /** Gives a string, except that a template that is exactly one hole gives that hole's value. */
  render(context?: Context, options?: RenderOptions): unknown;
}

export function compileTemplate(template: string, limits: Limits): CompiledTemplate {
  requireText(template, "A template");
  const parts = splitTemplate(template).map(({ kind, text }) =>
    kind === "hole" ? compileExpression(text, limits) : text,
  );
  const [first] = parts;
  if (parts.length === 1 && typeof first === "function")
    return { parts, render: (context) => first(context) };

  return {
    parts,
    render(context, { format } = {}) {
      let rendered = "";
      for (const part of parts) {
        const text = typeof part === "string" ? part : fill(part, context, format, limits);
        if (rendered.length + text.length > limits.maxResultSize) {
          throw limitError("maxResultSize", limits, { source: template, position: 0 });
        }
        rendered += text;
      }
      return rendered;
    },
  };
}

function fill(
  hole: CompiledExpression,
  context: Context | undefined,
  format: RenderOptions["format"],
  limits: Limits,
): string {
  const value = hole(context) as Value;
  return format?.(value, hole) ?? defaultFormat(new Evaluation(hole.source, {}, limits), value);
}

function defaultFormat(run: Evaluation, value: Value): string {
  if (value === null) {
    run.fail(
      "wrong_type",
      `${excerpt(run.source)} is None, which cannot go into text; add a default with "or"`,
    );
  }
  try {
    return typeof value === "string" || typeof value === "number" ? toText(run, value) : toJson(run, value);
  } catch (error) {
    throw asExpressionError(error, run);
  }
}
