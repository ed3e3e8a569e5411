import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { wasNeverSent } from "../src/http/errors.js";
import { httpFetch } from "../src/http/fetch.js";

/** A server that accepts a connection and says nothing. */
async function silentServer() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const socket = once(server, "connection").then(([accepted]) => accepted);
  return { host: `127.0.0.1:${server.address().port}`, socket };
}

test.each([
  ["https", "during the handshake", true],
  ["http", "after the request is written", false],
])("an %s request that is aborted %s: never sent is %s", async (scheme, _, expected) => {
  const { host, socket } = await silentServer();
  const controller = new AbortController();
  const failing = httpFetch(`${scheme}://${host}/`, { signal: controller.signal }).catch((error) => error);
  await once(await socket, "data");
  controller.abort(new Error("Too slow."));
  const error = await failing;
  (await socket).destroy();
  expect([wasNeverSent(error), error.message]).toEqual([expected, "Too slow."]);
  expect(wasNeverSent(new Error("Wrapped.", { cause: error }))).toBe(expected);
});

test("an aborted request is not written when its connection opens later", async () => {
  const { host, socket } = await silentServer();
  const controller = new AbortController();
  const abort = () => controller.abort();
  subscribe("undici:client:beforeConnect", abort);
  onTestFinished(() => void unsubscribe("undici:client:beforeConnect", abort));
  const request = { method: "POST", body: "order", signal: controller.signal };
  expect(wasNeverSent(await httpFetch(`http://${host}/`, request).catch((error) => error))).toBe(true);
  const accepted = await socket;
  await Promise.race([once(accepted, "data"), once(accepted, "close")]);
  expect(accepted.bytesRead).toBe(0);
});

test.each([undefined, "text", Object.assign(new Error("refused"), { code: "ECONNREFUSED" })])(
  "nothing is presumed of %s, which came from elsewhere",
  (error) => {
    expect(wasNeverSent(error)).toBe(false);
  },
);
