import { runInNewContext } from "node:vm";
import { describe, expect, it, vi } from "vitest";
import { errorOf, evaluator } from "./support/helpers.js";

describe("values from the context", () => {
  it.each([
    "file",
    '{"picture": file}.picture',
    "[x for x in files][0]",
    "(files + [])[:1][0]",
    "d.values()[0]",
    "d.get('file')",
  ])("pass through %s by reference", (source) => {
    const file = Object.freeze({ path: "a.png", [Symbol("brand")]: true });
    expect(evaluator.evaluate(source, { file, files: [file], d: { file } })).toBe(file);
  });

  it("are not changed", () => {
    const items = [3, 1, 2];
    expect(evaluator.evaluate("sorted(items)", { items })).toEqual([1, 2, 3]);
    expect(items).toEqual([3, 1, 2]);
  });

  it("may come from another realm or have no prototype", () => {
    const context = { a: runInNewContext("({ b: [1] })"), c: Object.assign(Object.create(null), { d: 2 }) };
    expect(evaluator.evaluate("a.b[0] + c.d", context)).toBe(3);
  });

  it("count a lone surrogate as a character, and never match half of a pair", () => {
    const source = '[len(half), half in "😀", "😀".startswith(half), half in half + "a"]';
    expect(evaluator.evaluate(source, { half: "\ud83d" })).toEqual([1, false, false, true]);
  });
});

describe("only own data properties are read", () => {
  it("sees nothing of a prototype", () => {
    expect(errorOf("constructor").code).toBe("unknown_name");
    expect(errorOf("inherited", Object.create({ inherited: 1 })).code).toBe("unknown_name");
    expect(errorOf("{}.toString").code).toBe("missing_key");
    expect(errorOf('{}["__pro" + "to__"]').code).toBe("missing_key");
    expect(evaluator.evaluate('["constructor" in {}, {}.get("valueOf")]')).toEqual([false, null]);
  });

  it("builds any key as plain data", () => {
    const built = evaluator.evaluate('{"__pro" + "to__": {"polluted": 1}, "constructor": 2}');
    expect(Object.getPrototypeOf(built)).toBe(Object.prototype);
    expect(JSON.stringify(built)).toBe('{"__proto__":{"polluted":1},"constructor":2}');
  });

  it.each([
    "top",
    "d.a",
    "d",
    "d.values()",
    "str(d)",
    "d == d",
    "list[0]",
    "list + []",
    "1 in list",
    "sorted(list)",
  ])("runs no getter for %s", (source) => {
    const get = vi.fn(() => 1);
    const withGetter = (target: object, key: string) =>
      Object.defineProperty(target, key, { get, enumerable: true });
    const context = { d: withGetter({}, "a"), list: withGetter([], "0") };
    withGetter(context, "top");
    expect(errorOf(source, context).code).toBe("not_json");
    expect(get).not.toHaveBeenCalled();
  });

  it("takes undefined and non-enumerable keys as missing", () => {
    const d = Object.defineProperty({ a: undefined, b: 1 }, "hidden", { value: 2 });
    expect(evaluator.evaluate('[len(d), "a" in d, d.get("hidden"), d == {"b": 1}]', { d })).toEqual([
      1,
      false,
      null,
      true,
    ]);
    expect(errorOf("a", { a: undefined }).code).toBe("unknown_name");
  });

  it.each(
    [() => 1, Symbol("s"), 1n, NaN, Infinity, new Date(0), new Map(), [undefined], new Array(1)].map(
      (value) => ({ value }),
    ),
  )("does not let $value out", ({ value }) => {
    expect(errorOf("value", { value }).code).toBe("not_json");
    expect(errorOf("[d]", { d: { inner: [value] } }).code).toBe("not_json");
  });

  it("reads no name from a context that is not an object", () => {
    expect(errorOf("length", "text" as never).code).toBe("unknown_name");
  });

  it.each([
    ["missing_key", {}],
    ["missing_key", Object.defineProperty({}, "b", { value: { c: 1 } })],
    ["wrong_type", Object.assign([], { b: { c: 1 } })],
    ["not_json", { b: Object.assign(new Date(0), { c: 1 }) }],
    ["not_json", Object.defineProperty({}, "b", { get: () => ({ c: 1 }), enumerable: true })],
    ["not_json", new Proxy({}, { getOwnPropertyDescriptor: () => JSON.parse("") })],
  ])("points at the middle of a path that fails there with %s (%#)", (code, a) => {
    expect(errorOf("a.b.c", { a })).toMatchObject({ code, position: 2 });
  });

  it("reports a context that throws", () => {
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    expect(errorOf("a.b", { a: proxy })).toMatchObject({ code: "not_json", cause: expect.any(TypeError) });
  });
});
