import { createHash, hash } from "node:crypto";

// A large value is stored once, under the hash of its content, and a reference takes its place. This holds at every
// depth, so a list of large answers is a list of references to the answers that are already stored.

/** A value whose JSON has this many characters is stored by content. A reference and its rows take about half as many. */
const LARGE = 512;
const REFERENCE = "\u0000content:";
/** How a reference begins in JSON text. */
const REFERENCE_IN_JSON = JSON.stringify(REFERENCE).slice(0, -1);

/** A large text, or a large list or object as JSON with the references that it holds. */
export type Content = { readonly hash: string; readonly text: string } | ({ readonly hash: string } & Packed);

export interface Packed {
  readonly json: string;
  /** The values that `json` refers to. */
  readonly parts: readonly Content[];
}

/** Turns a value into JSON, with a reference in place of each large value inside it. */
export function pack(value: unknown): Packed {
  const parts: Content[] = [];
  const json = JSON.stringify(isSmall(value) ? value : mapChildren(value, (child) => refer(child, parts)));
  return { json, parts };
}

/** Like `pack`, but the value as a whole becomes a reference too, if it is large. */
export function packWhole(value: unknown): Packed {
  const parts: Content[] = [];
  return { json: JSON.stringify(refer(value, parts)), parts };
}

export function holdsReferences(json: string): boolean {
  return json.includes(REFERENCE_IN_JSON);
}

/** Puts back the values that a parsed value refers to. */
export function unpack(value: unknown, load: (hash: string) => unknown): unknown {
  if (isReference(value)) return load(value.slice(REFERENCE.length));
  return mapChildren(value, (child) => unpack(child, load));
}

/** Like `unpack`, but each field of the record that holds a reference is unpacked when it is first read. */
export function unpackLazily<T extends object>(record: T, load: (hash: string) => unknown): T {
  for (const [key, packed] of Object.entries(record)) {
    if (!refersToContent(packed)) continue;
    let value: unknown;
    const get = (): unknown => {
      value ??= unpack(packed, load);
      return value;
    };
    Object.defineProperty(record, key, { get });
  }
  return record;
}

/** Gives the hash that each beginning of a text would have as a text of its own, for every multiple of `step` characters. */
export function hashesOfBeginnings(text: string, step: number): string[] {
  const running = createHash("sha256").update("text");
  return Array.from({ length: Math.floor(text.length / step) }, (_, index) =>
    running
      .update(text.slice(index * step, (index + 1) * step), "utf16le")
      .copy()
      .digest("base64url"),
  );
}

/** UTF-16 is used because UTF-8 cannot tell one half of a surrogate pair from another. */
function hashOfText(text: string): string {
  return createHash("sha256").update("text").update(text, "utf16le").digest("base64url");
}

/** Gives what stands for a value in its parent's JSON, and adds what that refers to to `parts`. */
function refer(value: unknown, parts: Content[]): unknown {
  if (isSmall(value)) return value;
  if (typeof value === "string") return add({ hash: hashOfText(value), text: value }, parts);

  const inner: Content[] = [];
  const packed = mapChildren(value, (child) => refer(child, inner));
  const json = JSON.stringify(packed);
  if (json.length >= LARGE)
    return add({ hash: hash("sha256", json, "base64url"), json, parts: inner }, parts);
  parts.push(...inner);
  return packed;
}

function add(content: Content, parts: Content[]): string {
  parts.push(content);
  return REFERENCE + content.hash;
}

/**
 * Says whether a value can be stored as it is, and stops counting as soon as it cannot. A text that looks like a
 * reference counts as large, so that no data can pose as one.
 */
function isSmall(value: unknown): boolean {
  return roomLeft(value, LARGE) > 0;
}

function roomLeft(value: unknown, room: number): number {
  if (typeof value === "string") return value.startsWith(REFERENCE) ? 0 : room - value.length - 3;
  if (typeof value !== "object" || value === null) return room - 5;
  let left = room;
  if (Array.isArray(value))
    for (let at = 0; at < value.length && left > 0; at += 1) left = roomLeft(value[at], left - 1);
  else
    for (const [key, item] of Object.entries(value))
      if (left > 0) left = roomLeft(item, left - key.length - 3);
  return left;
}

function refersToContent(value: unknown): boolean {
  return typeof value === "object" && value !== null
    ? Object.values(value).some(refersToContent)
    : isReference(value);
}

function isReference(value: unknown): value is string {
  return typeof value === "string" && value.startsWith(REFERENCE);
}

function mapChildren(value: unknown, change: (child: unknown) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((child) => change(child));
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, change(child)]));
}
