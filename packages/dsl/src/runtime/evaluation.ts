import { ExpressionError, type ExpressionErrorCode, type Location, limitError } from "../errors.js";
import type { Limits } from "../limits.js";
import type { Dict, Value } from "./values.js";

const CHARACTERS_PER_STEP = 16;

/** The state of one call of a compiled expression: its names, its place in the source and the work it has left. */
export class Evaluation implements Location {
  /** Where the operation in progress is written. Closures set it before anything that can fail. */
  position = 0;
  /** Key order of the dicts built here that JavaScript would reorder. */
  readonly keyOrders: Map<Dict, string[]> = new Map();
  /** The last long string that was indexed, so that a loop over it scans it once. */
  lastIndexed: { readonly text: string; readonly pairs: readonly number[] } | undefined;
  /** Comprehension variables, by slot. */
  readonly locals: (Value | undefined)[] = [];
  private work = 0;

  constructor(
    readonly source: string,
    readonly context: object,
    readonly limits: Limits,
  ) {}

  spend(steps: number): void {
    this.work += steps;
    if (this.work > this.limits.maxWork) this.exceed("maxWork");
  }

  /** Counts the work of reading this many characters. */
  scan(characters: number): void {
    this.spend((characters / CHARACTERS_PER_STEP) >>> 0);
  }

  /** Checks the size of a string and counts the work of building it, before it is built. */
  reserveText(length: number): void {
    this.checkSize(length);
    this.scan(length);
  }

  /** Checks the size of a list and counts the work of building it, before it is built. */
  reserveList(length: number): void {
    this.checkSize(length);
    this.spend(length);
  }

  checkSize(size: number): void {
    if (size > this.limits.maxResultSize) this.exceed("maxResultSize");
  }

  checkDepth(depth: number): void {
    if (depth > this.limits.maxDataDepth) this.exceed("maxDataDepth");
  }

  fail(code: ExpressionErrorCode, reason: string): never {
    throw new ExpressionError(code, reason, this);
  }

  private exceed(limit: keyof Limits): never {
    throw limitError(limit, this.limits, this);
  }
}
