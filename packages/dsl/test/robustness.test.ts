import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ExpressionError, SafeEvaluator } from "../src/index.js";
import { CONTEXT, expressions } from "./support/generated-expressions.js";
import { SCALE, SEED } from "./support/helpers.js";

const evaluator = new SafeEvaluator({ maxWork: 50_000 });
const options = { seed: SEED, numRuns: 1500 * SCALE };

const fragment = fc.constantFrom(
  ..."( ) [ ] { } , : . ' \" \\ - ** * = < ${{ }} 9 e _ 😀 \n \0 \u2028 \ud83d".split(" "),
  ...[
    " for x in ",
    " if ",
    " else ",
    " not ",
    " in ",
    "data",
    "text",
    "constructor",
    "__proto__",
    "len(",
    ".split(",
  ],
);
const noise = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fragment, maxLength: 12 }));

function isJson(value: unknown): boolean {
  if (value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value)) return true;
  if (Array.isArray(value)) return Array.from(value).every(isJson);
  if (typeof value !== "object" || ![Object.prototype, null].includes(Object.getPrototypeOf(value)))
    return false;
  return Object.values(value).every((item) => item === undefined || isJson(item));
}

/** The outcome is JSON data, or an error raised on purpose: one with a `cause` would be a wrapped accident. */
function expectContained(action: () => unknown): void {
  let value: unknown;
  try {
    value = action();
  } catch (error) {
    if (!(error instanceof ExpressionError) || error.cause) throw error;
    expect(error.message).toMatch(/^.{1,500}column \d+\)$/);
    expect(error.position >= 0 && error.position <= error.source.length).toBe(true);
    return;
  }
  expect(isJson(value)).toBe(true);
}

describe("nothing escapes", () => {
  it("from random text", () => {
    fc.assert(
      fc.property(noise, (source) => expectContained(() => evaluator.evaluate(source, CONTEXT))),
      options,
    );
  });

  it("from random templates", () => {
    const template = fc
      .tuple(noise, fc.oneof(noise, expressions), noise)
      .map(([a, hole, b]) => `${a}\${{${hole}}}${b}`);
    fc.assert(
      fc.property(template, (text) => expectContained(() => evaluator.compileTemplate(text).render(CONTEXT))),
      options,
    );
  });

  it("from mutated expressions", () => {
    const prototypeKeys = Reflect.ownKeys(Object.prototype);
    fc.assert(
      fc.property(expressions, fc.nat(), fc.nat(3), fragment, (source, place, removed, inserted) => {
        const at = place % source.length;
        expectContained(() =>
          evaluator.evaluate(source.slice(0, at) + inserted + source.slice(at + removed), CONTEXT),
        );
      }),
      options,
    );
    expect(Reflect.ownKeys(Object.prototype)).toEqual(prototypeKeys);
  });

  it("from odd contexts", () => {
    const anything = fc.anything({
      maxDepth: 2,
      maxKeys: 3,
      withBigInt: true,
      withBoxedValues: true,
      withDate: true,
      withMap: true,
      withNullPrototype: true,
      withSparseArray: true,
      withTypedArray: true,
    });
    const odd = fc.oneof(
      anything,
      fc.constantFrom(() => 1, Symbol("odd"), [() => 1], { a: Math.max }),
    );
    const context = fc.record(Object.fromEntries(Object.keys(CONTEXT).map((name) => [name, odd])));
    const direct = fc.constantFrom(
      "data",
      "[x for x in data]",
      "str(data)",
      "data == words",
      "sorted(data)",
      "data.items()",
      "data + words",
    );
    fc.assert(
      fc.property(fc.oneof(expressions, direct), context, (source, names) =>
        expectContained(() => evaluator.evaluate(source, names)),
      ),
      options,
    );
  });
});
