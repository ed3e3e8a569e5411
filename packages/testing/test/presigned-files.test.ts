import { expect, test } from "vitest";
import { setUp } from "./support.js";

async function presigned() {
  const model = { name: "acme/stored", run: (_, { presignedFile }) => presignedFile("bytes") };
  const { standIn, finish } = await setUp({ models: [model] });
  return { standIn, url: new URL((await finish("acme/stored")).output) };
}

test("a presigned file is on another origin, has no extension or type, and outlasts its prediction", async () => {
  const { standIn, url } = await presigned();
  expect(url.origin).toBe(standIn.storageUrl);
  expect(url.origin).not.toBe(standIn.url);
  expect(url.pathname).not.toContain(".");
  standIn.expire();
  const response = await fetch(url);
  expect([response.headers.get("content-type"), await response.text()]).toEqual([
    "application/octet-stream",
    "bytes",
  ]);
});

test("it needs its signature, meets download faults and is logged", async () => {
  const { standIn, url } = await presigned();
  await fetch(url.origin + url.pathname);
  standIn.inject({ route: "download", status: 503 });
  await fetch(url);
  const downloads = standIn.requests.filter(({ route }) => route === "download");
  expect(downloads.map(({ status, headers }) => [status, headers.host])).toEqual([
    [403, url.host],
    [503, url.host],
  ]);
});

test("close() closes its origin too", async () => {
  const { standIn, url } = await presigned();
  await standIn.close();
  await expect(fetch(url)).rejects.toMatchObject({ cause: { code: "ECONNREFUSED" } });
});
