import fc from "fast-check";

export const CONTEXT = {
  n: 7,
  ratio: 0.35,
  text: "  The café 😀 is open,\tisn't it? ",
  words: ["pear", "Apple", "", "fig", "😀", "\uffff"],
  numbers: [3, -1, 2.5, 0, 3, true],
  nothing: null,
  data: { a: 1, b: "two", c: [1, [2]], constructor: null, "": { a: 0.5 } },
};

/**
 * Each `<kind>` stands for another expression, and now and then one of the wrong kind, so that errors are
 * compared too. Parentheses are left out wherever they can be, so that precedence is.
 */
const GRAMMAR: Record<string, { leaves: string; forms: string }> = {
  small: {
    leaves: "0 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ -1 ¦ -2 ¦ -4 ¦ n ¦ True ¦ False",
    forms:
      "len(<list>) ¦ len(<text>) ¦ <small> - <small> ¦ <small> % 3 ¦ <text>.count(<text>) ¦ <list>.count(<any>)",
  },
  number: {
    leaves: `0 ¦ 1 ¦ 7 ¦ 25 ¦ 1_000 ¦ 0x1F ¦ 0.1 ¦ .5 ¦ 1.5 ¦ 2.5 ¦ 2.675 ¦ 0.125 ¦ 3. ¦ 1e-7 ¦ 1e16 ¦ 1.5e300 ¦ 5e-324 ¦
      123456.789 ¦ 9007199254740991 ¦ 4503599627370497 ¦ ratio ¦ n ¦ True ¦ data.a`,
    forms: `<small> ¦ -<number> ¦ +<number> ¦ (<number>) ¦ <number> + <number> ¦ <number> - <number> ¦
      <number> * <number> ¦ <number> / <number> ¦ <number> // <number> ¦ <number> % <number> ¦
      (len(<text>) % 9) ** (len(<text>) % 19 - 3) ¦ -2 ** 2 ** -(0) ¦ abs(<number>) ¦ round(<number>) ¦
      round(<number>, <small>) ¦ int(<number>) ¦ int(<numeral>) ¦ float(<numeral>) ¦ float(str(<number>)) ¦
      sum(<numbers>) ¦ sum(<numbers>, start=<number>) ¦ sum(x * <number> for x in <numbers>) ¦ min(<numbers>) ¦
      max(<number>, <number>) ¦ max(<numbers>, default=<number>) ¦ (<numbers>)[<small>]`,
  },
  numeral: {
    leaves: String.raw`"12" ¦ " -3 " ¦ "+0_7" ¦ "1__0" ¦ "1." ¦ ".5" ¦ "." ¦ "1e3" ¦ "1E-2" ¦ "1e" ¦ "" ¦ "0x10" ¦ "nan" ¦
      "inf" ¦ "Infinity" ¦ "\n4\xa0" ¦ "\x1c4" ¦ "\ufeff4" ¦ "\x854" ¦ "1 2" ¦ "_1" ¦ "1e999" ¦ "-0"`,
    forms: "<numeral> + <numeral> ¦ str(<number>)",
  },
  text: {
    leaves: String.raw`"" ¦ "a" ¦ "aa" ¦ " " ¦ "a,b,,c" ¦ 'it\'s' ¦ 'say "hi"' ¦ "'\"" ¦ "😀" ¦ "a😀b😁" ¦ "\uffff" ¦ "ß" ¦
      "ΟΔΟΣ" ¦ "İ" ¦ "\x1c a\x85b\ufeff\u3000" ¦ "\n\t\\\0\x7f\xad" ¦ "\d\101" ¦ "b" ¦ "2" ¦ "1" ¦ "constructor" ¦ text ¦
      data["b"] ¦ """a"b""" 'c'`,
    forms: `(<text> + <text>) ¦ (<text> * (<small>)) ¦ str(<any>) ¦ str(<any>) ¦ <text>.lower() ¦ <text>.upper() ¦
      <text>.strip() ¦ <text>.strip(<text>) ¦ <text>.replace(<text>, <text>) ¦ <text>.replace(<text>, <text>, <small>) ¦
      <text>.join(<texts>) ¦ <text>.join(str(x) for x in <list>) ¦ <text>[<small>] ¦ <text>[<slice>] ¦ max(<texts>)`,
  },
  slice: {
    leaves: ": ¦ :: ¦ ::-1 ¦ 1: ¦ :-1 ¦ None:2",
    forms:
      "<small>: ¦ :<small> ¦ <small>:<small> ¦ ::<small> ¦ <small>::<small> ¦ :<small>:<small> ¦ <small>:<small>:<small>",
  },
  numbers: {
    leaves: "numbers ¦ [] ¦ [1, 2, 3] ¦ (0.1, 0.2, 0.3) ¦ [1, True, 0, False]",
    forms: `[<number>, <number>] ¦ range(<small>) ¦ range(<small>, <small>) ¦ range(<small>, <small>, <small>) ¦
      sorted(<numbers>) ¦ sorted(<numbers>, reverse=True) ¦ [x + <number> for x in <numbers> if x != <small>] ¦
      [x * y for x in <numbers> for y in range(<small>) if y if x]`,
  },
  texts: {
    leaves: 'words ¦ [] ¦ ["a", "b"] ¦ ("",)',
    forms: `<text>.split() ¦ <text>.split(<text>) ¦ <text>.split(None, <small>) ¦ <text>.split(<text>, maxsplit=<small>) ¦
      sorted(<texts>) ¦ sorted(<text>) ¦ <dict>.keys()[:] ¦ [x for x in <dict>] ¦ [x.upper() for x in <texts> if x]`,
  },
  list: {
    leaves: "[] ¦ () ¦ [[1, 2], [1], []] ¦ [None] ¦ data.c",
    forms: `<numbers> ¦ <texts> ¦ [<any>, <any>,] ¦ (<list> + <list>) ¦ ((<small>) * <list>) ¦ <list>[<slice>] ¦
      sorted([<list>, <list>]) ¦ <dict>.values() ¦ <dict>.items()[:] ¦ [[v, k] for k, v in <dict>.items()] ¦
      [a for (a, b) in <list>] ¦ [[n for n in <list>] + [n] for n in range(n % 3)] ¦ sum([<list>, <list>], [])`,
  },
  dict: {
    leaves: 'data ¦ {} ¦ {"b": 1, "2": 2, "1": None} ¦ {"a": 1, "b": 2, "a": 3} ¦ data[""]',
    forms:
      "{<text>: <any>} ¦ {<text>: <any>, <text>: <any>} ¦ {x: len(x) for x in <texts>} ¦ {k: v for k, v in <dict>.items() if v}",
  },
  test: {
    leaves: "True ¦ False ¦ nothing is None",
    forms: `<any> == <any> ¦ <any> != <any> ¦ <number> < <number> <= <number> ¦ <number> >= <number> ¦ <text> < <text> ¦
      <list> > <list> ¦ <list> == <list> ¦ <dict> == <dict> ¦ <text> in <text> ¦ <any> in <list> ¦ <any> not in <dict> ¦
      (<any>) is None ¦ (<any>) is not True ¦ (not <any>) ¦ (not <test> and <test> or <test>) ¦ bool(<any>) ¦ any(<list>) ¦
      all(<list>) ¦ any(1 / x > <number> for x in <numbers>) ¦ all(x < <text> for x in <list>) ¦
      <text>.startswith(<text>) ¦ <text>.endswith(<text>) ¦ <text>.endswith(<texts>)`,
  },
  any: {
    leaves: "None ¦ nothing ¦ 0 ¦ 1 ¦ True ¦ 2.5 ¦ '' ¦ 'a' ¦ [] ¦ {} ¦ data ¦ missing",
    forms: `<number> ¦ <number> ¦ <text> ¦ <text> ¦ <list> ¦ <dict> ¦ <test> ¦ <test> ¦ <any> and <any> ¦ <any> or <any> ¦
      (<any> if <test> else <any> if (<any>) else <any>) ¦ <dict>.get(<any>) ¦ <dict>.get(<text>, <any>) ¦ <dict>[<text>] ¦
      <dict>.a ¦ <list>[<small>] ¦ min(<any>, <any>)`,
  },
};

const RULES = new Map(
  Object.entries(GRAMMAR).map(([kind, { leaves, forms }]) => [
    kind,
    { leaves: leaves.split(/\s+¦\s+/), forms: forms.split(/\s+¦\s+/) },
  ]),
);
const WRONG_KIND_ONE_IN = 30;

function expand(kind: string, depth: number, below: (bound: number) => number): string {
  if (kind !== "slice" && below(WRONG_KIND_ONE_IN) === 0) return `(${expand("any", 0, below)})`;
  const choices = RULES.get(kind)?.[depth <= 0 ? "leaves" : "forms"] ?? [];
  return (choices[below(choices.length)] as string).replace(/<(\w+)>/g, (_, inner: string) =>
    expand(inner, depth - 1 - below(2), below),
  );
}

/** Expressions over `CONTEXT` that are valid syntax both here and in Python. */
export const expressions: fc.Arbitrary<string> = fc
  .tuple(
    fc.constantFrom("number", "text", "list", "dict", "test", "any"),
    fc.integer({ min: 1, max: 5 }),
    fc.noBias(fc.infiniteStream(fc.nat())),
  )
  .map(([kind, depth, draws]) => expand(kind, depth, (bound) => draws.next().value % bound));
