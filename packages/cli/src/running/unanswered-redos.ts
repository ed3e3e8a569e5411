import type { RunStore } from "@replicate-agent/engine";
import { UnansweredRedos } from "@replicate-agent/engine/internal";

/** The redos whose commands were killed or told to stop. Workers finish such a redo without anybody seeing it. */
export function unansweredRedos(store: RunStore): UnansweredRedos {
  return new UnansweredRedos(store, "command");
}
