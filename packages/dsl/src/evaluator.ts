import { type CompiledExpression, type Context, compileExpression } from "./compile/expression.js";
import { type CompiledTemplate, compileTemplate } from "./compile/template.js";
import { type Limits, resolveLimits } from "./limits.js";

const CACHED_EXPRESSIONS = 256;

/** Evaluates expressions with Python's syntax and meaning over JSON values, within fixed limits. */
export class SafeEvaluator {
  readonly #limits: Limits;
  readonly #cache = new Map<string, CompiledExpression>();

  constructor(limits: Partial<Limits> = {}) {
    this.#limits = resolveLimits(limits);
  }

  /** Gives the value of `source`, reading its names from `context`. */
  evaluate(source: string, context?: Context): unknown {
    let expression = this.#cache.get(source);
    if (!expression) {
      expression = this.compile(source);
      if (this.#cache.size >= CACHED_EXPRESSIONS) this.#cache.clear();
      this.#cache.set(source, expression);
    }
    return expression(context);
  }

  /** Throws whatever can be known to be wrong with `source` without evaluating it. */
  validate(source: string): void {
    this.compile(source);
  }

  /** Checks `source` once and gives a function to call with any number of contexts. */
  compile(source: string): CompiledExpression {
    return compileExpression(source, this.#limits);
  }

  /** Checks every `${{ expression }}` hole in `text` once and gives a template to render. */
  compileTemplate(text: string): CompiledTemplate {
    return compileTemplate(text, this.#limits);
  }
}
