import { createParser } from "eventsource-parser";
import { httpFetch } from "../http/fetch.js";
import { IdleTimeout } from "../http/idle-timeout.js";
import { sleep } from "../jobs/retry.js";
import { isStreamUrl } from "./hosts.js";
import type { Settings } from "./settings.js";

const MAX_EMPTY_CONNECTIONS = 3;

/**
 * Follows a prediction's event stream until the `done` event, or until the stream is unavailable. The stream only shows
 * progress: this function never fails, and the result is always read from the prediction.
 */
export async function followStream(
  address: string,
  { origin, idleMs }: Settings,
  signal: AbortSignal,
  onText: ((text: string) => void) | undefined,
): Promise<void> {
  if (!URL.canParse(address) || !isStreamUrl(new URL(address), origin)) return;
  const seen = new Set<string>();
  let lastId: string | undefined;
  let hasEventsWithoutId = false;
  let done = false;

  const connect = async (): Promise<void> => {
    const parser = createParser({
      onEvent({ event, id, data }) {
        done ||= event === "done";
        if (event !== "output" || (id !== undefined && seen.has(id))) return;
        if (id === undefined) hasEventsWithoutId = true;
        else seen.add(id);
        lastId = id;
        if (data !== "") onText?.(data);
      },
    });
    const idleTimeout = new IdleTimeout(idleMs * 4, signal);
    try {
      const headers = { accept: "text/event-stream", ...(lastId && { "last-event-id": lastId }) };
      const response = await httpFetch(address, { headers, signal: idleTimeout.signal });
      const decoder = new TextDecoder();
      for await (const chunk of idleTimeout.watch(response.ok ? response.body : null)) {
        parser.feed(decoder.decode(chunk, { stream: true }));
        if (done) return;
      }
    } finally {
      idleTimeout.end();
    }
  };

  let emptyConnections = 0;
  // Events without ids could not be told from repeats, so such a stream is not reopened.
  while (!done && !hasEventsWithoutId && !signal.aborted && emptyConnections < MAX_EMPTY_CONNECTIONS) {
    const before = seen.size;
    await sleep(emptyConnections * 200, signal)
      .then(connect)
      .catch(() => {});
    emptyConnections = seen.size > before ? 0 : emptyConnections + 1;
  }
}
