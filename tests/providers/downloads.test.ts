import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { fileDetails, isFile, mapLeaves } from "@replicate-agent/core";
import { replicate } from "@replicate-agent/providers";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { chain } from "../support/chain.js";
import { cli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { CRITIC, modelWith, standInWith, URI, world } from "../support/world.js";
import { clearProxyVariables, resolveNames, serve } from "./network.js";

clearProxyVariables();

const MODEL = "acme/maker";
const TEXT = { type: "string" };
const HOUR = 3_600_000;
const maker = (run, output = URI) => modelWith(MODEL, { prompt: TEXT }, run, { output });
const stored = maker((_, { presignedFile }) => presignedFile("bytes"));
const downloads = ({ requests }) => requests.filter(({ route }) => route === "download");
const STUBBORN = chain([MODEL, { retries: 2, retryDelay: 0, fallback: CRITIC }]);

describe("which links are files", () => {
  const fields = (properties) => ({ type: "object", properties });
  const list = (items) => ({ type: "array", items });

  // In `expected`, "file" marks a link that must be saved, "known" one on the API's origin, and "link" one that stays.
  it.each([
    ["a uri", URI, undefined, "file"],
    ["a list of them", list(URI), undefined, ["file", "file"]],
    ["a list where the schema has one", URI, undefined, ["file"]],
    [
      "nested",
      fields({ a: list(fields({ b: URI, c: TEXT })) }),
      undefined,
      { a: [{ b: "file", c: "link" }] },
    ],
    ["an alternative", { anyOf: [{ type: "null" }, list(URI)] }, undefined, ["file"]],
    ["a map", { type: "object", additionalProperties: URI }, undefined, { any: "file" }],
    ["text", TEXT, undefined, "link"],
    ["no schema", {}, undefined, { a: "link", b: "known" }],
    ["an agent of JSON", {}, "json", { a: "link" }],
    ["an agent of pictures", TEXT, "image", "file"],
    ["an agent of sound", {}, "audio", ["known", "file"]],
    ["an agent of video, in an object", {}, "video", { a: { b: "file" } }],
    ["an agent of video whose file is marked", fields({ a: URI }), "video", { a: "file", page: "link" }],
  ])("%s", async (_, schema, outputType, expected) => {
    const run = (_input, { file, presignedFile }) =>
      mapLeaves(expected, (kind) => (kind === "known" ? file("a.txt", kind) : presignedFile(kind)));
    const { runtime, agent, standIn } = await world({ models: [maker(run, schema)] });
    agent({ name: "maker", model: MODEL, ...(outputType && { outputType }) });
    const { value } = (await runtime.runAgent("maker", "x")).output;
    expect(mapLeaves(value, (leaf) => (isFile(leaf) ? readFileSync(leaf.path, "utf8") : "stays"))).toEqual(
      mapLeaves(expected, (kind) => (kind === "link" ? "stays" : kind)),
    );
    expect(downloads(standIn).filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  it("takes a link that arrives as tokens, if the agent gives pictures", async () => {
    const host = await serve();
    const { runtime, agent } = await world({ models: [textModel(MODEL, { reply: () => `${host.url}/a` })] });
    agent({ name: "maker", model: MODEL, outputType: "image" });
    expect(isFile((await runtime.runAgent("maker", "x")).output.value)).toBe(true);
  });

  it("sends no password that is written in a link", async () => {
    const host = await serve();
    const { runtime } = await world({ models: [maker(() => `http://me:word@127.0.0.1:${host.port}/a`)] });
    expect(isFile((await runtime.runAgent(MODEL, "x")).output.value)).toBe(true);
    expect(host.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});

it("the CLI saves a picture that is on another origin", async () => {
  const standIn = await standInWith({ models: [stored] });
  const args = ["agents", "run", MODEL, "--input", '"a fox"'];
  const { code, stdout, stderr } = await cli(args, { cwd: tempDir(), env: standIn.env });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(readFileSync(/File: (\S+)/.exec(stdout)[1], "utf8")).toBe("bytes");
  expect(stdout).not.toContain("X-Amz");
  expect(downloads(standIn).map(({ headers }) => `http://${headers.host}`)).toEqual([standIn.storageUrl]);
});

it("a file is whole even if garbage is collected before the store begins to read it", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const saveFile = async (content) => {
    for (let turn = 0; turn < 5; turn += 1) await nextTurn().then(() => collectGarbage());
    return text(content);
  };
  const { url } = await serve();
  const context = { saveFile, signal: new AbortController().signal };
  const provider = replicate({ baseUrl: url, token: "unused" });
  expect(await provider.download({ url: `${url}/a`, expiresAt: 0 }, context)).toBe("bytes");
});

describe("a download that fails", () => {
  it.each([
    { status: 400 },
    { status: 401 },
    { status: 402 },
    { status: 403 },
    { status: 418 },
    { status: 429, body: "" },
    { status: 503 },
    { cut: true },
    { drop: true },
    { redirect: "data:text/plain,other" },
    { redirect: "http://" },
    { redirect: "?again" },
  ])("with %j pauses the run, and a resume buys nothing", async (fault) => {
    const { runtime, open, standIn, events, onEvent } = await world({
      models: [stored],
      provider: { patience: 0.2 },
    });
    const restore = standIn.inject({ route: "download", times: Infinity, ...fault });
    const { id, status, error } = await runtime.run(STUBBORN, "x", { onEvent });
    expect([status, error.message]).toEqual([
      "paused",
      expect.stringContaining(`${standIn.storageUrl}/outputs/`),
    ]);
    expect(JSON.stringify([error, events])).not.toMatch(/X-Amz|REPLICATE_API_TOKEN/);
    restore();
    const { value } = (await open().resume(id, { workflow: STUBBORN })).output;
    expect([readFileSync(value.path, "utf8"), standIn.predictions.length]).toEqual(["bytes", 1]);
  });

  it.each([
    ["signed for longer", "?X-Amz-Date=20990101T000000Z&X-Amz-Expires=60", 404, "unreachable"],
    [
      "whose signature has run out",
      "?X-Amz-Date=20200101T000000Z&X-Amz-Expires=86400",
      403,
      "output_expired",
    ],
    ["with no signature", "", 404, "output_expired"],
    ["on a host that is down", "", 503, "unreachable"],
  ])("after the prediction's hour, for a link %s", async (_, query, status, code) => {
    const host = await serve((_request, response) => response.writeHead(status).end());
    const { url, token } = await standInWith({ models: [stored] });
    const result = { status: "succeeded", output: `${host.url}/a${query}`, expiresAt: Date.now() - HOUR };
    const context = { model: MODEL, signal: new AbortController().signal };
    await expect(
      replicate({ baseUrl: url, token, patience: 0.1 }).collect(result, context),
    ).rejects.toMatchObject({ code });
  });
});

describe("an address that is neither public nor the provider's", () => {
  it.each([
    ["written out", "127.0.0.2"],
    ["as a number", "2130706434"],
    ["mapped into IPv6", "[::ffff:127.0.0.2]"],
    ["behind a name", "inside.test"],
    ["behind localhost", "files.localhost"],
  ])("%s is never connected to, directly or by a redirect", async (_, hostname) => {
    const inside = await serve(undefined, "127.0.0.2");
    resolveNames({ "inside.test": ["127.0.0.2"], "files.localhost": ["127.0.0.2"] });
    const link = `http://${hostname}:${inside.port}/a`;
    const run = ({ prompt }, { presignedFile }) => (prompt === "direct" ? link : presignedFile("bytes"));
    const { runtime, standIn } = await world({ models: [maker(run)] });
    standIn.inject({ route: "download", redirect: link });
    for (const prompt of ["direct", "redirected"]) {
      expect(await runtime.run(STUBBORN, prompt)).toMatchObject({
        status: "paused",
        error: { code: "download_refused", message: expect.stringContaining("is not a public address") },
      });
    }
    expect([inside.connections, standIn.predictions.length]).toEqual([0, 2]);
  });

  it("is allowed once it is the provider's host, by name and on any port", async () => {
    const host = await serve();
    resolveNames({ "gateway.test": ["127.0.0.1"] });
    const { standIn, open } = await world({ models: [maker(() => `http://gateway.test:${host.port}/a`)] });
    const provider = replicate({
      baseUrl: standIn.url.replace("127.0.0.1", "gateway.test"),
      token: standIn.token,
    });
    expect(isFile((await open({ providers: [provider] }).runAgent(MODEL, "x")).output.value)).toBe(true);
  });
});

describe("downloading a file again", () => {
  async function collected() {
    const { runtime, standIn } = await world({ models: [stored] });
    const { remote } = fileDetails((await runtime.runAgent(MODEL, "x")).output.value);
    const provider = replicate({ baseUrl: standIn.url, token: standIn.token, patience: 0.2 });
    const saveFile = async (content, file) => ({ text: await text(content), remote: file.remote });
    const again = (copy = remote) =>
      provider.download(copy, { saveFile, signal: new AbortController().signal });
    return { standIn, remote, again };
  }

  it("works for as long as the link does, which its signature states", async () => {
    const { standIn, remote, again } = await collected();
    expect(Math.round((remote.expiresAt - standIn.predictions[0].createdAt) / HOUR)).toBe(24);
    standIn.expire();
    expect(await again()).toEqual({ text: "bytes", remote });
  });

  it("gives nothing for a link that is dead or refused", async () => {
    const { standIn, again } = await collected();
    const inside = await serve(undefined, "127.0.0.2");
    standIn.inject({ route: "download", status: 404 });
    expect([await again(), await again({ url: `${inside.url}/a`, expiresAt: 0 })]).toEqual([
      undefined,
      undefined,
    ]);
    expect(inside.connections).toBe(0);
  });

  it("does not take a host that is down for a dead link", async () => {
    const { standIn, again } = await collected();
    standIn.inject({ route: "download", status: 503, times: Infinity });
    await expect(again()).rejects.toMatchObject({ code: "unreachable" });
  });
});
