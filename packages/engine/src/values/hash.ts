import { hash } from "node:crypto";
import { isFile } from "@replicate-agent/core";
import type { Bundle } from "./pinned-sources.js";
import { sourceOf } from "./pinned-sources.js";

/** The same for equal values, whatever the order of keys. Files count by content, and functions by source. */
export function hashOf(value: unknown): string {
  return hashAs("command", value);
}

/** The hash that a run stored by this bundle has for the value. */
export function hashAs(bundle: Bundle, value: unknown): string {
  return hash("sha256", canonical(value, bundle), "base64url");
}

function canonical(value: unknown, bundle: Bundle): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "function") return `function${quoted(sourceOf(value, bundle))}`;
  if (typeof value === "boolean" || Number.isFinite(value)) return `${value}`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "undefined";
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, bundle)).join()}]`;
  if (isFile(value)) return `file:${value.sha256}`;
  const entries = Object.keys(value).map((key) => {
    const item = value[key as never];
    return item === undefined ? "" : `${quoted(key)}:${canonical(item, bundle)}`;
  });
  return `{${entries.length === 1 ? entries[0] : entries.filter(Boolean).sort().join()}}`;
}

/** As `JSON.stringify` gives it, which is slow to start on a short text. */
function quoted(text: string): string {
  return /^[\w-]*$/.test(text) ? `"${text}"` : JSON.stringify(text);
}
