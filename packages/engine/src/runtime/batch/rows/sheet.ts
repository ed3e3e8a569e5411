import type { JsonSchema } from "@replicate-agent/core";
import { badRows, isBlank, isText, listOf, plainName } from "@replicate-agent/core/internal";
import type { Table, TableRow } from "@replicate-agent/tables";
import { isCredential, isSecretInput } from "../../../values/credential-names.js";
import { allows, propertyOf } from "../../../values/schema/shape.js";
import { textOf } from "../../../values/text.js";
import { distinctNames } from "./columns.js";
import { type IdentifiedRow, identifyByContent, identifyByKey } from "./identities.js";
import type { KnownRows } from "./known-rows.js";

const MAYBE_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/;

export interface Row extends IdentifiedRow {
  /**
   * The identity that the row's cells have today. It is set only if the row keeps an identity from an earlier reading.
   */
  readonly alias?: string;
}

export interface SheetSettings {
  /** The folder that paths in the cells are relative to. */
  readonly dir: string;
  /** The rows are the files in `dir`. */
  readonly isFolder?: boolean;
  readonly schema: JsonSchema;
  readonly isDeclared: boolean;
  readonly key: string | undefined;
  readonly known: KnownRows;
  /** The encoding that the batch records for later passes. */
  readonly encoding: string;
}

/** A table whose columns are matched to a workflow's inputs, and whose rows each have an identity. */
export class Sheet {
  readonly name: string;
  readonly dir: string;
  readonly isFolder: boolean;
  readonly encoding: string;
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
  /** The name of each column in a row's input. */
  private readonly names: readonly string[];
  /**
   * The column names without the number that is added to a repeated name, so that a repeat of a secret column is also
   * secret.
   */
  private readonly titles: readonly string[];
  private readonly schema: JsonSchema;
  private readonly isDeclared: boolean;
  private readonly previousRows: ReadonlyMap<number, Row>;

  /**
   * @param previous The same file as the batch may have read it before, with another encoding or an earlier release.
   */
  constructor(
    table: Table,
    { dir, isFolder = false, schema, isDeclared, key, known, encoding }: SheetSettings,
    private readonly previous?: Sheet,
  ) {
    this.name = table.name;
    this.dir = dir;
    this.isFolder = isFolder;
    this.encoding = encoding;
    this.schema = schema;
    this.isDeclared = isDeclared;
    this.columns = distinctNames(table.columns);
    this.previousRows = new Map(previous?.rows.map((row) => [row.line, row]));

    const inputs = Object.keys(schema.properties ?? {});
    this.names = this.columns.map((column) =>
      inputs.includes(column)
        ? column
        : (inputs.find((input) => plainName(input) === plainName(column)) ?? column),
    );

    if (table.rows.length === 0) throw badRows(table.name, "it has no rows.");
    // Spreadsheet programs save with semicolons in the languages in which a point may separate thousands.
    if (table.delimiter === ";") this.assertUnambiguousNumbers(table);

    const named = { ...table, columns: this.columns };
    this.titles = table.columns.map((title, at) =>
      title === this.columns[at] ? (this.names[at] as string) : title,
    );
    const isSecret = this.isSecret.bind(this);
    const isKnown = (identity: string): boolean => known.has(identity);
    const rows =
      key === undefined
        ? identifyByContent(named, isSecret, isKnown)
        : identifyByKey(named, key, isSecret, isKnown);
    this.rows = this.withEarlierIdentities(rows, known);
  }

  inputOf({ cells }: TableRow): Record<string, unknown> {
    const { schema, isDeclared } = this;
    const entries = this.names.flatMap((name, at) => {
      const [cell, property] = [cells[at], propertyOf(schema, name)];
      const isUnset =
        cell === "" && isDeclared && (property?.default !== undefined || schema.required?.includes(name));
      const isDisallowed = !property && schema.additionalProperties === false;
      return cell === undefined || isUnset || isDisallowed ? [] : [[name, parseJsonCell(cell, property)]];
    });
    return Object.fromEntries(entries);
  }

  /** Names rows in a message: by their lines, or in a folder by their files. */
  describeLines(lines: readonly number[]): string {
    if (!this.isFolder) return `${lines.length === 1 ? "line" : "lines"} ${listOf(lines, 5)}`;
    return listOf(
      lines.map((line) => textOf(this.rows[line - 1]?.cells[0])),
      5,
    );
  }

  /** Returns the input that the same line gave when the file was read the previous way. */
  formerInputOf({ line }: TableRow): Record<string, unknown> | undefined {
    const row = this.previousRows.get(line);
    return row && this.previous?.inputOf(row);
  }

  /** The cells that are secret by their column's name or schema. */
  secretsOf({ cells }: TableRow): unknown[] {
    return cells.filter((cell, at) => this.isSecret(at, cell));
  }

  isSecret(column: number, cell: unknown): boolean {
    const name = this.titles[column] as string;
    return isCredential(name, cell) || (typeof cell !== "boolean" && isSecretInput(name, this.schema));
  }

  /** The inputs that this row leaves blank. */
  blanksOf({ cells }: TableRow): string[] {
    return this.names.filter((_, at) => isBlank(cells[at]));
  }

  /** Whether the row leaves a required input blank. */
  lacksInput(line: TableRow): boolean {
    return this.blanksOf(line).some((name) => this.schema.required?.includes(name));
  }

  private assertUnambiguousNumbers({ name, rows }: Table): void {
    for (const [at, input] of this.names.entries()) {
      if (allows(propertyOf(this.schema, input) ?? {}, "string")) continue;
      const ambiguous = rows.find(({ cells }) => MAYBE_THOUSANDS.test(textOf(cells[at])));
      if (!ambiguous) continue;
      const cell = textOf(ambiguous.cells[at]);
      throw badRows(
        name,
        `"${cell}" may be thousands or a fraction. Write ${cell.replace(".", "")} or ${cell}0.`,
        ambiguous.line,
      );
    }
  }

  /**
   * A row whose cells now read differently keeps its earlier identity, and so its run, unless another row has that
   * identity.
   */
  private withEarlierIdentities(rows: readonly IdentifiedRow[], known: KnownRows): Row[] {
    const taken = new Set(rows.map(({ identity }) => identity));
    const claim = (row: Row, earlier: string | undefined): Row => {
      if (earlier === undefined || row.alias !== undefined || known.folders.has(row.identity)) return row;
      if (!known.folders.has(earlier) || taken.has(earlier)) return row;
      taken.add(earlier);
      return { ...row, identity: earlier, alias: row.identity };
    };
    return rows
      .map((row) => claim(row, known.aliases.get(row.identity)))
      .map((row) => claim(row, this.previousRows.get(row.line)?.identity));
  }
}

/** Parses a cell that holds a list or an object as JSON. Numbers and booleans are converted later, like any input. */
function parseJsonCell(cell: unknown, property: JsonSchema | undefined): unknown {
  if (!isText(cell) || !property || allows(property, "string") || !/^[[{]/.test(cell)) return cell;
  try {
    return JSON.parse(cell);
  } catch {
    return cell;
  }
}
