import { type Cost, formatUsd, isFile, mapLeaves, textOf } from "@replicate-agent/engine";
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

/** Local time, such as `2026-03-01 14:05`. */
export function formatTime(epochMs: number): string {
  const date = new Date(epochMs);
  return new Date(epochMs - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

/** Calls without a price are not free, so they are counted and never shown as zero. */
export function formatCost({ usd, unpriced, inFlight }: Cost, offline: boolean = false): string {
  const calls = count(unpriced, "unpriced call");
  const amount = unpriced === 0 ? formatUsd(usd) : usd === 0 ? calls : `${formatUsd(usd)} + ${calls}`;
  if (offline) return `${amount} (offline forecast)`;
  return inFlight ? `${amount} (with ${count(inFlight, "call")} in flight)` : amount;
}

/** Text as it is, files as their paths, and anything else as JSON. */
export function formatValue(value: unknown, indent: number = 2): string {
  const isData = typeof value === "object" && value !== null && ![value].flat().every(isFile);
  if (!isData) return Array.isArray(value) && value.length === 0 ? "[]" : textOf(value);
  const withPaths = mapLeaves(value, (leaf) => (isFile(leaf) ? leaf.path : leaf));
  return JSON.stringify(withPaths, undefined, indent);
}

/** The start of a long text. It is made printable first, so that the cut cannot leave half of the token. */
export function excerpt(text: string, length: number): string {
  const whole = printable(text);
  return whole.length > length ? `${whole.slice(0, length).replace(/\p{Surrogate}$/u, "")}…` : whole;
}
