import { describe, expect, it } from "vitest";
import { evaluator } from "./support/helpers.js";

const context = {
  output: "Hello, World",
  data: { score: 0.8, tags: ["a", "b"], items: 3, from: null },
  max: 5,
  x: 10,
};

const FEATURES: Record<string, [string, unknown][]> = {
  literals: [
    ["[True, true, False, false, None, null]", [true, true, false, false, null, null]],
    ["[1_000, 0xff, 0o17, 0b11, .5, 2., 1e3]", [1000, 255, 15, 3, 0.5, 2, 1000]],
    [String.raw`'\n\x41\u00e9\U0001F600\101\d'`, "\nAé😀A\\d"],
    [`"a" 'b' """c"d"""`, 'abc"d'],
    ["[(), (1,), (1), (1, 2,)]", [[], [1], 1, [1, 2]]],
    ["1, 2", [1, 2]],
    ['{"a": 1, "b" + "c": {},}', { a: 1, bc: {} }],
    ["\n  x > 1\n  and x < 20\n", true],
  ],
  arithmetic: [
    ["1 + 2 * 3 - 4 / 8", 6.5],
    ["[-7 // 2, -7 % 2, 7 % -2, 1 // 0.1]", [-4, 1, -1, 9]],
    ["[-2 ** 2, 2 ** 3 ** 2, 10 ** -5, 9 ** 0.5]", [-4, 512, 0.00001, 3]],
    ["True + True", 2],
    ["[-0, 0 * -1, round(-0.2), int(-0.5)]", [0, 0, 0, 0]],
    ['["ab" * 2, 2 * [0], [1] + [2], "a" * -1]', ["abab", [0, 0], [1, 2], ""]],
  ],
  comparisons: [
    ["[0 < x < 1, 0 < x <= 10 != 3]", [false, true]],
    ["2 < 1 < missing", false],
    ['[1 == True, 1 == "1", None == 0, [1, {"a": 2}] == (1, {"a": 2})]', [true, false, false, true]],
    [String.raw`["\uffff" < "😀", [1, 2] < [1, 3], [1] < [1, 0]]`, [true, true, true]],
    ['["World" in output, "c" not in data.tags, "score" in data, 1 in data]', [true, true, true, false]],
    ["[data.from is None, x is not None, 1 is True]", [true, true, false]],
  ],
  logic: [
    ['[[] or {} or "" or 0 or "last", 1 and [] and missing]', ["last", []]],
    ["not x == 3", true],
    ['"a" if x < 5 else "b" if x < 20 else missing', "b"],
  ],
  subscripts: [
    ['[data["tags"][-1], data.tags[0], data.items]', ["b", "a", 3]],
    ["[output[:5], output[-5:], output[::-4], output[50:]]", ["Hello", "World", "dWl", ""]],
    ['["a😀b"[1], "a😀b"[2:], "a😀b"[::-1], len("a😀b")]', ["😀", "b", "b😀a", 3]],
    ['[("😀a" * 300)[599], ("a😀" * 300)[599], len("😀" * 300)]', ["a", "😀", 300]],
    ["range(6)[4:0:-2]", [4, 2]],
  ],
  comprehensions: [
    ["[a * b for a in [1, 2] for b in range(a + 1) if b]", [1, 2, 4]],
    ['{v: k for k, v in {"a": "x"}.items()}', { x: "a" }],
    ['[a + c for a, (b, c) in [["x", "yz"]]]', ["xz"]],
    ["[[x for x in range(x)][-1], x]", [9, 10]],
    ["[any(1 / n for n in [1, 0]), all(1 / n < 1 for n in [1, 0])]", [true, false]],
    ['"-".join(t.upper() for t in data.tags)', "A-B"],
    ["sorted((n % 3 for n in range(3)), reverse=True)", [2, 1, 0]],
    ['{"b": 0, "2": 0, "1": 0}.keys()', ["b", "2", "1"]],
  ],
  functions: [
    ["[max(max, 2), min([3, 1]), max([], default=None)]", [5, 1, null]],
    ["[sum([1, 2], 10), abs(-2), bool([]), len(data)]", [13, 2, false, 4]],
    ["[round(0.5), round(1.5), round(2.5), round(2.675, 2), round(250, -2)]", [0, 2, 2, 2.67, 200]],
    ['[int(" -1_0 "), int(-2.9), float("1e-2"), float(True)]', [-10, -2, 0.01, 1]],
    ["[str(2.0), str(1e-5), str(1e16), str(None)]", ["2", "1e-05", "1e+16", "None"]],
    [String.raw`str([True, "it's", {"a": "\n"}])`, String.raw`[True, "it's", {'a': '\n'}]`],
  ],
  methods: [
    [
      String.raw`[" a \x1cb\n".split(), "a,,b".split(","), " a b c ".split(maxsplit=1)]`,
      [
        ["a", "b"],
        ["a", "", "b"],
        ["a", "b c "],
      ],
    ],
    [String.raw`["\x85a\ufeff ".strip(), "😀a😁".strip("😀")]`, ["a\ufeff", "a😁"]],
    ['[output.lower().startswith(("x", "hello")), output.endswith("x" + output)]', [true, false]],
    ['["aaa".replace("a", "$&", 2), "a😀".replace("", "-")]', ["$&$&a", "-a-😀-"]],
    ['["aaaa".count("aa"), [1, True, 2].count(1)]', [2, 2]],
    ['("a" * 200 + "b").count("a" * 100 + "b")', 1],
    ['[data.get("nope"), data.get("nope", 1), data.get("from", 1)]', [null, 1, null]],
    ['[{"a": 1}.values(), {"a": 1}.items()]', [[1], [["a", 1]]]],
  ],
};

describe.each(Object.entries(FEATURES))("%s", (_feature, cases) => {
  it.each(cases)("%s", (source, expected) => {
    expect(evaluator.evaluate(source, context)).toEqual(expected);
  });
});

describe("a compiled expression", () => {
  it("keeps nothing from one call to the next", () => {
    const doubled = evaluator.compile("[n * 2 for n in items]");
    expect([doubled({ items: [1] }), doubled({ items: [2, 3] })]).toEqual([[2], [4, 6]]);
    const empty = evaluator.compile("[]");
    expect(empty()).not.toBe(empty());
  });

  it.each<[string, string[][]]>([
    [
      'steps.critic.output.score > x["a"][0]',
      [
        ["steps", "critic", "output", "score"],
        ["x", "a"],
      ],
    ],
    ['output.lower() + d.get("k") + d.items', [["output"], ["d"], ["d", "items"]]],
    ["max(max, a[b.c].d, a)", [["max"], ["a"], ["b", "c"], ["a"]]],
    ["[x.a + y for x in x.b for z in x.c if z]", [["y"], ["x", "b"]]],
    ["{a: b[c:d] if e else max([], default=-f)}", [["a"], ["b"], ["c"], ["d"], ["e"], ["f"]]],
  ])("lists the references of %s", (source, references) => {
    const compiled = evaluator.compile(source);
    expect([compiled.source, compiled.references]).toEqual([source, references]);
  });

  it("has a path only when it is one reference", () => {
    const paths = ["a", '(a.b["c"])', "a[0]", "a.lower()", "a or b", "1"].map(
      (source) => evaluator.compile(source).path,
    );
    expect(paths).toEqual([["a"], ["a", "b", "c"], undefined, undefined, undefined, undefined]);
  });
});
