import { didYouMean } from "@replicate-agent/core";
import { badRows, isBlank, listOf, plainName } from "@replicate-agent/core/internal";
import type { Table, TableRow } from "@replicate-agent/tables";
import { hashOf } from "../../../values/hash.js";
import { textOf } from "../../../values/text.js";

export interface IdentifiedRow extends TableRow {
  /** The identity is stored in the journal, and is the same for the same row in every pass. */
  readonly identity: string;
  readonly key: string | undefined;
}

type IsSecret = (column: number, cell: unknown) => boolean;

/** Identifies each row by its key. A spreadsheet error counts as a blank key, unless the batch already has that row. */
export function identifyByKey(
  { name, columns, rows }: Table,
  column: string,
  isSecret: IsSecret,
  isKnown: (identity: string) => boolean,
): IdentifiedRow[] {
  const at = columns.map(plainName).indexOf(plainName(column));
  if (at === -1)
    throw badRows(
      name,
      `there is no column "${column}" to use as the key.${didYouMean(column, columns) || ` The columns are: ${listOf(columns)}.`}`,
    );
  if (rows.some(({ cells }) => isSecret(at, cells[at])))
    throw badRows(name, `"${column}" is secret, so it cannot be the key.`);

  const seen = new Map<string, number>();
  return rows.map(({ line, cells, originalCells = cells }) => {
    const original = textOf(originalCells[at]).trim().normalize();
    const key = isBlank(cells[at]) && !isKnown(original) ? "" : original;
    if (key === "") throw badRows(name, `this row has no "${column}", which is the key.`, line);
    if (seen.has(key))
      throw badRows(name, `the key "${key}" is on both line ${seen.get(key)} and line ${line}.`);
    seen.set(key, line);
    return { line, cells, key, identity: key };
  });
}

/**
 * Identifies each row by a hash of its cells. Rows with the same content are numbered, so that each has its own run.
 * Secret cells are left out of the hash, so that a changed API key does not cause a row to be paid for again. A row that
 * the batch already knows by a hash with its secrets keeps that hash.
 */
export function identifyByContent(
  { columns, rows }: Table,
  isSecret: IsSecret,
  isKnown: (identity: string) => boolean,
): IdentifiedRow[] {
  const names = columns.map(plainName);

  const identifier = (
    counts: (cell: unknown, at: number) => boolean,
  ): ((cells: TableRow["cells"]) => string) => {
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
  const withoutSecrets = identifier((cell, at) => !isSecret(at, cell));
  return rows.map(({ line, cells, originalCells = cells }) => {
    // Error cells are hashed as they are written, so that an identity does not depend on which columns are read.
    const [whole, identity] = [withSecrets(originalCells), withoutSecrets(originalCells)];
    return { line, cells, key: undefined, identity: isKnown(whole) ? whole : identity };
  });
}
