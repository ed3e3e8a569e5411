import { createHash } from "node:crypto";
import { createFalClient } from "@fal-ai/client";
import { FalFailure, falImageModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { falStandInWith, heldModel, PAINTER } from "./support.js";

const input = { prompt: "tea" };

/** The client has no base URL, so its `fetch` sends every request to the stand-in, whatever host it names. */
async function connect(options = {}, credentials?) {
  const standIn = await falStandInWith(options);
  const toStandIn = (address, init) => {
    const { origin, pathname, search } = new URL(address);
    return fetch((origin === standIn.storageUrl ? origin : standIn.url) + pathname + search, {
      ...init,
      redirect: "error",
    });
  };
  return { standIn, client: createFalClient({ credentials: credentials ?? standIn.key, fetch: toStandIn }) };
}

it.each([
  [PAINTER, "polling"],
  [PAINTER, "streaming"],
  ["workflows/acme/poster", "polling"],
])("runs %s to its result by %s", async (name, mode) => {
  const { standIn, client } = await connect({ models: [falImageModel(name)] });
  const { data, requestId } = await client.subscribe(name, { input, mode, pollInterval: 5, logs: true });
  expect(standIn.jobs).toMatchObject([{ id: requestId, model: name, input, output: data }]);
  expect((await fetch(data.images[0].url)).headers.get("content-type")).toBe("image/png");
});

it("shows a running request, refuses its result, and cancels it", async () => {
  const { standIn, client } = await connect({ models: [heldModel().model] });
  const { request_id: requestId, status } = await client.queue.submit(PAINTER, { input });
  expect(status).toBe("IN_QUEUE");
  await standIn.waitFor(() => standIn.jobs[0].status === "running");
  expect((await client.queue.status(PAINTER, { requestId })).status).toBe("IN_PROGRESS");
  await expect(client.queue.result(PAINTER, { requestId })).rejects.toMatchObject({ status: 400 });
  await client.queue.cancel(PAINTER, { requestId });
  expect((await client.queue.status(PAINTER, { requestId })).status).toBe("COMPLETED");
  await expect(client.queue.result(PAINTER, { requestId })).rejects.toMatchObject({ status: 499 });
  await expect(client.queue.cancel(PAINTER, { requestId })).rejects.toMatchObject({ status: 400 });
});

it.each([
  [{}, "missing"],
  [input, "content_policy_violation"],
])("accepts %j and refuses it in the result, as %s", async (sent, type) => {
  const { client } = await connect({
    models: [falImageModel(PAINTER, { run: () => Promise.reject(FalFailure.contentPolicy()) })],
  });
  const error = await client.subscribe(PAINTER, { input: sent, pollInterval: 5 }).catch((thrown) => thrown);
  expect([error.name, error.getFieldErrors("prompt")]).toMatchObject(["ValidationError", [{ type }]]);
});

it("refuses a wrong key, an unknown model and an account with no credit", async () => {
  await expect((await connect({}, "wrong")).client.queue.submit(PAINTER, { input })).rejects.toMatchObject({
    status: 401,
  });
  const { standIn, client } = await connect();
  await expect(client.queue.submit("acme/nobody", { input })).rejects.toMatchObject({ status: 404 });
  standIn.setCredit(false);
  await expect(client.queue.submit(PAINTER, { input })).rejects.toMatchObject({ status: 403 });
  expect(standIn.jobs).toEqual([]);
});

it.each([
  [100, 1],
  [90 * 2 ** 20 + 1, 10],
])("uploads %i bytes in %i parts", async (size, parts) => {
  const { standIn, client } = await connect();
  const bytes = Buffer.alloc(size, "eleven long");
  const url = await client.storage.upload(new Blob([bytes], { type: "image/png" }));
  expect(standIn.uploads).toMatchObject([
    { url, parts, sha256: createHash("sha256").update(bytes).digest("hex") },
  ]);
});

it("refuses a poll that keeps the endpoint's sub-path", async () => {
  const { standIn, client } = await connect();
  const { request_id } = await client.queue.submit(PAINTER, { input });
  const headers = { authorization: `Key ${standIn.key}` };
  expect((await fetch(`${standIn.url}/${PAINTER}/requests/${request_id}/status`, { headers })).status).toBe(
    405,
  );
});
