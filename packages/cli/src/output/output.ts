import picocolors from "picocolors";
import { jsonPieces } from "./json-pieces.js";
import { printable } from "./safe-text.js";
import type { Streams } from "./streams.js";
import { alignColumns, type Row } from "./table.js";

export type Colors = ReturnType<typeof picocolors.createColors>;
export type Style = (text: string) => string;

/**
 * Writes a command's output: results to stdout, and notices and errors to stderr. All text goes through `printable`.
 */
export class Output {
  readonly isTerminal: boolean = isTerminal(process.stdout);
  readonly colors: Colors = colorsFor(process.stdout);
  private readonly errColors = colorsFor(process.stderr);

  constructor(
    readonly streams: Streams,
    readonly isJson: boolean,
  ) {}

  /** A command's result: `value` with `--json`, and otherwise whatever `forPeople` prints. */
  result(value: unknown, forPeople: () => void): void {
    if (this.isJson) this.json(() => value, 2);
    else forPeople();
  }

  /** Prints a value as JSON, and ends the line. The value is asked for when its turn comes to be written. */
  json(latest: () => unknown, indent?: number): void {
    function* line(): Generator<string> {
      yield* jsonPieces(latest(), indent);
      yield "\n";
    }
    this.streams.out(line());
  }

  /** Prints a line for people. With `--json` it goes to stderr. */
  print(text: string = "", style: Style = String): void {
    if (this.isJson) this.streams.err(`${printable(text)}\n`);
    else this.streams.out(`${style(printable(text))}\n`);
  }

  table(rows: readonly Row[], header?: Row): void {
    const width = this.isTerminal ? process.stdout.columns || undefined : undefined;
    alignColumns(header ? [header, ...rows] : rows, width).forEach((line, index) => {
      this.print(line, header && index === 0 ? this.colors.bold : String);
    });
  }

  notice(message: string): void {
    this.streams.err(`${this.errColors.yellow("note:")} ${printable(message)}\n`);
  }

  error(message: string): void {
    this.streams.err(`${this.errColors.red("error:")} ${printable(message)}\n`);
  }
}

function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== "dumb";
}

function colorsFor(stream: NodeJS.WriteStream): Colors {
  return picocolors.createColors(isTerminal(stream) && !process.env.NO_COLOR);
}
