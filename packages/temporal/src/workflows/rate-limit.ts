import type { StartWindow } from "@replicate-agent/engine/scheduler";
import { admitStart } from "@replicate-agent/engine/scheduler";
import { MESSAGES, type StartRequest } from "../protocol.js";
import { runEntity } from "./entity.js";

/** The workflow ends after this long without an update, which is longer than any wait that a provider can ask for. */
const IDLE_MS = 15 * 60_000;

/**
 * The entity workflow that keeps all workers' calls to one provider within its rate limit. The function's name is the
 * stored workflow type.
 */
export function account(window: StartWindow = { starts: [], notBefore: 0 }): Promise<void> {
  return runEntity(window, IDLE_MS, MESSAGES.admit, ({ perMinute, holdMs }: StartRequest) => {
    window.notBefore = Math.max(window.notBefore, Date.now() + holdMs);
    return admitStart(window, Date.now(), perMinute);
  });
}
