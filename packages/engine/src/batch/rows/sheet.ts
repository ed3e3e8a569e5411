import { dirname, resolve } from "node:path";
import { didYouMean, type JsonSchema } from "@replicate-agent/core";
import { allows, propertyOf } from "../../schema/shape.js";
import { isCredential, isSecretInput } from "../../values/credential-names.js";
import { hashOf } from "../../values/hash.js";
import { isText, listOf, textOf } from "../../values/text.js";
import type { BatchOptions } from "../types.js";
import { readTable } from "./read-table.js";
import { tableOfRecords } from "./records.js";
import { badRows, isBlank, type Line, plainName, type Reading, type Table } from "./table.js";

const MAYBE_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/;

export interface Row extends Line {
  /** The same for the same row in every pass. */
  readonly identity: string;
  readonly key: string | undefined;
}

/** The identities of the rows that the batch has had. */
type Known = Pick<ReadonlySet<string>, "has">;

/** A table whose columns are matched to a workflow's inputs, and whose rows are told apart. */
export class Sheet {
  readonly name: string;
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
  /** The name of each column in a row's input. */
  private readonly names: readonly string[];

  /** @param dir What paths in the cells are relative to. */
  private constructor(
    table: Table,
    readonly dir: string,
    private readonly schema: JsonSchema,
    private readonly isDeclared: boolean,
    key: string | undefined,
    known: Known | undefined,
  ) {
    this.name = table.name;
    this.columns = table.columns;
    const inputs = Object.keys(schema.properties ?? {});
    this.names = table.columns.map((column) =>
      inputs.includes(column)
        ? column
        : (inputs.find((input) => plainName(input) === plainName(column)) ?? column),
    );
    if (table.lines.length === 0) throw badRows(table.name, "it has no rows.");
    if (table.hasSemicolons) this.assertPlainNumbers(table);
    this.rows = key === undefined ? this.byContent(table, known) : this.byKey(table, key);
  }

  static async read(
    { rows, key }: Pick<BatchOptions, "rows" | "key">,
    schema: JsonSchema,
    isDeclared: boolean,
    notice: Reading["notice"],
    known: Known | undefined,
  ): Promise<Sheet> {
    const wanted = new Set([...Object.keys(schema.properties ?? {}), ...(key ? [key] : [])].map(plainName));
    const table = isText(rows)
      ? await readTable({ name: rows, wanted, notice })
      : tableOfRecords(
          rows.map((row, at) => [at + 1, row]),
          "rows",
        );
    return new Sheet(table, resolve(isText(rows) ? dirname(rows) : "."), schema, isDeclared, key, known);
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

  /** The cells that are secret by their column's name or schema. */
  secretsOf({ cells }: Line): unknown[] {
    return cells.filter((cell, at) => this.isSecret(at, cell));
  }

  isSecret(column: number, cell: unknown): boolean {
    const name = this.names[column] as string;
    return isCredential(name, cell) || (typeof cell !== "boolean" && isSecretInput(name, this.schema));
  }

  /** The inputs that the workflow surely reads, and that this row leaves blank. */
  blanksOf({ cells }: Line): string[] {
    return this.names.filter((name, at) => cells[at] === "" && this.schema.required?.includes(name));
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

  private byKey({ name, columns, lines }: Table, column: string): Row[] {
    const at = columns.map(plainName).indexOf(plainName(column));
    if (at === -1)
      throw badRows(
        name,
        `there is no column "${column}" to use as the key.${didYouMean(column, columns) || ` The columns are: ${listOf(columns)}.`}`,
      );
    if (lines.some(({ cells }) => this.isSecret(at, cells[at])))
      throw badRows(name, `"${column}" is secret, so it cannot be the key.`);
    const seen = new Map<string, number>();
    return lines.map(({ line, cells }) => {
      const key = textOf(cells[at]).trim().normalize();
      if (key === "") throw badRows(name, `this row has no "${column}", which is the key.`, line);
      if (seen.has(key))
        throw badRows(name, `the key "${key}" is on both line ${seen.get(key)} and line ${line}.`);
      seen.set(key, line);
      return { line, cells, key, identity: key };
    });
  }

  /**
   * Rows with the same content are numbered, so that each is drawn for itself. A row's secrets are no part of its
   * content, so that a new key buys nothing again, unless the batch already knows the row with them.
   */
  private byContent({ columns, lines }: Table, known: Known | undefined): Row[] {
    const names = columns.map(plainName);
    const identifier = (
      counts: (cell: unknown, at: number) => boolean,
    ): ((cells: Line["cells"]) => string) => {
      const copies = new Map<string, number>();
      return (cells) => {
        const filled = names.flatMap((name, at) =>
          isBlank(cells[at]) || !counts(cells[at], at) ? [] : [[name, textOf(cells[at])]],
        );
        const content = hashOf(Object.fromEntries(filled));
        copies.set(content, (copies.get(content) ?? 0) + 1);
        return `${content} ${copies.get(content)}`;
      };
    };
    const withSecrets = identifier(() => true);
    const withoutSecrets = identifier((cell, at) => !this.isSecret(at, cell));
    return lines.map(({ line, cells }) => {
      const [whole, identity] = [withSecrets(cells), withoutSecrets(cells)];
      return { line, cells, key: undefined, identity: known?.has(whole) ? whole : identity };
    });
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
