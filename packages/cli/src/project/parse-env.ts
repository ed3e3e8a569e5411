import { parse } from "dotenv";

/** A # inside a word is a part of it, as in a shell. dotenv would cut a password there. */
const INNER_HASH = /(?<=[^\s"'`])#/g;
/** A noncharacter, which stands for such a # while dotenv reads the text. */
const HASH_PLACEHOLDER = "\uFDD0";

const NAME = /^\s*(?:export\s+)?([\w.-]+)\s*[=:]/;

/** The variables in the text of a `.env` file. Each line that should have set one and does not is reported. */
export function parseEnv(
  text: string,
  warn: (line: number, problem: string) => void,
): Record<string, string> {
  if (text.includes("\0")) {
    warn(1, "the file is not read, because it is not UTF-8. Save it as UTF-8.");
    return {};
  }
  const parsed = new Map(
    Object.entries(parse(text.replaceAll(INNER_HASH, HASH_PLACEHOLDER))).map(([name, value]) => [
      name,
      value.replaceAll(HASH_PLACEHOLDER, "#"),
    ]),
  );
  const longValues = [...parsed.values()].filter((value) => value.includes("\n"));
  const usable = new Map(parsed);
  text.split("\n").forEach((line, index) => {
    const name = NAME.exec(line)?.[1] ?? "";
    const value = parsed.get(name);
    if (value !== undefined) {
      const problem = problemWith(value);
      if (problem && usable.has(name)) {
        usable.delete(name);
        warn(index + 1, `${name} is not set, because ${problem}`);
      }
      return;
    }
    const content = line.trim().replace(/["'`](\s*#.*)?$/, "");
    if (content !== "" && !content.startsWith("#") && !longValues.some((long) => long.includes(content)))
      warn(index + 1, "this line is not read. Write it as NAME=value.");
  });
  return Object.fromEntries(usable);
}

function problemWith(value: string): string | undefined {
  if (value.includes("\uFFFD")) return "its value is not valid UTF-8. Save the file as UTF-8.";
  if (/^[“‘„].*[”’“]$/.test(value)) return "its quotes are curly. Use straight ones.";
  return undefined;
}
