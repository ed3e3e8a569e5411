import { isText } from "@replicate-agent/core/internal";

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
const NUMBER = /^[+-]?\d+([.,]\d+)?$/;

/** The rows to write, each with its values in the order of the columns. They are read once, one row at a time. */
export type RowSource = AsyncIterable<readonly unknown[]> | Iterable<readonly unknown[]>;

/**
 * Yields the lines of a CSV file that is safe to open in a spreadsheet program, starting with the header. `formatCell`
 * turns each value into text. A string that the program would run as a formula gets an apostrophe in front of it.
 */
export async function* csvLines(
  columns: readonly string[],
  rows: RowSource,
  formatCell: (value: unknown) => string,
): AsyncIterable<string> {
  const { stringify } = await import("csv-stringify/sync");
  const formatRow = (values: readonly unknown[]): string => {
    const cells = values.map((value) => {
      const text = formatCell(value);
      return isText(value) && FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
    });
    // A cell that holds a semicolon or a tab is quoted too, since the program may be set to split cells there.
    return stringify([cells], { record_delimiter: "\r\n", quoted_match: /[;\t\r\n]/ });
  };
  // Without the byte order mark, Excel would read UTF-8 as Windows-1252.
  yield `\uFEFF${formatRow(columns)}`;
  for await (const row of rows) yield formatRow(row);
}

/** Yields the lines of a JSON Lines file, with one object for each row. A value that is `undefined` is left out. */
export async function* jsonLines(columns: readonly string[], rows: RowSource): AsyncIterable<string> {
  for await (const row of rows)
    yield `${JSON.stringify(Object.fromEntries(columns.map((column, at) => [column, row[at]])))}\n`;
}
