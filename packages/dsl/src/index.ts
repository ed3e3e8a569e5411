export type { CompiledExpression, Context } from "./compile/expression.js";
export type { Reference } from "./compile/references.js";
export type { CompiledTemplate, RenderOptions } from "./compile/template.js";
export {
  ExpressionError,
  type ExpressionErrorCode,
  ExpressionSyntaxError,
  UnsafeExpressionError,
} from "./errors.js";
export { SafeEvaluator } from "./evaluator.js";
export { DEFAULT_LIMITS, type Limits } from "./limits.js";
