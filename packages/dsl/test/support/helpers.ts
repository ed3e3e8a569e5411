import { type Context, ExpressionError, SafeEvaluator } from "../../src/index.js";

export const evaluator: SafeEvaluator = new SafeEvaluator();

/** Set DSL_SEED and DSL_SCALE to run the generated tests on other and more cases. */
export const SEED: number = Number(process.env.DSL_SEED ?? 1);
export const SCALE: number = Number(process.env.DSL_SCALE ?? 1);

/** The `ExpressionError` that `action` throws. Any other outcome fails the test. */
export function errorFrom(action: () => unknown): ExpressionError {
  try {
    action();
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
  throw new Error("Expected an ExpressionError, but nothing was thrown");
}

export function errorOf(source: string, context?: Context): ExpressionError {
  return errorFrom(() => evaluator.evaluate(source, context));
}
