import type { RunEventBody } from "../../workflow/running/events.js";
import type { History } from "../history.js";

const NOT_IMPLIED: readonly string[] = ["notice", "step.retrying", "step.paused", "step.canceled"];

/** Whether an event needs a record of its own in order to be replayed, because no other record implies it. */
export function needsRecord(event: RunEventBody, { currentResults }: History): boolean {
  if (event.type !== "step.started") return NOT_IMPLIED.includes(event.type);
  // A finished step that calls nothing is worked out again on every pass, which is no news.
  return currentResults.get(event.step)?.key !== "";
}
