import { hash } from "node:crypto";
import { isFile } from "@replicate-agent/core";

/** The same for equal values, whatever the order of keys. Files count by content, and functions by source. */
export function hashOf(value: unknown): string {
  return hash("sha256", canonical(value), "base64url");
}

function canonical(value: unknown): string {
  if (typeof value === "function") return `function${JSON.stringify(String(value))}`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "undefined";
  if (isFile(value)) return `file:${value.sha256}`;
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const members = entries.map(([key, item]) => `${JSON.stringify(key)}:${canonical(item)}`);
  return `{${members.sort().join()}}`;
}
