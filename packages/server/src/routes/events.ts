import { z } from "@hono/zod-openapi";
import type { SequencedEvent } from "@replicate-agent/engine";
import { hasCode } from "@replicate-agent/engine/internal";
import type { Router } from "../router.js";
import { IdParams } from "../schemas/common.js";
import { RunEvent } from "../schemas/runs.js";
import type { Service } from "../service.js";
import { requireRun } from "../service.js";

/** A comment is sent after this much silence. It keeps proxies from closing the stream, and finds a vanished listener. */
const HEARTBEAT_MS = 15_000;
/** A listener that has read nothing for this long is let go. It can reconnect, and will have missed nothing. */
const STALLED_MS = 120_000;

const Seq = z
  .string()
  .regex(/^\d{1,15}$/, "It must be the id of an event")
  .optional();

export function eventRoutes(router: Router, service: Service): void {
  router.add(
    {
      method: "get",
      path: "/runs/{id}/events",
      operationId: "followRun",
      summary: "Follow a run's events, past and then live",
      description: "The stream ends when the run has stopped. Each event's id is its `seq`.",
      params: IdParams,
      headers: z.object({ "Last-Event-ID": Seq }),
      query: z.strictObject({
        after: Seq.describe("The id of the last event that you have. `Last-Event-ID` overrides it."),
      }),
      otherReplies: {
        200: { description: "Server-sent events", content: { "text/event-stream": { schema: RunEvent } } },
      },
    },
    async ({ params: { id }, headers, query }) => {
      await requireRun(service.store, id);
      const after = Number(headers["Last-Event-ID"] ?? query.after ?? 0);
      return new Response(eventStream(service, id, after), {
        headers: { "content-type": "text/event-stream", "x-accel-buffering": "no" },
      });
    },
  );
}

/** Reads the next event only when the listener has taken the one before, so nothing piles up for a slow listener. */
function eventStream(
  { runtime, presenter, report }: Service,
  id: string,
  after: number,
): ReadableStream<Uint8Array> {
  const leaving = new AbortController();
  const events = runtime.events(id, { after, signal: leaving.signal });
  let next: Promise<IteratorResult<SequencedEvent>> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let hasOpened = false;

  const leave = async (): Promise<void> => {
    clearTimeout(timer);
    leaving.abort();
    await events.return?.();
  };

  const nextText = async (): Promise<string | undefined> => {
    next ??= events.next();
    // The first comment sends the headers at once, even if there is no event yet.
    const silence = new Promise<void>((resolve) => {
      timer = setTimeout(resolve, hasOpened ? HEARTBEAT_MS : 50);
    });
    hasOpened = true;
    const result = await Promise.race([next, silence]);
    clearTimeout(timer);
    if (!result) return ":\n\n";
    next = undefined;
    if (result.done) return undefined;

    const event = result.value;
    const isKept = event.type !== "step.chunk" && event.type !== "step.progress";
    return `${isKept ? `id: ${event.seq}\n` : ""}data: ${JSON.stringify(await presenter.present(event))}\n\n`;
  };

  return new ReadableStream(
    {
      async pull(controller) {
        clearTimeout(timer);
        const text = await nextText().catch((error) => {
          if (!hasCode(error, "unknown_run", "store_closed")) report(error);
        });
        if (leaving.signal.aborted) return;
        const close = (): Promise<void> => {
          controller.close();
          return leave();
        };
        if (text === undefined) return close();
        controller.enqueue(Buffer.from(text));
        timer = setTimeout(close, STALLED_MS).unref();
      },
      cancel: leave,
    },
    { highWaterMark: 0 },
  );
}
