import { messageOf } from "@replicate-agent/core";
import type { BatchEvent, BatchOptions } from "./types.js";

/** A thousand rows may each have something of their own to say. */
const MOST_NOTICES = 20;

/** Gives events to the listener, and each notice only once. */
export function batchAnnouncer(listener: BatchOptions["onEvent"]): (event: BatchEvent) => void {
  const told = new Set<string>();
  let warned = false;
  return (event) => {
    if (event.type === "notice" && (told.size === MOST_NOTICES || told.size === told.add(event.message).size))
      return;
    try {
      listener?.(event);
    } catch (error) {
      // A faulty listener must not cost a paid call.
      if (!warned) process.emitWarning(`onEvent threw, and the batch goes on: ${messageOf(error)}`);
      warned = true;
    }
  };
}
