import { hash } from "node:crypto";
import { isFile } from "@replicate-agent/core";
import { sourceOf } from "./pinned-sources.js";

/** Gives the text by which a function counts in a hash. */
export type SourceReader = (anyFunction: object) => string;

/**
 * Hashes a value. Equal values have the same hash whatever the order of their keys, a file counts by its content, and
 * a function by its source. Stored runs hold these hashes, so a change to the result would make them buy work again.
 */
export function hashOf(value: unknown): string {
  return hashWith(sourceOf, value);
}

/** Like `hashOf`, but with another way to read a function's source. */
export function hashWith(readSource: SourceReader, value: unknown): string {
  return hash("sha256", canonicalText(value, readSource), "base64url");
}

/** Gives the length of the text that is hashed for a value. */
export function sizeOf(value: unknown): number {
  return canonicalText(value, sourceOf).length;
}

function canonicalText(value: unknown, readSource: SourceReader): string {
  if (typeof value === "function") return `function${JSON.stringify(readSource(value))}`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "undefined";
  if (Array.isArray(value)) return `[${value.map((item) => canonicalText(item, readSource)).join()}]`;
  if (isFile(value)) return `file:${value.sha256}`;

  const entries = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${JSON.stringify(key)}:${canonicalText(item, readSource)}`);
  return `{${entries.sort().join()}}`;
}
