import { hash } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pruneRuns } from "@replicate-agent/engine";
import { expect, it, onTestFinished } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { modelWith, URI } from "../support/world.js";
import { served, until } from "./support.js";

const PHOTO = Buffer.from("0123456789");
const SHA256 = hash("sha256", PHOTO);

it("sends an upload to a model, however the input refers to it", async () => {
  const { upload, run, origin, standIn } = await served();
  const file = await upload(PHOTO);
  expect(file).toEqual({ url: `/api/files/${SHA256}`, sha256: SHA256, mediaType: "image/png", bytes: 10 });
  for (const photo of [file.url, origin + file.url, file])
    expect(await run("restyle", { photo })).toMatchObject({ status: "paused", input: { photo: file } });
  const sent = standIn.predictions.map(
    ({ input: { image } }) =>
      standIn.uploads.find(({ url }) => url === image)?.sha256 ??
      hash("sha256", Buffer.from(image.split(",")[1], "base64")),
  );
  expect(sent).toEqual([SHA256, SHA256, SHA256]);
});

it("takes a form with one file, and refuses one with none or two, and an empty file", async () => {
  const { call } = await served();
  const send = (...entries) => {
    const body = new FormData();
    body.append("remark", "not a file");
    for (const [content, name] of entries) body.append("file", new Blob([content]), name);
    return call("POST", "/files", undefined, { body });
  };
  expect(await send([PHOTO, "../../a.jpg"])).toMatchObject({
    status: 201,
    body: { sha256: SHA256, mediaType: "image/jpeg" },
  });
  for (const refused of [
    send(),
    send(["a", "a.txt"], ["b", "b.txt"]),
    send(["", "a.txt"]),
    call("POST", "/files"),
  ])
    expect(await refused).toMatchObject({ status: 400, body: { code: "invalid_request" } });
});

it("streams an upload to disk, and keeps nothing of one that is too large or breaks off", async () => {
  const { call, send, stateDir } = await served({ api: { maxUploadBytes: 100_000 } });
  const names = () => readdirSync(join(stateDir, "files/uploads"));
  const pieces = (count) => new ReadableStream({ start: (stream) => stream.enqueue(Buffer.alloc(count)) });
  const form = new FormData();
  form.append("file", new Blob([Buffer.alloc(150_000)]), "a.bin");
  const { body: formStream, headers } = new Response(form);

  for (const options of [
    { body: pieces(100_001) },
    { body: Buffer.alloc(100_001) },
    { body: formStream, headers: Object.fromEntries(headers) },
  ])
    expect(await call("POST", "/files", undefined, options)).toMatchObject({
      status: 413,
      body: { code: "too_large" },
    });
  await until(() => names().length === 0);

  const hangUp = new AbortController();
  const sending = send("POST", "/files", { body: pieces(50_000), signal: hangUp.signal }).catch(() => {});
  await until(() => names().length === 1);
  hangUp.abort();
  await sending;
  await until(() => names().length === 0);
});

it.each([
  ["bytes=2-4", 206, "234", "bytes 2-4/10"],
  ["bytes=7-", 206, "789", "bytes 7-9/10"],
  ["bytes=-2", 206, "89", "bytes 8-9/10"],
  ["bytes=8-99", 206, "89", "bytes 8-9/10"],
  ["bytes=0-1,5-6", 200, "0123456789", null],
  ["bytes=10-", 416, expect.stringContaining("bad_range"), "bytes */10"],
])("answers the range %s", async (range, status, text, contentRange) => {
  const { upload, send } = await served();
  const response = await send("GET", (await upload(PHOTO)).url, { headers: { range } });
  expect([response.status, await response.text(), response.headers.get("content-range")]).toEqual([
    status,
    text,
    contentRange,
  ]);
});

it("finds a file that another server has stored, even once the latest run with it is gone, but no damaged one", async () => {
  const { upload, run, serve, open, runtime, stateDir } = await served();
  const { url } = await upload(PHOTO);
  const fresh = async () => (await serve(open())).send("GET", url);
  expect(await (await fresh()).text()).toBe("0123456789");

  const [first, second] = [await run("restyle", { photo: url }), await run("restyle", { photo: url })];
  await runtime.store.remove(second.id);
  await pruneRuns(runtime.store, { olderThan: 0 });
  expect(readdirSync(join(stateDir, "files/uploads"))).toEqual([]);
  expect(await (await fresh()).text()).toBe("0123456789");

  writeFileSync(join(stateDir, "files", first.id, `${SHA256.slice(0, 16)}.png`), "9876543210");
  expect((await fresh()).status).toBe(404);
});

it("refuses an input that refers to a file which is not there", async () => {
  const { call } = await served();
  const input = { photo: `/api/files/${SHA256}` };
  expect(await call("POST", "/runs", { workflow: "restyle", input })).toMatchObject({
    status: 422,
    body: { code: "unknown_file" },
  });
});

it("shows a model's SVG and HTML in a browser, and runs none of their script", async () => {
  const script = "<script>document.title = 'ran'; fetch('/api/runs?from=script')</script>";
  const pages = {
    "a.svg": `<svg xmlns="http://www.w3.org/2000/svg" onload="fetch('/api/runs?from=script')"><text y="20">Hello</text>${script}</svg>`,
    "a.html": `<p>Hello</p>${script}<img src="/api/runs?from=script">`,
    "a.xhtml": `<html xmlns="http://www.w3.org/1999/xhtml"><body>Hello${script}</body></html>`,
  };
  const drawer = modelWith(
    "acme/drawer",
    {},
    (_, { file }) => Object.entries(pages).map(([name, text]) => file(name, text)),
    { output: { type: "array", items: URI } },
  );
  const { run, server, origin } = await served({
    models: [drawer],
    workflows: { draw: [{ agent: "acme/drawer" }] },
  });
  const { output } = await run("draw", {});
  expect(output.map(({ mediaType }) => mediaType)).toEqual([
    "image/svg+xml",
    "text/html",
    "application/xhtml+xml",
  ]);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const answered = [];
  page.on("response", (response) => answered.push(response.url()));
  await page.goto(server.url);
  expect(page.url()).not.toContain(server.token);
  for (const { url } of output) {
    await page.goto(origin + url, { waitUntil: "networkidle" });
    expect(await page.content()).toContain("Hello");
    expect(await page.evaluate(() => [window.origin, document.title])).toEqual(["null", ""]);
  }
  expect(answered.filter((url) => url.includes("from=script"))).toEqual([]);
});
