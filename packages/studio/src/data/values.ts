import type { StoredFile } from "@replicate-agent/server";

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isFile(value: unknown): value is StoredFile {
  return (
    isRecord(value) &&
    typeof value.mediaType === "string" &&
    typeof value.sha256 === "string" &&
    /^[\da-f]{64}$/.test(value.sha256)
  );
}

/** Gives each file in a value once. */
export function filesIn(value: unknown): StoredFile[] {
  const all = (node: unknown): StoredFile[] =>
    isFile(node) ? [node] : typeof node === "object" && node !== null ? Object.values(node).flatMap(all) : [];
  return [...new Map(all(value).map((file) => [file.sha256, file])).values()];
}

export function promptIn(input: unknown): string | undefined {
  return isRecord(input) && typeof input.prompt === "string" ? input.prompt : undefined;
}

export function isEmpty(value: unknown): boolean {
  return (
    value === undefined ||
    value === null ||
    value === "" ||
    (typeof value === "object" && Object.keys(value).length === 0)
  );
}
