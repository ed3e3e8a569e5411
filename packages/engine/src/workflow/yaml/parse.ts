import { didYouMean, isPlainObject } from "@replicate-agent/core";
import { excerpt, listOf } from "@replicate-agent/core/internal";
import * as z from "zod";
import { describeValue } from "../../values/text.js";
import type { Path, SourceFile } from "./document.js";

type Issue = z.core.$ZodIssue;

const WORDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping of keys to values",
  record: "a mapping of keys to values",
};

/** A file's data in the shape of `format`, or an error that names the line and the first thing wrong. */
export function parseFile<Format extends z.ZodType>(source: SourceFile, format: Format): z.output<Format> {
  const result = validate(source, format);
  if (result.success) return result.data;
  const { issue, path } = issueToReport(result.error.issues, []);
  if (issue.code === "unrecognized_keys")
    throw source.error([...path, issue.keys[0] ?? ""], issue.message, "unknown_key");

  const name = path.findLast((part) => typeof part === "string");
  const subject =
    name === undefined
      ? "The file"
      : typeof path.at(-1) === "number"
        ? `Each item of "${name}"`
        : `"${name}"`;
  throw source.error(path, `${subject} ${issue.message}`, "invalid_option");
}

function validate<Format extends z.ZodType>(
  source: SourceFile,
  format: Format,
): z.ZodSafeParseResult<z.output<Format>> {
  try {
    return format.safeParse(source.data, { reportInput: true, error: explain, jitless: true });
  } catch (error) {
    // zod passes all the issues of a list as the arguments of one call, which overflows the stack.
    if (!(error instanceof RangeError)) throw error;
    throw source.error(
      [],
      "A list in this file has too many wrong items to report. The file should hold agents or workflows.",
      "too_large",
    );
  }
}

/**
 * Picks the issue to report. An unknown key comes first, because a misspelt key also leaves a required key missing.
 * Within a union, only the branch that the user seems to have meant is considered.
 */
function issueToReport(issues: readonly Issue[], prefix: Path): { issue: Issue; path: Path } {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as Issue);
  const path = [...prefix, ...issue.path];
  const meant =
    issue.code === "invalid_union" &&
    issue.errors.find((branch) =>
      branch.some((inner) => inner.path.length > 0 || inner.code !== "invalid_type"),
    );
  return meant ? issueToReport(meant, path) : { issue, path };
}

function explain(issue: z.core.$ZodRawIssue): string {
  const { input } = issue;
  const scalar = typeof input !== "object";
  const given =
    input === null ? "empty" : scalar ? excerpt(JSON.stringify(input) ?? "", 60) : describeValue(input);
  if (input === undefined) return "is required.";
  switch (issue.code) {
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      const key = issue.keys[0] ?? "";
      return `Unknown key "${key}".${didYouMean(key, known) || ` The keys here are: ${listOf(known, 30)}.`}`;
    }
    case "invalid_type": {
      const quote = issue.expected === "string" && scalar ? " Put it in quotes." : "";
      return `must be ${WORDS[issue.expected] ?? issue.expected}, but is ${given}.${quote}`;
    }
    case "invalid_union":
      return `must be text, but is ${given}.${isPlainObject(input) || Array.isArray(input) ? " Put an expression in quotes." : ""}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}, but is ${given}.`;
    case "too_small":
      return Array.isArray(input)
        ? "must not be empty."
        : `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      return `must be at most ${issue.maximum}.`;
    default:
      return `cannot be ${given}.`;
  }
}
