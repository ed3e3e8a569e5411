import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { imageModel, textModel } from "@replicate-agent/testing";
import { expect, it, onTestFinished } from "vitest";
import { tempDir } from "../support/temp.js";
import { gate, standInWith } from "../support/world.js";
import { until } from "./support.js";

async function startShop(env, ...flags) {
  const program = join(import.meta.dirname, "../../examples/poster-service.js");
  const child = spawn(process.execPath, [program, ...flags], {
    env: { ...env, PORT: "0" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [, port, token] = /port (\d+).* is (\S+)/.exec(await once(child.stdout, "data"));
  const get = (path, init = {}) => fetch(`http://127.0.0.1:${port}${path}`, init);
  const order = (topic) =>
    get("/orders/17", { method: "PUT", body: JSON.stringify({ customer: "acme", topic }) });
  return { child, token, get, order };
}

it("makes one poster for an order, across a restart", async () => {
  const { opened, open } = gate();
  const writer = textModel("meta/meta-llama-3-70b-instruct", {
    streams: false,
    reply: () => opened.then(() => "A teapot."),
  });
  const standIn = await standInWith({ models: [writer, imageModel("black-forest-labs/flux-1.1-pro")] });
  const env = { ...standIn.env, STATE_DIR: tempDir() };
  const first = await startShop(env);
  const { id } = await (await first.order("tea")).json();
  await until(() => standIn.requests.some(({ route }) => route === "get"));
  first.child.kill("SIGTERM");
  expect(await once(first.child, "close")).toEqual([0, null]);

  const shop = await startShop(env);
  open();
  expect(await (await shop.get(`/posters/${id}/events`)).text()).toContain('"status":"succeeded"');
  expect(await (await shop.order("tea")).json()).toEqual({ id });
  expect((await shop.order("rum")).status).toBe(409);
  expect((await shop.get(`/posters/${id}`)).headers.get("content-type")).toBe("image/png");
  const costs = await shop.get("/api/costs?by=customer", {
    headers: { authorization: `Bearer ${shop.token}` },
  });
  expect((await costs.json()).groups).toMatchObject([{ name: "acme", calls: 2, usd: 0.042 }]);
  expect(standIn.predictions).toHaveLength(2);
});

it("runs offline, as its first comment says", async () => {
  const shop = await startShop({ STATE_DIR: tempDir() }, "--offline");
  const { id } = await (await shop.order("tea")).json();
  await (await shop.get(`/posters/${id}/events`)).text();
  expect((await shop.get(`/posters/${id}`)).headers.get("content-type")).toMatch(/^image\//);
});
