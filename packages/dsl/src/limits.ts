/** Bounds on one expression. Going past any of them is an `ExpressionError` with the code `limit_exceeded`. */
export interface Limits {
  /** Characters in one expression, or in one hole of a template. */
  readonly maxSourceLength: number;
  /** Levels of nesting in an expression: brackets, prefix operators, keys, calls and `for` clauses. */
  readonly maxDepth: number;
  /** Levels of lists and dicts in a value that is compared, printed or returned. */
  readonly maxDataDepth: number;
  /** Steps in one evaluation. A step is about one operation in a loop, one item, or 16 characters. */
  readonly maxWork: number;
  /** Characters plus items in a result, a rendered template, or a string or list built on the way. */
  readonly maxResultSize: number;
}

export const DEFAULT_LIMITS: Limits = Object.freeze({
  maxSourceLength: 10_000,
  maxDepth: 64,
  maxDataDepth: 200,
  maxWork: 20_000_000,
  maxResultSize: 25_000_000,
});

/** Fills in the defaults. A limit such as `NaN` would switch its check off, so it is refused. */
export function resolveLimits(overrides: Partial<Limits>): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of Object.entries(overrides)) {
    if (!Object.hasOwn(limits, name)) {
      throw new RangeError(`Unknown limit "${name}"; the limits are ${Object.keys(limits).join(", ")}`);
    }
    if (value === undefined) continue;
    if (!Number.isSafeInteger(value) || value < 1)
      throw new RangeError(`${name} must be a whole number above 0`);
    limits[name as keyof Limits] = value;
  }
  return limits;
}
