import type { Limits } from "./limits.js";

export type ExpressionErrorCode =
  | "syntax"
  | "unsafe"
  | "unknown_name"
  | "missing_key"
  | "index_out_of_range"
  | "wrong_arguments"
  | "wrong_type"
  | "wrong_value"
  | "division_by_zero"
  | "overflow"
  | "not_json"
  | "limit_exceeded";

/** A place in an expression or template. */
export interface Location {
  readonly source: string;
  readonly position: number;
}

interface ErrorDetails {
  readonly identifier?: string;
  readonly cause?: unknown;
}

/** The base of every error that an expression can cause. The message is one line that ends with the column. */
export class ExpressionError extends Error {
  override readonly name: string = "ExpressionError";
  readonly code: ExpressionErrorCode;
  readonly source: string;
  /** Offset into `source`, from 0. */
  readonly position: number;
  /** The name that is not defined, when `code` is `unknown_name`. */
  readonly identifier: string | undefined;

  constructor(code: ExpressionErrorCode, reason: string, location: Location, details: ErrorDetails = {}) {
    super(`${reason} (${describeLocation(location)})`, details);
    this.code = code;
    this.source = location.source;
    this.position = location.position;
    this.identifier = details.identifier;
  }
}

/** The text is not an expression of this language. */
export class ExpressionSyntaxError extends ExpressionError {
  override readonly name: string = "ExpressionSyntaxError";

  constructor(reason: string, location: Location) {
    super("syntax", reason, location);
  }
}

/** The text asks for something that could run code or change data. Raised before anything is evaluated. */
export class UnsafeExpressionError extends ExpressionError {
  override readonly name: string = "UnsafeExpressionError";

  constructor(reason: string, location: Location) {
    super("unsafe", reason, location);
  }
}

const LIMIT_REASONS: Record<keyof Limits, string> = {
  maxSourceLength: "The expression is too long",
  maxDepth: "The expression is nested too deeply",
  maxDataDepth: "The data is nested too deeply or contains itself",
  maxWork: "The expression takes too much work",
  maxResultSize: "The value is too large",
};

export function limitError(name: keyof Limits, limits: Limits, location: Location): ExpressionError {
  return new ExpressionError(
    "limit_exceeded",
    `${LIMIT_REASONS[name]}: ${name} is ${limits[name]}`,
    location,
  );
}

/**
 * Keeps the promise that only this package's errors come out. Two others can arise: the JavaScript engine's
 * `RangeError` when limits are raised beyond its own, and whatever a proxy in the context throws.
 */
export function asExpressionError(cause: unknown, location: Location): ExpressionError {
  if (cause instanceof ExpressionError) return cause;
  return cause instanceof RangeError
    ? new ExpressionError("limit_exceeded", "Too deep or too large for JavaScript", location, { cause })
    : new ExpressionError("not_json", "A value in the context could not be read", location, { cause });
}

const EXCERPT_LENGTH = 40;

/** Quotes text for a message: short, on one line, with invisible characters spelt out. */
export function excerpt(text: string): string {
  const shown = text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;
  return JSON.stringify(shown).replace(
    /(?! )[\p{C}\p{Z}]/gu,
    (character) => `\\u${character.codePointAt(0)?.toString(16).padStart(4, "0")}`,
  );
}

function describeLocation({ source, position }: Location): string {
  const lines = source.slice(0, position).split("\n");
  const column = `column ${(lines.at(-1) ?? "").length + 1}`;
  return source.includes("\n") ? `line ${lines.length}, ${column}` : column;
}
