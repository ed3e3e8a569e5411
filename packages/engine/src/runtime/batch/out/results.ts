import { isFile, isRecord, mapLeaves } from "@replicate-agent/core";
import { csvLines, jsonLines, MAX_COLUMNS } from "@replicate-agent/tables";
import type { Cost } from "../../../values/money.js";
import { withoutHashes } from "../../../values/secrets.js";
import { textOf } from "../../../values/text.js";
import type { RowResult } from "../types.js";

export interface ResultLine extends RowResult {
  readonly cells: readonly unknown[];
  readonly output: unknown;
}

/** Starts a new iteration over the results on each call, so that they need not all be in memory. */
export type ResultLines = () => AsyncIterable<ResultLine>;

const FIELDS = ["status", "error", "cost", "run"];

export async function* resultsAsJsonLines(
  columns: readonly string[],
  lines: ResultLines,
): AsyncIterable<string> {
  const names = appendUniqueNames(columns, [...FIELDS, "output", "truncated"], "result_");
  async function* rows(): AsyncIterable<unknown[]> {
    for await (const { cells, status, error, cost, run, output, files, truncated } of lines()) {
      const copied = mapLeaves(output, (leaf) =>
        isFile(leaf) ? { ...leaf, path: files[leaf.sha256] ?? leaf.path } : leaf,
      );
      yield [
        ...columns.map((_, at) => cells[at]),
        status,
        error?.message ?? null,
        cost,
        run ?? null,
        copied ?? null,
        truncated,
      ];
    }
  }
  for await (const line of jsonLines(names, rows())) yield withoutHashes(line);
}

/** An output that is an object gets a column for each key. The last column is `truncated`, if any row was truncated. */
export async function* resultsAsCsv(
  columns: readonly string[],
  lines: ResultLines,
  hasTruncated: boolean,
): AsyncIterable<string> {
  const { keys, hasOutputColumn } = await shapeOfOutputs(lines);
  const fixed = appendUniqueNames(columns, hasOutputColumn ? [...FIELDS, "output"] : FIELDS, "result_");
  const names = appendUniqueNames(
    appendUniqueNames(fixed, keys, "output_"),
    hasTruncated ? ["truncated"] : [],
    "result_",
  );
  async function* rows(): AsyncIterable<unknown[]> {
    for await (const { cells, status, error, cost, run, output, files, truncated } of lines()) {
      const paths = mapLeaves(output, (leaf) => (isFile(leaf) ? (files[leaf.sha256] ?? leaf.path) : leaf));
      const outputsByKey = new Map(isRecord(paths) && keys.length > 0 ? Object.entries(paths) : []);
      const outputCell = hasOutputColumn ? [outputsByKey.size > 0 ? "" : paths] : [];
      const inputCells = columns.map((_, at) => cells[at]);
      yield [
        ...inputCells,
        status,
        error?.message,
        costCell(cost),
        run,
        ...outputCell,
        ...keys.map((key) => outputsByKey.get(key)),
        ...(hasTruncated ? [truncated?.join(", ")] : []),
      ];
    }
  }
  yield* csvLines(names, rows(), (value) => withoutHashes(textOf(value)));
}

async function shapeOfOutputs(lines: ResultLines): Promise<{ keys: string[]; hasOutputColumn: boolean }> {
  const keys = new Set<string>();
  let hasOutputColumn = false;
  for await (const { output } of lines()) {
    if (isRecord(output)) for (const key of Object.keys(output)) keys.add(key);
    else if (output !== undefined) hasOutputColumn = true;
    if (keys.size > MAX_COLUMNS) return { keys: [], hasOutputColumn: true };
  }
  return { keys: [...keys], hasOutputColumn: hasOutputColumn || keys.size === 0 };
}

/** Returns `names` followed by `more`, adding `prefix` to each new name until it is unique. */
function appendUniqueNames(names: readonly string[], more: readonly string[], prefix: string): string[] {
  const all = [...names];
  for (let name of more) {
    while (all.some((taken) => taken.toLowerCase() === name.toLowerCase())) name = prefix + name;
    all.push(name);
  }
  return all;
}

function costCell({ usd, unpriced }: Cost): number | string {
  if (unpriced === 0) return usd;
  return usd === 0 ? `${unpriced} unpriced` : `${usd} + ${unpriced} unpriced`;
}
