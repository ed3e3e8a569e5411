import type { SequencedEvent } from "../../workflow/running/events.js";
import type { Services } from "../executor.js";
import type { EventsOptions } from "../manager/types.js";
import { EventReader, isTransient } from "./event-reader.js";

/** Gives a run's events after a number, until the run has stopped or the signal aborts. */
export async function* eventsOf(
  services: Services,
  id: string,
  { after = 0, signal }: EventsOptions,
): AsyncGenerator<SequencedEvent> {
  const reader = await EventReader.open(services, id);
  try {
    while (!signal?.aborted) {
      for (const event of await reader.read()) {
        if (signal?.aborted) return;
        if (event.seq > after || (event.seq === after && isTransient(event))) yield event;
      }
      const { isManaged, passes, ending } = reader.history;
      const awaitsRecovery = reader.status === "interrupted" && isManaged && passes > 0 && !ending;
      if (reader.status !== "running" && !awaitsRecovery) return;
      await reader.waitForMore(signal);
    }
  } finally {
    reader.close();
  }
}
