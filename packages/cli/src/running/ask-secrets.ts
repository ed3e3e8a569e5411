import { createInterface } from "node:readline/promises";
import type { Output } from "../output/output.js";
import { oneLine } from "../output/safe-text.js";

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Asks for each secret on the terminal, without echo. Gives nothing if the user presses Ctrl-C or Ctrl-D. */
export async function askSecrets(
  { streams }: Output,
  names: readonly string[],
): Promise<Record<string, string> | undefined> {
  // As a terminal with no output, readline turns echo off and shows nothing itself.
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  const lines = terminal[Symbol.asyncIterator]();
  const secrets: [string, string][] = [];
  try {
    for (const name of names) {
      streams.err(`Secret input "${oneLine(name)}" (not shown): `);
      const line = await lines.next();
      streams.err("\n");
      if (line.done) return undefined;
      secrets.push([name, line.value]);
    }
    return Object.fromEntries(secrets);
  } finally {
    terminal.close();
  }
}
