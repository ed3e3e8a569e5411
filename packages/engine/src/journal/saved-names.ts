import { withoutHashes } from "../values/secrets.js";
import type { History } from "./history.js";

/** The key of the note that holds what a step's `save_as` last gave. It is in no step key, so renaming buys nothing. */
export const SAVE_AS_NOTE: string = "save_as";

/** Gives the name under which a step's result is to be delivered, as its template gave it. It is not yet a safe path. */
export function savedNameOf(history: History, step: string): string | undefined {
  const name = history.note(step, SAVE_AS_NOTE);
  return typeof name === "string" ? withoutHashes(name) : undefined;
}
