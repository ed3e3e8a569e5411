import { existsSync } from "node:fs";
import { lineAt, readText } from "@replicate-agent/engine";
import { usageError } from "../program/errors.js";

/** The value of `--input`: JSON, `@file`, or `-` for standard input. Errors never quote it, as it may hold secrets. */
export async function readInput(flag: string | undefined): Promise<unknown> {
  if (flag === undefined) return undefined;
  if (flag === "-") return parse("standard input", await readText("standard input", process.stdin));
  if (flag === "@") throw usageError("--input needs a file's name after the @.");
  if (flag.startsWith("@")) return parse(flag.slice(1), await readText(flag.slice(1)));
  return parse("--input", flag).catch((error) => {
    // Text that looks like JSON and still has quotes was not mangled by the shell, so the parser's error is the useful
    // one.
    if (/^\s*[{["]/.test(flag) && flag.includes('"')) throw error;
    throw usageError(
      existsSync(flag)
        ? `--input is not JSON. To read that file, write --input @${flag}`
        : `--input is not JSON. Quote it for the shell, as in --input '{"prompt": "a red fox"}' or --input '"a red fox"'`,
    );
  });
}

async function parse(source: string, text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch (cause) {
    if (text.trim() === "") throw usageError(`${source}: it is empty, and should hold JSON.`, cause);
    const { offset, reason } = await firstSyntaxError(text);
    const column = offset - text.slice(0, offset).lastIndexOf("\n");
    throw usageError(
      `${source}:${lineAt(text, offset)}: not valid JSON: ${reason} at column ${column}.`,
      cause,
    );
  }
}

/** `JSON.parse` does not always say where it stopped. */
async function firstSyntaxError(text: string): Promise<{ offset: number; reason: string }> {
  const { visit, printParseErrorCode } = await import("jsonc-parser");
  let first = { offset: 0, reason: "nested too deeply" };
  const onError = (code: number, offset: number): never => {
    const reason = printParseErrorCode(code)
      .replaceAll(/\B[A-Z]/g, " $&")
      .toLowerCase();
    first = { offset, reason };
    throw new SyntaxError(reason);
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // The visit ends at the first error, or when it runs out of stack.
  }
  return first;
}
