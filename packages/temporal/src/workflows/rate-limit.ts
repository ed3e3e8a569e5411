import type { StartWindow } from "@replicate-agent/engine/scheduler";
import { admitStart } from "@replicate-agent/engine/scheduler";
import { MESSAGES, type StartRequest } from "../protocol.js";
import { runEntity } from "./entity.js";

/** Longer than any wait that a provider can ask for. */
const IDLE_MS = 15 * 60_000;

/** Keeps the starts of all workers on one provider within its rate limit. */
export function account(window: StartWindow = { starts: [], notBefore: 0 }): Promise<void> {
  return runEntity(window, IDLE_MS, MESSAGES.admit, ({ perMinute, holdMs }: StartRequest) => {
    window.notBefore = Math.max(window.notBefore, Date.now() + holdMs);
    return admitStart(window, Date.now(), perMinute);
  });
}
