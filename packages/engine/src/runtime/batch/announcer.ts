import { messageOf } from "@replicate-agent/core";
import type { BatchEvent, BatchOptions } from "./types.js";

/** A thousand rows may each have something of their own to say. */
const MOST_NOTICES = 20;

/** A faulty listener must not cost a paid call, so what it throws is only a warning. */
export function guarded<T>(name: string, listener: ((news: T) => void) | undefined): (news: T) => void {
  let warned = false;
  return (news) => {
    try {
      listener?.(news);
    } catch (error) {
      if (!warned) process.emitWarning(`${name} threw, and the batch goes on: ${messageOf(error)}`);
      warned = true;
    }
  };
}

/** Gives events to the listener, and each notice only once. */
export function batchAnnouncer(listener: BatchOptions["onEvent"]): (event: BatchEvent) => void {
  const seenNotices = new Set<string>();
  const send = guarded("onEvent", listener);
  return (event) => {
    if (
      event.type === "notice" &&
      (seenNotices.size === MOST_NOTICES || seenNotices.size === seenNotices.add(event.message).size)
    )
      return;
    send(event);
  };
}
