import { describe, expect, it } from "vitest";
import { ExpressionSyntaxError, UnsafeExpressionError } from "../src/index.js";
import { errorFrom, errorOf, evaluator } from "./support/helpers.js";

describe("before anything runs", () => {
  it.each([
    "import os",
    "from os import path",
    "__import__('os')",
    "eval('1')",
    "exec",
    "lambda: 1",
    "def f(): pass",
    "open('f')",
    "x = 1",
    "x += 1",
    "(x := 1)",
    "x[0] = 1",
    "len(x.y = 1)",
    "del x",
    "x.__class__",
    "x['__proto__']",
    "{'__proto__': 1}",
    "x.get('__proto__')",
    "x.constructor('')",
    "x.format(1)",
    "x[0]()",
    "(len)(x)",
    "len(x)()",
    "[len(1) for len in x]",
    "False and open('f')",
    "toString()",
  ])("refuses %s as unsafe", (source) => {
    const error = errorFrom(() => evaluator.validate(source));
    expect(error).toBeInstanceOf(UnsafeExpressionError);
    expect(error).toMatchObject({ name: "UnsafeExpressionError", code: "unsafe", source });
  });

  it.each(["steps.eval.output", "'__init__' in x", "'import os'", "x.__typename", "imported"])(
    "accepts %s",
    (source) => {
      expect(evaluator.compile(source).source).toBe(source);
    },
  );

  it.each([
    ["", 0, "Expected a value"],
    ["1 +", 3, "the expression ended"],
    ["(1", 2, 'Expected ")"'],
    ["a b", 2, "expected an operator"],
    ["'abc", 0, "never closed"],
    ["a && b", 2, 'write "and"'],
    ["a || b", 2, 'write "or"'],
    ["!a", 0, 'write "not"'],
    ["a === b", 2, 'write "=="'],
    ["a !== b", 2, 'write "!="'],
    ["a ? b : c", 2, "if condition else"],
    ["a?.b", 1, ".get("],
    ["a == “b”", 5, "smart quotes"],
    ["${{ a }}", 0, "already an expression"],
    ["f'{a}'", 0, "prefixes"],
    ["a in {1, 2}", 6, "no sets"],
    ["a is 1", 2, "only works with None"],
    ["a.keys() == b.keys()", 9, "sorted()"],
    ["007", 0, "cannot start with 0"],
    [String.raw`'a\ud83d'`, 2, "whole character"],
    ["len(x for x in y)", 4, "generator only works in"],
    ["max(x for x in y, default=0)", 4, "own parentheses"],
    ["a\u200b", 1, String.raw`\u200b`],
  ])("explains the syntax error in %j", (source, position, reason) => {
    const error = errorFrom(() => evaluator.validate(source));
    expect(error).toBeInstanceOf(ExpressionSyntaxError);
    expect(error).toMatchObject({ code: "syntax", source, position });
    expect(error.message).toContain(reason);
    expect(error.message).toContain(`column ${position + 1}`);
  });

  it.each(["len()", "len(a, b)", "sorted(a, key=len)", "max(1, 2, default=0)", "round(1, 2, ndigits=2)"])(
    "refuses the arguments of %s",
    (source) => expect(errorFrom(() => evaluator.validate(source)).code).toBe("wrong_arguments"),
  );

  it("suggests what was meant", () => {
    expect(errorOf("a = 1").message).toContain('write "=="');
    expect(errorOf("a.includes('b')").message).toContain("in x");
  });

  it("refuses a source that is not a string", () => {
    expect(errorOf(true as never)).toBeInstanceOf(ExpressionSyntaxError);
  });
});

describe("while evaluating", () => {
  const context = { text: "abc", data: { a: 1, b: 2 } };

  it.each([
    ["1 + 1 / 0", "division_by_zero", 6],
    ["1 % 0", "division_by_zero", 2],
    ["0 ** -1", "division_by_zero", 2],
    ["1e308 * 10", "overflow", 6],
    ["2 ** 53", "overflow", 2],
    ["9007199254740993", "overflow", 0],
    ["(-8) ** 0.5", "wrong_value", 5],
    ["float('nan')", "wrong_value", 0],
    ["int('1.5')", "wrong_value", 0],
    ["max([])", "wrong_value", 0],
    ["[a for a, b in [text]]", "wrong_value", 3],
    ["[1 for a in [1] for text in text]", "wrong_value", 28],
    ["text + 1", "wrong_type", 5],
    ["text < 1", "wrong_type", 5],
    ["'%s' % text", "wrong_type", 5],
    ["{1: 2}", "wrong_type", 0],
    ["data.lower()", "wrong_type", 5],
    ["text[3]", "index_out_of_range", 5],
    ["data.c", "missing_key", 5],
  ])("%s fails with %s", (source, code, position) => {
    expect(errorOf(source, context)).toMatchObject({ name: "ExpressionError", code, source, position });
  });

  it("names an unknown name, but only once it is reached", () => {
    expect(evaluator.evaluate("True or topic")).toBe(true);
    expect(errorOf("False or topic")).toMatchObject({
      code: "unknown_name",
      identifier: "topic",
      position: 9,
    });
  });

  it("shows a few of the keys that exist", () => {
    expect(errorOf("data.c", context).message).toBe('There is no key "c"; the keys are "a", "b" (column 6)');
    expect(errorOf("{str(n): n for n in range(100)}.x").message).toContain('"5" and 94 more');
  });

  it("points from .length to len()", () => {
    expect(errorOf("text.length", context).message).toContain("len(x)");
  });

  it("gives the line in a source of several", () => {
    expect(errorOf("1 +\n  x").message).toContain("line 2, column 3");
  });

  it.each(["int(big)", "data[big]", "{big: 1}.a"])(
    "keeps a large value out of the message of %s",
    (source) => {
      expect(errorOf(source, { ...context, big: "line\n".repeat(10_000) }).message).toMatch(/^.{1,160}$/);
    },
  );
});
