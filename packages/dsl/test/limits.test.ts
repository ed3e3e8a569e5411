import { describe, expect, it } from "vitest";
import { DEFAULT_LIMITS, SafeEvaluator } from "../src/index.js";
import { errorFrom, errorOf, evaluator } from "./support/helpers.js";

function wrapped(times: number, wrap: (inner: unknown) => unknown): unknown {
  let value: unknown = 1;
  for (let count = 0; count < times; count++) value = wrap(value);
  return value;
}

function expectLimit(name: string, action: () => unknown): void {
  expect(errorFrom(action)).toMatchObject({ code: "limit_exceeded", message: expect.stringContaining(name) });
}

describe("at and just past each limit", () => {
  it("maxSourceLength", () => {
    const source = "1".padEnd(DEFAULT_LIMITS.maxSourceLength);
    expect(evaluator.evaluate(source)).toBe(1);
    expectLimit("maxSourceLength", () => evaluator.validate(`${source} `));
  });

  it.each<[string, (levels: number) => string]>([
    ["parentheses", (levels) => `${"(".repeat(levels)}x${")".repeat(levels)}`],
    ["signs", (levels) => `${"-".repeat(levels)}x`],
    ["not", (levels) => `${"not ".repeat(levels)}x`],
    ["powers", (levels) => `x${" ** x".repeat(levels)}`],
    ["keys", (levels) => `x${".a".repeat(levels)}`],
    ["for clauses", (levels) => `[x${" for a in x".repeat(levels)}]`],
  ])("maxDepth, with %s", (_kind, nest) => {
    expect(evaluator.compile(nest(DEFAULT_LIMITS.maxDepth - 1)).references).not.toEqual([]);
    expectLimit("maxDepth", () => evaluator.validate(nest(DEFAULT_LIMITS.maxDepth)));
  });

  it.each(["x", "str(x)", "x == x", "x <= x"])("maxDataDepth, with %s", (source) => {
    const nested = (levels: number) => ({ x: wrapped(levels, (inner) => [inner]) });
    expect(evaluator.evaluate(source, nested(DEFAULT_LIMITS.maxDataDepth))).toBeTruthy();
    expectLimit("maxDataDepth", () => evaluator.evaluate(source, nested(DEFAULT_LIMITS.maxDataDepth + 1)));
  });

  it("maxWork, afresh for each call", () => {
    const length = new SafeEvaluator({ maxWork: 100 }).compile("len(range(n))");
    expect([length({ n: 100 }), length({ n: 100 })]).toEqual([100, 100]);
    expectLimit("maxWork", () => length({ n: 101 }));
  });

  it.each([
    '"a" * n',
    "range(n)",
    '["a" * (n - 1)]',
    '"a" * (n - 1) + "b"',
    "len([0 for c in text[:n]])",
    "text[:n]",
  ])("maxResultSize, with %s", (source) => {
    const expression = new SafeEvaluator({ maxResultSize: 10 }).compile(source);
    expect(expression({ n: 10, text: "a".repeat(20) })).toBeTruthy();
    expectLimit("maxResultSize", () => expression({ n: 11, text: "a".repeat(20) }));
  });

  it.each([{ maxWork: NaN }, { maxDepth: 0 }, { maxSteps: 5 }])("refuses the limits %o", (limits) => {
    expect(() => new SafeEvaluator(limits)).toThrow(RangeError);
  });
});

describe("the defaults leave room for real use", () => {
  it("a 5 MB transcript", () => {
    const source = `[len(output), "x" in output, len(output.split()), len([output[i:i + 1000] for i in range(0, len(output), 1000)])]`;
    const output = "transcribed 😀 words\n".repeat(250_000);
    expect(evaluator.evaluate(source, { output })).toEqual([5_000_000, false, 750_000, 5000]);
  });

  it("a list of 100,000 items", () => {
    const rows = Array.from({ length: 100_000 }, (_, id) => ({ id }));
    expect(evaluator.evaluate("[row for row in rows if row.id % 2]", { rows })).toHaveLength(50_000);
  });

  it("a new dict for each of 100,000 items", () => {
    const rows = Array.from({ length: 100_000 }, (_, id) => ({ id, name: "a" }));
    const source = '[{"id": row.id, "name": row.name.upper(), "even": row.id % 2 == 0} for row in rows]';
    expect(evaluator.evaluate(source, { rows })).toHaveLength(100_000);
  });

  it("long flat chains", () => {
    expect(evaluator.evaluate(`1${"+1".repeat(4000)}`)).toBe(4001);
    expect(evaluator.evaluate(`${"0 or ".repeat(1900)}7`)).toBe(7);
  });
});

describe("runaway expressions are refused", () => {
  const doubled = (source: string) => `[${source} for x in [1]${" for x in [[x, x]]".repeat(40)}][0]`;

  it("9**9**9", () => expect(errorOf("9**9**9").code).toBe("overflow"));

  it.each([
    '"a" * 10**9',
    "[0] * 10**9",
    "range(10**12)",
    '("a" * 10**4).replace("a", "b" * 10**4)',
    '("a" * 10**5).join("b" * 10**4)',
    doubled("x"),
    doubled("str(x)"),
  ])("by size: %s", (source) => expectLimit("maxResultSize", () => evaluator.evaluate(source)));

  it.each([
    "sum(1 for a in range(999) for b in range(999) for c in range(999))",
    "[[[0 for a in range(999)] for b in range(999)] for c in range(999)]",
    '"a" * 10**4 + "b" in "a" * 10**6',
    "sum([[0]] * 10**4, [])",
    '{"a" * 17_000 + str(n): 0 for n in range(50)}',
    doubled("x == x"),
    doubled("sorted([x, x])"),
  ])("by work: %s", (source) => {
    expectLimit("maxWork", () => new SafeEvaluator({ maxWork: 500_000 }).evaluate(source));
  });

  it("by the default amount of work", () =>
    expectLimit("maxWork", () => evaluator.evaluate(doubled("x == x"))));

  it.each(["x", "str(x)", "x == x", "x in [x]"])("%s on cyclic or very deep data", (source) => {
    const cyclic: Record<string, unknown> = {};
    cyclic.self = [cyclic];
    for (const x of [cyclic, wrapped(50_000, (inner) => ({ inner }))]) {
      expectLimit("maxDataDepth", () => evaluator.evaluate(source, { x }));
    }
  });

  it("even when the limits are raised beyond JavaScript's stack", () => {
    const reckless = new SafeEvaluator({ maxDepth: 1e6, maxSourceLength: 1e6 });
    expectLimit("JavaScript", () => reckless.validate("(".repeat(50_000)));
  });
});
