import { extname } from "node:path";
import type { FileValue } from "@replicate-agent/core";
import { isRecord } from "@replicate-agent/core";
import type { RunStore } from "../../../journal/store.js";
import { storedResult } from "../../../journal/stored-result.js";
import { decode } from "../../../values/codec.js";
import { isIntact } from "../../../values/disk.js";
import { foldName } from "../../../values/file-names.js";
import { totalCost } from "../../../values/money.js";
import { savedResults } from "../../delivery/deliverable.js";
import { resultFiles } from "../../delivery/result-files.js";
import { RunResults } from "../../delivery/run-results.js";
import type { KnownRow } from "../list-batches.js";
import { readBatch } from "../list-batches.js";
import type { ResultLine } from "./results.js";

export interface ExportedFile {
  /** Its path among the results, with `/` between folders. */
  readonly path: string;
  readonly content: FileValue | string | AsyncIterable<string>;
}

/**
 * Gives a batch's results as the store has them now: each row's files, and then `results.csv`. Unlike the batch's own
 * folder, this has what its rows have made on their own since its last pass.
 */
export async function* exportBatch(store: RunStore, batch: string): AsyncGenerator<ExportedFile> {
  const { rows } = await readBatch(store, batch);
  const columns = new Set<string>();
  const pathsOfRows = new Map<string, Record<string, string>>();
  const taken = new Set<string>();
  const freePath = (stem: string, extension: string): string => {
    let path = stem + extension;
    for (let copy = 2; taken.has(foldName(path)); copy += 1) path = `${stem}_${copy}${extension}`;
    taken.add(foldName(path));
    return path;
  };

  for (const { id, folder } of rows) {
    const results = await resultsOf(store, id);
    if (!results) continue;
    for (const column of Object.keys(inputOf(results))) columns.add(column);
    const paths: Record<string, string> = {};
    pathsOfRows.set(id, paths);

    const { run, history, filesDir } = results;
    const others =
      run.status === "succeeded" ? await resultFiles(store, storedResult(run, history, filesDir)) : [];
    for (const { stem, extension, content, sha256 } of savedResults(results, "files/")) {
      if (typeof content !== "string" && !(await isIntact(content))) continue;
      const path = freePath(stem, extension);
      paths[sha256] ??= path;
      yield { path, content };
    }
    for (const { file, name } of others.filter(({ file }) => !paths[file.sha256])) {
      const path = freePath(`files/${folder}/${name}`, extname(file.path));
      paths[file.sha256] = path;
      yield { path, content: file };
    }
  }

  const names = [...columns];
  async function* lines(): AsyncIterable<ResultLine> {
    for (const [index, row] of rows.entries())
      yield lineOf(row, index + 1, names, await resultsOf(store, row.id), pathsOfRows.get(row.id) ?? {});
  }
  // The module imports `@replicate-agent/tables`, which a program that runs no batch must not load.
  const { resultsAsCsv } = await import("./results.js");
  yield { path: "results.csv", content: resultsAsCsv(names, lines, false) };
}

async function resultsOf(store: RunStore, id: string): Promise<RunResults | undefined> {
  return (await store.get(id)) && RunResults.read(store, id);
}

function inputOf(results: RunResults): Record<string, unknown> {
  const input = results.masked(decode(results.history.created?.input ?? {}, results.filesDir));
  return isRecord(input) ? input : {};
}

function lineOf(
  { id, key }: KnownRow,
  line: number,
  columns: readonly string[],
  results: RunResults | undefined,
  files: Record<string, string>,
): ResultLine {
  const bare = { key, line, files, cells: [], output: undefined };
  if (!results) return { ...bare, status: "pending", cost: totalCost([]) };
  const { run, history } = results;
  const input = inputOf(results);
  return {
    ...bare,
    run: id,
    status: run.status === "running" || run.status === "interrupted" ? "pending" : run.status,
    error: results.masked(history.ending?.error),
    cost: history.calls.cost(),
    cells: columns.map((column) => input[column]),
    output: results.masked(results.output),
  };
}
