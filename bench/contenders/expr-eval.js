import { Parser } from "expr-eval";

export function compile() {
  const expression = new Parser().parse("length(output) > 40 and data.score >= 0.7");
  return (context) => expression.evaluate(context);
}
