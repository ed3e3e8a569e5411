import { messageOf } from "@replicate-agent/core";
import type { BatchEvent, BatchOptions } from "./types.js";

/** Notices are capped, since each of a thousand rows may give a different one. */
const MAX_NOTICES = 20;

/** Wraps a listener so that an error which it throws is only a warning. A faulty listener must not cost a paid call. */
export function safeListener<T>(
  name: string,
  listener: ((event: T) => void) | undefined,
): (event: T) => void {
  let warned = false;
  return (event) => {
    try {
      listener?.(event);
    } catch (error) {
      if (!warned) process.emitWarning(`${name} threw, and the batch goes on: ${messageOf(error)}`);
      warned = true;
    }
  };
}

/** Gives events to the listener, and each notice only once. */
export function batchAnnouncer(listener: BatchOptions["onEvent"]): (event: BatchEvent) => void {
  const seenNotices = new Set<string>();
  const send = safeListener("onEvent", listener);
  return (event) => {
    if (event.type === "notice") {
      if (seenNotices.size === MAX_NOTICES || seenNotices.has(event.message)) return;
      seenNotices.add(event.message);
    }
    send(event);
  };
}
