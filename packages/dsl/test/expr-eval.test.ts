import { Parser } from "expr-eval";
import fc from "fast-check";
import { expect, it } from "vitest";
import { errorOf, evaluator, SCALE, SEED } from "./support/helpers.js";

// At most eight operands under 50, so no result passes 2**53. `%` and `//` mean something else in expr-eval.
function arithmetic(depth: number): fc.Arbitrary<string> {
  const leaf = fc.oneof(
    fc.nat(199).map((n) => String(n / 4)),
    fc.constantFrom("x", "y", "-x"),
  );
  if (depth === 0) return leaf;
  const operand = arithmetic(depth - 1);
  const forms = [
    "A + B",
    "A - B",
    "A * B",
    "A / 8",
    "A / y",
    "(A + B)",
    "-(A - B)",
    "abs(A)",
    "min(A, B)",
    "max(A, B)",
  ];
  return fc
    .tuple(fc.constantFrom(...forms), operand, operand)
    .map(([form, a, b]) => form.replace("A", a).replace("B", b));
}

it("agrees with expr-eval on arithmetic", () => {
  const parser = new Parser();
  const variables = fc.record({ x: fc.integer({ min: -49, max: 49 }), y: fc.constantFrom(-3, 1.1, 7) });
  fc.assert(
    fc.property(arithmetic(3), variables, (source, context) => {
      expect(evaluator.evaluate(source, context)).toBe(parser.evaluate(source, context) + 0);
    }),
    { seed: SEED, numRuns: 1000 * SCALE },
  );
});

it("differs from expr-eval where Python does", () => {
  expect([Parser.evaluate("0 < 0.5 < 1"), evaluator.evaluate("0 < 0.5 < 1")]).toEqual([false, true]);
  expect([Parser.evaluate("1 / 0"), errorOf("1 / 0").code]).toEqual([Infinity, "division_by_zero"]);
});
