import { isRecord } from "@replicate-agent/engine";

// Clients refuse a reply of 1 MB, or of more than about 50,000 characters of text. Text is measured here as JSON
// writes it, and the content and the structured content are each held to the limit, since a client shows one of them.

export const MAX_REPLY_BYTES = 980_000;
export const MAX_TEXT_LENGTH = 49_000;
/** The rest of the text is for notes and links. */
export const MAX_OUTPUT_LENGTH = 40_000;
export const MAX_NOTES_LENGTH = 4000;
/** The structured content has a message twice: in the advice, and in the error. */
export const MAX_MESSAGE_LENGTH = 20_000;

export function jsonLength(value: unknown): number {
  return JSON.stringify(value ?? null).length;
}

/**
 * The value without what comes after about `length` characters of its JSON. A large run's whole output does not fit in
 * one string.
 */
export function startOfValue(value: unknown, length: number): unknown {
  let room = length;
  const take = (item: unknown): unknown => {
    const kept = typeof item === "string" ? item.slice(0, room) : item;
    room -= 1 + (typeof kept === "string" ? kept.length : 0);
    if (Array.isArray(item)) return item.flatMap((each) => (room > 0 ? [take(each)] : []));
    if (!isRecord(item)) return kept;
    return Object.fromEntries(
      Object.entries(item).flatMap(([key, each]) => (room > 0 ? [[key, take(each)]] : [])),
    );
  };
  return take(value);
}

/** A start of the text that is no longer than this as JSON, and that splits no character. */
export function startOf(text: string, length: number): string {
  let start = text.slice(0, length);
  while (jsonLength(start) > length)
    start = start.slice(0, Math.floor((start.length * length) / jsonLength(start)));
  return start.replace(/[\ud800-\udbff]$/, "");
}

/** Cuts the middle out of a message that is too long. The end is kept, because it says what to do next. */
export function shortened(message: string): string {
  if (jsonLength(message) <= MAX_MESSAGE_LENGTH) return message;
  const end = `\n[Cut short here.]\n${message.slice(-2000).replace(/^[\udc00-\udfff]/, "")}`;
  return startOf(message, MAX_MESSAGE_LENGTH - jsonLength(end)) + end;
}

/** The first items, as many as fit this length as JSON. */
export function firstThatFit<T>(items: readonly T[], length: number): T[] {
  let room = length;
  return items.filter((item) => {
    room -= jsonLength(item) + 1;
    return room >= 0;
  });
}
