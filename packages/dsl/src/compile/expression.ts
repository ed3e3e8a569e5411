import { asExpressionError, ExpressionSyntaxError } from "../errors.js";
import type { Limits } from "../limits.js";
import { Evaluation } from "../runtime/evaluation.js";
import { checkResult } from "../runtime/result.js";
import { parse } from "../syntax/parser.js";
import { compileNode } from "./closures.js";
import { pathOf, type Reference, referencesOf } from "./references.js";
import type { Closure } from "./scope.js";

/** The names that an expression can read. Only own data properties count. */
export type Context = Record<string, unknown>;

export interface CompiledExpression {
  /** Evaluates the expression. Each call may use up to `maxWork`. Lists and dicts from the context are not copied. */
  (context?: Context): unknown;
  readonly source: string;
  /** Each use of a context name, with the constant keys read straight off it: `a.b[0]` gives `["a", "b"]`. */
  readonly references: readonly Reference[];
  /** Set when the whole expression is one reference. */
  readonly path: Reference | undefined;
}

export function compileExpression(source: string, limits: Limits): CompiledExpression {
  requireText(source, "An expression");
  try {
    const tree = parse(source, limits);
    const closure = compileNode(tree, { source, locals: new Map(), totals: { nodes: 0, slots: 0 } });
    const facts = { source, references: referencesOf(tree), path: pathOf(tree) };
    return Object.assign(withErrorHandling(closure, source, limits), facts);
  } catch (error) {
    throw asExpressionError(error, { source, position: 0 });
  }
}

/** YAML readily turns `condition: true` into something that is not a string. */
export function requireText(source: unknown, role: string): void {
  if (typeof source === "string") return;
  throw new ExpressionSyntaxError(`${role} must be given as a string`, { source: "", position: 0 });
}

function withErrorHandling(closure: Closure, source: string, limits: Limits): (context?: Context) => unknown {
  return (context) => {
    const names = typeof context === "object" && context !== null ? context : {};
    const run = new Evaluation(source, names, limits);
    try {
      const value = closure(run);
      run.position = 0;
      checkResult(run, value);
      return value;
    } catch (error) {
      throw asExpressionError(error, run);
    }
  };
}
