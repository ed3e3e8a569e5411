// A shop's backend, which makes one poster for each order. From the root of a built clone:
//
//   node examples/poster-service.js --offline
//
// Then order a poster, follow it, and look at it:
//
//   curl -X PUT localhost:3000/orders/17 -d '{"customer": "acme", "topic": "green tea"}'
//   curl localhost:3000/posters/ID/events
//   curl localhost:3000/posters/ID
import { readFile } from "node:fs/promises";
import { serve } from "@hono/node-server";
import {
  agent,
  createRuntime,
  InputError,
  registerWorkflow,
  showRun,
  workflow,
} from "@replicate-agent/engine";
import { offline, replicate } from "@replicate-agent/providers";
import { createApi } from "@replicate-agent/server";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { Hono } from "hono";
import { streamSSE } from "hono/streaming";

const describe = agent(
  { name: "describe", model: "meta/meta-llama-3-70b-instruct", estimatedCost: 0.002 },
  ({ topic }) => ({
    prompt: `Describe a poster for ${topic} in one sentence.`,
  }),
);
const paint = agent({
  name: "paint",
  model: "black-forest-labs/flux-1.1-pro",
  outputType: "image",
  estimatedCost: 0.04,
});
const inputSchema = { type: "object", properties: { topic: { type: "string" } }, required: ["topic"] };
const poster = registerWorkflow(workflow([describe, paint], { name: "poster", inputSchema }));

const store = openSqliteStore(process.env.STATE_DIR ?? ".replicate-agent");
const runtime = createRuntime({
  store,
  providers: [process.argv.includes("--offline") ? offline() : replicate()],
});
const api = createApi({ runtime });
const app = new Hono();

// A real shop would first check that the order and the poster are the caller's own.
app.put("/orders/:order", async (c) => {
  const { customer, topic } = await c.req.json();
  const options = {
    idempotencyKey: `order ${c.req.param("order")}`,
    labels: { customer },
    budget: 0.1,
    allowDirs: [],
  };
  const { id } = await runtime.start(poster, { topic }, options);
  return c.json({ id }, 202);
});

app.get("/posters/:id/events", (c) =>
  streamSSE(c, async (stream) => {
    const after = Number(c.req.header("last-event-id") ?? 0);
    for await (const { seq, type, step, status } of runtime.events(c.req.param("id"), {
      after,
      signal: c.req.raw.signal,
    }))
      if (type !== "step.chunk")
        await stream.writeSSE({ id: `${seq}`, data: JSON.stringify({ type, step, status }) });
  }),
);

app.get("/posters/:id", async (c) => {
  const { status, output } = await showRun(store, c.req.param("id"));
  if (status !== "succeeded") return c.json({ status }, 409);
  return c.body(await readFile(output.path), 200, {
    "content-type": output.mediaType,
    "content-security-policy": "sandbox",
  });
});

// The shop's own staff get the whole API, behind its token.
app.all("/api/*", (c) => api(c.req.raw));

app.onError((error, c) => {
  const status =
    { key_conflict: 409, unknown_run: 404 }[error.code] ?? (error instanceof InputError ? 422 : 500);
  if (status === 500) console.error(error);
  return c.json({ code: error.code }, status);
});

await runtime.recover();
const server = serve(
  { fetch: app.fetch, hostname: "127.0.0.1", port: Number(process.env.PORT ?? 3000) },
  ({ port }) => console.log(`Listening on port ${port}. The token for /api is ${api.token}`),
);

for (const signal of ["SIGTERM", "SIGINT"]) {
  process.once(signal, async () => {
    server.close();
    await runtime.shutdown();
    await store.close();
    process.exit(0);
  });
}
