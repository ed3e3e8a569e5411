import type { JsonSchema } from "@replicate-agent/core";
import { badRows, isBlank, plainName } from "@replicate-agent/core/internal";
import type { Line, Table } from "@replicate-agent/tables";
import { isCredential, isSecretInput } from "../../../values/credential-names.js";
import { allows, propertyOf } from "../../../values/schema/shape.js";
import { isText, textOf } from "../../../values/text.js";
import { distinctNames } from "./columns.js";
import { byContent, byKey, type IdentifiedLine } from "./identities.js";
import type { KnownRows } from "./known-rows.js";

const MAYBE_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/;

export interface Row extends IdentifiedLine {
  /** The identity that its cells give it today, if it keeps another from when they read differently. */
  readonly alias?: string;
}

export interface SheetSettings {
  /** What paths in the cells are relative to. */
  readonly dir: string;
  readonly schema: JsonSchema;
  readonly isDeclared: boolean;
  readonly key: string | undefined;
  readonly known: KnownRows;
  /** The encoding that the batch is to remember. */
  readonly encoding: string;
}

/** A table whose columns are matched to a workflow's inputs, and whose rows are told apart. */
export class Sheet {
  readonly name: string;
  readonly dir: string;
  readonly encoding: string;
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
  /** The name of each column in a row's input. */
  private readonly names: readonly string[];
  /** The same, but without the number that tells a repeated name apart. A repeat of a secret column is secret too. */
  private readonly titles: readonly string[];
  private readonly schema: JsonSchema;
  private readonly isDeclared: boolean;
  private readonly formerRows: ReadonlyMap<number, Row>;

  /** @param former The same file as the batch may have read it before, with another encoding or an earlier version. */
  constructor(
    table: Table,
    { dir, schema, isDeclared, key, known, encoding }: SheetSettings,
    private readonly former?: Sheet,
  ) {
    this.name = table.name;
    this.dir = dir;
    this.encoding = encoding;
    this.schema = schema;
    this.isDeclared = isDeclared;
    this.columns = distinctNames(table.columns);
    this.formerRows = new Map(former?.rows.map((row) => [row.line, row]));
    const inputs = Object.keys(schema.properties ?? {});
    this.names = this.columns.map((column) =>
      inputs.includes(column)
        ? column
        : (inputs.find((input) => plainName(input) === plainName(column)) ?? column),
    );
    if (table.lines.length === 0) throw badRows(table.name, "it has no rows.");
    if (table.hasSemicolons) this.assertPlainNumbers(table);
    const named = { ...table, columns: this.columns };
    this.titles = table.columns.map((title, at) =>
      title === this.columns[at] ? (this.names[at] as string) : title,
    );
    const isSecret = this.isSecret.bind(this);
    const lines =
      key === undefined ? byContent(named, isSecret, (id) => known.has(id)) : byKey(named, key, isSecret);
    this.rows = this.withEarlierIdentities(lines, known);
  }

  inputOf({ cells }: Line): Record<string, unknown> {
    const { schema, isDeclared } = this;
    const entries = this.names.flatMap((name, at) => {
      const [cell, wanted] = [cells[at], propertyOf(schema, name)];
      const isUnset =
        cell === "" && isDeclared && (wanted?.default !== undefined || schema.required?.includes(name));
      const isUnwelcome = !wanted && schema.additionalProperties === false;
      return cell === undefined || isUnset || isUnwelcome ? [] : [[name, structured(cell, wanted)]];
    });
    return Object.fromEntries(entries);
  }

  /** The input that the same line gave when the file was read the former way. */
  formerInputOf({ line }: Line): Record<string, unknown> | undefined {
    const row = this.formerRows.get(line);
    return row && this.former?.inputOf(row);
  }

  /** The cells that are secret by their column's name or schema. */
  secretsOf({ cells }: Line): unknown[] {
    return cells.filter((cell, at) => this.isSecret(at, cell));
  }

  isSecret(column: number, cell: unknown): boolean {
    const name = this.titles[column] as string;
    return isCredential(name, cell) || (typeof cell !== "boolean" && isSecretInput(name, this.schema));
  }

  /** The inputs that this row leaves blank. */
  blanksOf({ cells }: Line): string[] {
    return this.names.filter((_, at) => isBlank(cells[at]));
  }

  /** Whether the row leaves blank an input that the workflow surely reads. */
  lacksInput(line: Line): boolean {
    return this.blanksOf(line).some((name) => this.schema.required?.includes(name));
  }

  private assertPlainNumbers({ name, lines }: Table): void {
    for (const [at, input] of this.names.entries()) {
      if (allows(propertyOf(this.schema, input) ?? {}, "string")) continue;
      const doubtful = lines.find(({ cells }) => MAYBE_THOUSANDS.test(textOf(cells[at])));
      if (!doubtful) continue;
      const cell = textOf(doubtful.cells[at]);
      throw badRows(
        name,
        `"${cell}" may be thousands or a fraction. Write ${cell.replace(".", "")} or ${cell}0.`,
        doubtful.line,
      );
    }
  }

  /** A row whose cells now read differently keeps its identity, and so its run, unless another row has that. */
  private withEarlierIdentities(lines: readonly IdentifiedLine[], known: KnownRows): Row[] {
    const taken = new Set(lines.map(({ identity }) => identity));
    const claim = (row: Row, earlier: string | undefined): Row => {
      if (earlier === undefined || row.alias !== undefined || known.folders.has(row.identity)) return row;
      if (!known.folders.has(earlier) || taken.has(earlier)) return row;
      taken.add(earlier);
      return { ...row, identity: earlier, alias: row.identity };
    };
    return lines
      .map((row) => claim(row, known.aliases.get(row.identity)))
      .map((row) => claim(row, this.formerRows.get(row.line)?.identity));
  }
}

/** A cell holds a list or an object as JSON. Numbers and flags are converted later, like any input. */
function structured(cell: unknown, wanted: JsonSchema | undefined): unknown {
  if (!isText(cell) || !wanted || allows(wanted, "string") || !/^[[{]/.test(cell)) return cell;
  try {
    return JSON.parse(cell);
  } catch {
    return cell;
  }
}
