import { hash } from "node:crypto";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import type { BatchResult, FileValue, RowResult, RunStore } from "@replicate-agent/engine";
import { showRun } from "@replicate-agent/engine";
import { digestOf } from "../batches/cards.js";
import type { Batch, ReportedRow, Row } from "../types.js";
import { stepPathsOf } from "../views.js";
import type { Part } from "./page.js";
import { isReport, reportPage } from "./page.js";
import { linkFrom, RunData, urlOfPath } from "./run-data.js";

/** A pack ends with the row that takes it past either of these, so that a browser can unpack it quickly. */
const ROWS_PER_PACK = 100;
const PACK_CHARACTERS = 8_000_000;

/**
 * The report of a batch: a card for each row, which opens that row's run. The runs are in the page too, compressed in
 * packs, and the browser unpacks only those that it needs. It gives nothing if the report in the folder is up to date.
 */
export async function batchReport(
  pages: string,
  store: RunStore,
  result: BatchResult,
  version: string,
): Promise<Iterable<string> | undefined> {
  const { workflow, status, rows, counts, cost, offline, error, out } = result;
  const digest = await digestOfPass(store, result, version);
  if (await isReport(join(out, "report.html"), digest)) return undefined;

  const runData = new RunData(store);
  const packs: { cards: Row[]; files: Record<string, string | undefined>; gzip: Buffer }[] = [];
  let steps: string[] = [];
  for (let next = 0; next < rows.length; ) {
    // The store's reads may never yield to the event loop. Yielding here lets signals be handled, and lets the store's
    // native memory be freed.
    await setImmediate();
    const [cards, details, files]: [Row[], string[], Record<string, string | undefined>] = [[], [], {}];
    for (
      let characters = 0;
      next < rows.length && cards.length < ROWS_PER_PACK && characters < PACK_CHARACTERS;
      next += 1
    ) {
      const row = rows[next] as RowResult;
      const { card, detail, stepPaths } = await describeRow(store, runData, row, out);
      const sha256 = card.preview.file?.sha256;
      if (sha256) files[sha256] = detail?.files[sha256];
      if (stepPaths.length > 0) steps = stepPaths;
      cards.push(card);
      details.push(JSON.stringify(detail ?? null));
      characters += details.at(-1)?.length ?? 0;
    }
    packs.push({ cards, files, gzip: gzipSync(`[${details.join()}]`) });
  }

  const now = Date.now();
  const batch: Batch = {
    ...{
      id: "report",
      name: basename(out),
      workflow,
      status,
      offline,
      createdAt: now,
      updatedAt: now,
      cost,
      costBasis: result.costBasis,
      steps,
      canContinue: false,
    },
    rows: rows.length,
    counts: { ...counts, running: 0, interrupted: 0 },
    error: await runData.presenter.present(error),
  };
  // Each pack becomes text only as it is written, since together they can be larger than the rest of the pass's memory.
  function* parts(): Generator<Part> {
    yield ["batch", batch];
    for (const { cards, files, gzip } of packs)
      yield* [
        ["cards", cards],
        ["files", files],
        ["pack", gzip.toString("base64")],
      ] as const;
  }
  return reportPage(pages, parts(), digest);
}

async function describeRow(
  store: RunStore,
  runData: RunData,
  row: RowResult,
  out: string,
): Promise<{ card: Row; detail?: ReportedRow; stepPaths: string[] }> {
  const { key, status, cost, error, truncated } = row;
  const bare = { key, status, cost, error, truncated: truncated !== undefined };
  if (row.run === undefined)
    return { card: await runData.presenter.present({ ...bare, preview: {}, about: "" }), stepPaths: [] };

  const run = await showRun(store, row.run);
  const { preview, about, stoppedAt, steps, words } = digestOf(run);
  const { data, files } = await runData.of(run);
  // The copies beside the page come first, so that the folder can be moved.
  const locate = (file: FileValue): string | undefined => {
    const copy = row.files[file.sha256];
    return copy === undefined ? linkFrom(out, file) : urlOfPath(copy);
  };
  const [card, previews] = await runData.presenter.present<[Row, ReportedRow["steps"]]>([
    { ...bare, run: run.id, preview, about },
    steps,
  ]);
  const urls = Object.fromEntries(files.map((file) => [file.sha256, locate(file)]));
  return {
    card,
    detail: { ...data, files: urls, stoppedAt, steps: previews, words },
    stepPaths: stepPathsOf(run.outline),
  };
}

/** Changes whenever the page would. It reads no journal, so a pass with nothing to do stays quick. */
async function digestOfPass(store: RunStore, result: BatchResult, version: string): Promise<string> {
  const updated = new Map((await store.list()).map(({ id, updatedAt }) => [id, updatedAt]));
  return hash(
    "sha256",
    JSON.stringify(["studio", version, result, result.rows.map(({ run = "" }) => updated.get(run))]),
  );
}
