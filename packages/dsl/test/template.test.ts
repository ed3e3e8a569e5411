import { describe, expect, it, vi } from "vitest";
import { ExpressionSyntaxError, SafeEvaluator, UnsafeExpressionError } from "../src/index.js";
import { errorFrom, evaluator } from "./support/helpers.js";

const context = {
  topic: "tea",
  n: 2,
  data: { ok: true, tags: ["a", null] },
  nothing: null,
  tricky: "${{ topic }}",
};
const render = (text: string): unknown => evaluator.compileTemplate(text).render(context);

describe("templates", () => {
  it.each([
    ["", ""],
    ["it's $5 {{ x }} ${y}", "it's $5 {{ x }} ${y}"],
    ["About ${{ topic }}, ${{n}} times", "About tea, 2 times"],
    ["${{ n }}", 2],
    ["${{ nothing }}", null],
    [" ${{ n }}", " 2"],
    ["${{ n }}${{ 1e-7 }}", "21e-07"],
    ["${{ data.ok }} ${{ data }}", 'true {"ok":true,"tags":["a",null]}'],
    ['<${{ \'}}\' + "\\"}}" }}>', '<}}"}}>'],
    ['${{ {"a": {"b": n}}}}', { a: { b: 2 } }],
    ['{"n": ${{ n }}}', '{"n": 2}'],
    ["${{ '${{' }} topic }}", "${{ topic }}"],
    ["Once: ${{ tricky }}", "Once: ${{ topic }}"],
  ])("renders %j", (text, expected) => expect(render(text)).toEqual(expected));

  it("keeps the very value of a lone hole", () => expect(render("${{ data }}")).toBe(context.data));

  it("lists its parts", () => {
    const describeParts = (text: string) =>
      evaluator.compileTemplate(text).parts.map((part) => (typeof part === "string" ? part : part.path));
    expect(["", "plain", "a${{ b.c }}${{ d }}"].map(describeParts)).toEqual([
      [],
      ["plain"],
      ["a", ["b", "c"], ["d"]],
    ]);
  });

  it("refuses None in text", () => {
    expect(errorFrom(() => render("a ${{ nothing }}")).message).toContain('"nothing" is None');
  });

  it("asks format first, for holes in text only", () => {
    const format = vi.fn((value: unknown, { source }: { source: string }) =>
      value === null ? `no ${source}` : undefined,
    );
    expect(evaluator.compileTemplate("${{ nothing }}, ${{ n }}").render(context, { format })).toBe(
      "no nothing, 2",
    );
    expect(evaluator.compileTemplate("${{ nothing }}").render(context, { format })).toBeNull();
    expect(format).toHaveBeenCalledTimes(2);
  });

  it("passes on what format throws", () => {
    const format = (): never => {
      throw new TypeError("no files here");
    };
    expect(() => evaluator.compileTemplate("a ${{ n }}").render(context, { format })).toThrow(TypeError);
  });

  it.each(["a ${{ n", "a ${{ n }", "a ${{ 'n }}", "a ${{ {'k': n }}"])("refuses the unclosed %j", (text) => {
    const error = errorFrom(() => evaluator.compileTemplate(text));
    expect(error).toBeInstanceOf(ExpressionSyntaxError);
    expect(error).toMatchObject({ source: text, position: 2 });
  });

  it("checks every hole when compiled", () => {
    expect(() => evaluator.compileTemplate("${{ }}")).toThrow(ExpressionSyntaxError);
    expect(() => evaluator.compileTemplate("${{ n }} ${{ eval('1') }}")).toThrow(UnsafeExpressionError);
  });

  it("limits the length of each hole and of the result, not of the text", () => {
    const small = new SafeEvaluator({ maxSourceLength: 5, maxResultSize: 20 });
    expect(small.compileTemplate(`${"x".repeat(17)}\${{ topic }}`).render(context)).toHaveLength(20);
    expect(() => small.compileTemplate(`${"x".repeat(18)}\${{ topic }}`).render(context)).toThrow(
      "maxResultSize",
    );
    expect(() => small.compileTemplate("${{ topics }}")).toThrow("maxSourceLength");
  });
});
