import { safeListener } from "../listeners.js";
import type { BatchEvent, BatchOptions } from "./types.js";

/** Notices are capped, since each of a thousand rows may give a different one. */
const MAX_NOTICES = 20;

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
