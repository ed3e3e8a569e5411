import { createParser } from "eventsource-parser";
import { httpFetch } from "../http/fetch.js";
import { isStreamUrl } from "./hosts.js";
import { IdleDeadline, sleep } from "./patience.js";
import type { Settings } from "./settings.js";

const MOST_FRUITLESS_CONNECTIONS = 3;

/**
 * Follows a prediction's event stream until it says `done`, or cannot be had. It is only a hint of progress: it
 * never fails, and the result is always read from the prediction.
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
  let anonymous = false;
  let done = false;

  const connect = async (): Promise<void> => {
    const parser = createParser({
      onEvent({ event, id, data }) {
        done ||= event === "done";
        if (event !== "output" || (id !== undefined && seen.has(id))) return;
        if (id === undefined) anonymous = true;
        else seen.add(id);
        lastId = id;
        if (data !== "") onText?.(data);
      },
    });
    const deadline = new IdleDeadline(idleMs * 4, signal);
    try {
      const headers = { accept: "text/event-stream", ...(lastId && { "last-event-id": lastId }) };
      const response = await httpFetch(address, { headers, signal: deadline.signal });
      const decoder = new TextDecoder();
      for await (const chunk of deadline.watch(response.ok ? response.body : null)) {
        parser.feed(decoder.decode(chunk, { stream: true }));
        if (done) return;
      }
    } finally {
      deadline.end();
    }
  };

  // Events without ids could not be told from repeats, so such a stream is not reopened.
  for (
    let fruitless = 0;
    !done && !anonymous && !signal.aborted && fruitless < MOST_FRUITLESS_CONNECTIONS;
  ) {
    const before = seen.size;
    await sleep(fruitless * 200, signal)
      .then(connect)
      .catch(() => {});
    fruitless = seen.size > before ? 0 : fruitless + 1;
  }
}
