import { execFileSync, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { beforeEach, describe, expect, it } from "vitest";
import { ExpressionError } from "../src/index.js";
import { CONTEXT, expressions } from "./support/generated-expressions.js";
import { evaluator, SCALE, SEED } from "./support/helpers.js";

interface Outcome {
  value?: unknown;
  error?: string;
}

const ORACLE = fileURLToPath(new URL("./support/oracle.py", import.meta.url));

function askPython(sources: string[]): Outcome[] {
  const input = JSON.stringify({ context: CONTEXT, sources });
  return JSON.parse(execFileSync("python3", [ORACLE], { input, encoding: "utf8", maxBuffer: 2 ** 30 }));
}

function askEvaluator(source: string): Outcome {
  try {
    return { value: evaluator.evaluate(source, CONTEXT) };
  } catch (error) {
    if (!(error instanceof ExpressionError) || error.cause) throw error;
    return { error: error.message };
  }
}

/** Asserts that both give the same value or both fail, and returns the share that gave a value. */
function expectAgreement(sources: string[]): number {
  const answers = askPython(sources);
  const disagreements = answers
    .map((python, index) => ({
      source: sources[index],
      python,
      ours: askEvaluator(sources[index] as string),
    }))
    .filter(({ python, ours }) => !isDeepStrictEqual(python.value, ours.value));
  expect(disagreements.slice(0, 10)).toEqual([]);
  return answers.filter(({ error }) => !error).length / sources.length;
}

describe("against CPython", () => {
  const hasPython = !spawnSync("python3", ["--version"]).error;
  beforeEach(({ skip }) => skip(!hasPython && process.env.CI === undefined, "python3 is not on PATH"));

  it("agrees on every comparison with a constant or a written list", () => {
    const values = ["0", "0.5", "1", "2", "True", "None", '"a"', "[1]"];
    const operators = ["==", "!=", "<", "<=", ">", ">=", "in", "not in"];
    expectAgreement(
      operators.flatMap((operator) =>
        values.flatMap((left) =>
          [...values, "[]", '[0.5, "a", [True]]'].map((right) => `${left} ${operator} ${right}`),
        ),
      ),
    );
  });

  it("agrees on rounding to a whole number", () => {
    const numbers = [0.49999999999999994, 0.5, 1.5, 2.5, 2.5000000000000004, 2 ** 52 - 1.5, 2 ** 52 + 1];
    expectAgreement(numbers.flatMap((number) => [`round(${number})`, `round(-${number}, 0)`]));
  });

  it("agrees on generated expressions, in value and in whether they fail", () => {
    const succeeded = expectAgreement(fc.sample(expressions, { seed: SEED, numRuns: 5000 * SCALE }));
    expect(succeeded).toBeGreaterThan(0.5);
    expect(succeeded).toBeLessThan(0.95);
  });

  it("agrees on rounding, dividing and printing arbitrary numbers", () => {
    const number = fc
      .oneof(
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        fc.maxSafeInteger(),
        fc.integer().map((n) => n / 1000),
      )
      .map((value) => `(${value.toExponential()})`);
    const cases = fc.sample(fc.tuple(number, number, fc.integer({ min: -20, max: 20 })), {
      seed: SEED,
      numRuns: 400 * SCALE,
    });
    const sources = cases.flatMap(([a, b, digits]) => [
      `round(${a}, ${digits})`,
      `round(${a})`,
      `${a} // ${b}`,
      `${a} % ${b}`,
      `str(${a})`,
    ]);
    expect(expectAgreement(sources)).toBeGreaterThan(0.5);
  });

  it("agrees on powers to 14 digits", () => {
    const pair = fc.tuple(fc.integer({ min: 1, max: 400 }), fc.integer({ min: -40, max: 40 }));
    const sources = fc.sample(pair, { seed: SEED, numRuns: 300 }).map(([a, b]) => `${a / 10} ** ${b / 8}`);
    for (const [index, { value }] of askPython(sources).entries()) {
      expect(Number(askEvaluator(sources[index] as string).value) / Number(value)).toBeCloseTo(1, 14);
    }
  });
});
