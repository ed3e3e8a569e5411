import { hash } from "node:crypto";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import {
  type BatchResult,
  filesIn,
  findLeaves,
  type RowResult,
  type RunDetail,
  type RunStore,
  type StepOutline,
  showRun,
} from "@replicate-agent/engine";
import { commandLine } from "../output/command-line.js";
import { excerpt, excerptOfValue, formatCost, formatTime } from "../output/format.js";
import { CARDS_AT_ONCE, CONTACT_SHEET_SCRIPT, ROWS_PER_PACK } from "./contact-sheet-script.js";
import { drawGraph, StepCounts } from "./graph.js";
import { type Html, html } from "./html.js";
import { isMedia, type Locate, linkedFrom, showFile, urlOfPath } from "./media.js";
import { badge, figures, isReport, labelOf, offlineNote, page } from "./page.js";
import { showRunDetail } from "./run-page.js";

const CAPTION_LENGTH = 140;
/** The most markup that one row may have, so that a browser can unpack a pack of rows. */
const MAX_DETAIL_LENGTH = 4_000_000;

/**
 * The report of a batch: a card for each row, which opens that row's run. The runs are in the page too, compressed
 * in packs, and the browser unpacks only those that are asked for. It gives nothing if the report in the folder is
 * up to date.
 */
export async function batchPage(
  store: RunStore,
  result: BatchResult,
  version: string,
): Promise<Iterable<string> | undefined> {
  const { workflow, status, rows, counts, cost, offline, error, out } = result;
  const digest = `${version} ${await digestOf(store, result)}`;
  if (await isReport(join(out, "report.html"), digest)) return undefined;

  const steps = new StepCounts();
  const cards: Html[] = [];
  const packs: Buffer[] = [];
  let outline: readonly StepOutline[] = [];
  for (let first = 0; first < rows.length; first += ROWS_PER_PACK) {
    // The store's reads may never yield to the event loop. Yielding here lets signals be handled, and lets the store's
    // native memory be freed.
    await setImmediate();
    const details: string[] = [];
    for (const row of rows.slice(first, first + ROWS_PER_PACK)) {
      const run = row.run === undefined ? undefined : await showRun(store, row.run);
      const locate = locatorFor(row, out);
      if (run && row.status !== "pending") {
        steps.add(run);
        outline = run.outline;
      }
      cards.push(card(row, run, locate, cards.length >= CARDS_AT_ONCE));
      details.push(detail(row, run, locate));
    }
    packs.push(gzipSync(JSON.stringify(details)));
  }

  const present = Object.entries(counts).filter(([, amount]) => amount > 0);
  const filter = (value: string, label: string, amount: number): Html =>
    html`<label><input type="radio" name="status" value="${value}" ${value === "" && "checked"}>${label} <span class="quiet">${amount}</span></label>`;
  const top = html`<header><div><p class="quiet">Batch · ${formatTime(Date.now())}</p><h1>${workflow} ${badge(status)}</h1></div>
    ${figures({ Rows: rows.length, Done: counts.succeeded, Failed: counts.failed, [offline ? "Forecast" : "Cost"]: formatCost(cost) })}</header>
    <div class="shares">${present.map(([each, amount]) => html`<i class="${each}" style="flex:${amount}"></i>`)}</div>
    ${offlineNote(offline)}${error && html`<p class="note paused">The batch stopped. ${error.message}</p>`}
    ${outline.length > 0 && drawGraph(outline, steps)}
    <form id="filter" autocomplete="off"><h2>Rows</h2><div role="radiogroup" aria-label="Status">
      ${filter("", "all", rows.length)}${present.map(([each, amount]) => filter(each, labelOf(each), amount))}</div>
      <input type="search" name="text" placeholder="Find a row" aria-label="Find a row"></form>
    <ul id="sheet">`;
  const bottom = html`</ul>
    <footer><span id="shown" class="quiet" role="status"></span> <button id="more" hidden>Show more</button></footer>
    <dialog aria-label="Row"><button id="close">Close</button><div id="detail"></div></dialog>`;
  return page(`${workflow} · batch`, withPacks([top, ...cards, bottom], packs), {
    script: CONTACT_SHEET_SCRIPT,
    digest,
  });
}

/** Each pack becomes text only as it is written, since together they can be larger than the rest of the pass's memory. */
function* withPacks(sheet: readonly Html[], packs: readonly Buffer[]): Generator<Html> {
  yield* sheet;
  for (const pack of packs)
    yield html`<template class="pack" data-gzip="${pack.toString("base64")}"></template>`;
}

/** Changes whenever the page would. It reads no journal, so a pass with nothing to do stays quick. */
async function digestOf(store: RunStore, result: BatchResult): Promise<string> {
  const updated = new Map((await store.list()).map(({ id, updatedAt }) => [id, updatedAt]));
  return hash("sha256", JSON.stringify([result, result.rows.map(({ run = "" }) => updated.get(run))]));
}

/** The copies beside the page come first, so that the folder can be moved. */
function locatorFor({ files }: RowResult, out: string): Locate {
  return (file) => {
    const copy = files[file.sha256];
    return copy === undefined ? linkedFrom(out)(file) : urlOfPath(copy);
  };
}

function card(
  { key, status, error, cost, truncated }: RowResult,
  run: RunDetail | undefined,
  locate: Locate,
  isHidden: boolean,
): Html {
  const output = status === "succeeded" ? run?.output : undefined;
  const made = status === "pending" ? [] : [output, run?.steps.map(({ value }) => value).reverse()];
  const file = filesIn(made).find(isMedia);
  const textsIn = (value: unknown): string =>
    findLeaves(value, (leaf): leaf is string => typeof leaf === "string" && leaf !== key)
      .slice(0, CAPTION_LENGTH)
      .join(" · ");
  const caption =
    error?.message ??
    (textsIn(output) ||
      (file || output === undefined ? textsIn(run?.input) : excerptOfValue(output, CAPTION_LENGTH, 0)));
  return html`<li class="${status}" ${isHidden && "hidden"}>${file && showFile(file, locate, `Output of ${key}`)}
    <button>${excerpt(key, CAPTION_LENGTH)}</button><p>${excerpt(caption, CAPTION_LENGTH)}</p>
    <div>${badge(status)} ${run && formatCost(cost)}${truncated && html` <b>token limit</b>`}</div></li>`;
}

function detail(
  { key, line, status, cost, error }: RowResult,
  run: RunDetail | undefined,
  locate: Locate,
): string {
  const note =
    status === "pending"
      ? "The batch stopped before this row's turn."
      : error?.code !== run?.error?.code && error?.message;
  let { source } =
    html`<p class="quiet">Line ${line}${run && ` · run ${run.id} · ${formatCost(cost)}`}</p><h1>${key} ${badge(status)}</h1>
    ${note && html`<p class="note ${status}">${note}</p>`}`;
  if (!run) return source;
  for (const part of showRunDetail(run, locate)) {
    if (source.length > MAX_DETAIL_LENGTH)
      return (
        source +
        html`<p class="note">The other steps are in <code>${commandLine("runs", "report", run.id)}</code>.</p>`
          .source
      );
    source += part.source;
  }
  return source;
}
