import type { CostBasis, RunResult } from "@replicate-agent/engine";
import { type Cost, formatUsd, isFile, mapLeaves, textOf } from "@replicate-agent/engine";
import { jsonPieces, slicesOf } from "./json-pieces.js";
import { printable } from "./safe-text.js";

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function formatDuration(ms: number): string {
  if (ms < 10_000) return `${Math.round(ms)}ms`;
  return formatElapsed(ms);
}

/** In whole seconds, for a clock that is ticking. */
export function formatElapsed(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

/** Such as `1.5 MB`. */
export function formatBytes(bytes: number): string {
  const units = ["bytes", "kB", "MB", "GB", "TB"];
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, rounded)) / 3));
  return `${rounded / 1000 ** power} ${units[power]}`;
}

/** Local time, such as `2026-03-01 14:05`. */
export function formatTime(epochMs: number): string {
  const date = new Date(epochMs);
  return new Date(epochMs - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

/** Calls without a price are not free, so they are counted and never shown as zero. */
export function formatCost(
  { usd, unpriced, inFlight }: Cost,
  offline: boolean = false,
  basis: string = "",
): string {
  const calls = count(unpriced, "unpriced call");
  const priced = formatUsd(usd) + basis;
  const amount = unpriced === 0 ? priced : usd === 0 ? calls : `${priced} + ${calls}`;
  if (offline) return `${amount} (offline forecast)`;
  return inFlight ? `${amount} (with ${count(inFlight, "call")} in flight)` : amount;
}

/** A run's whole cost, with how it is known. */
export function formatTotal({
  cost,
  costBasis,
  offline,
}: Pick<RunResult, "cost" | "costBasis" | "offline">): string {
  return formatCost(cost, offline, offline ? "" : formatBasis(costBasis));
}

/** Gives what follows an amount, such as " (billed)" or " ($0.03 billed, $0.01 estimated)". */
export function formatBasis(basis: CostBasis | undefined): string {
  const parts = Object.entries(basis ?? {}).filter(([, usd]) => usd > 0);
  if (parts.length <= 1) return parts.map(([kind]) => ` (${kind})`).join("");
  return ` (${parts.map(([kind, usd]) => `${formatUsd(usd)} ${kind}`).join(", ")})`;
}

export function formatForecast(forecast: Cost & { readonly openEnded: boolean }): string {
  return `${formatCost(forecast)}${forecast.openEnded ? ", or more: not every call can be foreseen" : ""}`;
}

/** A cost that is still growing. */
export function formatSpent({ inFlight, ...cost }: Cost, offline: boolean): string {
  return offline ? formatCost(cost, true) : `${formatCost(cost)} spent${inFlight ? " or reserved" : ""}`;
}

/** Text as it is, files as their paths, and anything else as JSON. The pieces are printable. */
export function* valuePieces(value: unknown, indent: number = 2): Generator<string> {
  const isData = typeof value === "object" && value !== null && ![value].flat().every(isFile);
  const withPaths = (leaf: unknown): unknown => (isFile(leaf) ? leaf.path : leaf);
  if (isData) yield* jsonPieces(mapLeaves(value, withPaths), indent);
  else yield* slicesOf(Array.isArray(value) && value.length === 0 ? "[]" : printable(textOf(value)));
}

/** The start of a value, as `valuePieces` gives it. The rest is never made. */
export function excerptOfValue(value: unknown, length: number, indent?: number): string {
  let text = "";
  for (const piece of valuePieces(value, indent)) {
    text += piece;
    if (text.length > length) break;
  }
  return cut(text, length);
}

/** The start of a long text. It is made printable first, so that the cut cannot leave half of the token. */
export function excerpt(text: string, length: number): string {
  return cut(printable(text), length);
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Surrogate}$/u, "")}…` : text;
}
