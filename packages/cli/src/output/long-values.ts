import { fstatSync } from "node:fs";
import { excerptOfValue, valuePieces } from "./format.js";
import type { Output } from "./output.js";

/** How much is shown of a run's result and its top-level steps, and of a step inside another, in characters. */
const MAX_LENGTH = 20_000;
const MAX_NESTED_LENGTH = 2000;

/** Prints a run's values for people. In a pipe or on a terminal a long one is shortened, and a file gets all of it. */
export class ValuePrinter {
  private hasWarned = false;

  /** @param showCommand Gives the run's `runs show` command with these flags. */
  constructor(
    private readonly output: Output,
    private readonly showCommand: (...flags: string[]) => string,
    private readonly isWhole: boolean = isStdoutAFile(),
  ) {}

  /** Gives the lines of a step's value, or without `step` those of the run's result. An empty value has none. */
  linesOf(value: unknown, step?: string): Iterable<string> | undefined {
    if (value === undefined || value === null || value === "") return undefined;
    if (this.isWhole) return withNewline(valuePieces(value));
    const length = step?.includes("/") ? MAX_NESTED_LENGTH : MAX_LENGTH;
    const text = excerptOfValue(value, length);
    if (text.length < length || !text.endsWith("…")) return [`${text}\n`];
    this.warn();
    const command = this.showCommand(...(step === undefined ? ["--full"] : ["--step", step]));
    return [`${text}\nThis is shortened. To see all of it: ${command}\n`];
  }

  /** A program that reads the pipe would hide the line that says so. */
  private warn(): void {
    if (!this.hasWarned && !this.output.isTerminal)
      this.output.notice("A long value is shortened here. With --json, or in a file, it is whole.");
    this.hasWarned = true;
  }
}

/**
 * Without `bigint`, the result stays in a buffer that Node's `realpathSync` reads. If that holds a pipe, the next import
 * does not follow symbolic links, and fails in a folder that pnpm has installed.
 */
function isStdoutAFile(): boolean {
  return fstatSync(process.stdout.fd, { bigint: true }).isFile();
}

function* withNewline(pieces: Iterable<string>): Generator<string> {
  yield* pieces;
  yield "\n";
}
