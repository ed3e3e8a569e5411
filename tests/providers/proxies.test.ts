import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { join } from "node:path";
import { openaiCompatible, replicate } from "@replicate-agent/providers";
import { afterAll, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { cli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { modelWith, PAINTER, standInWith, URI, WRITER, world } from "../support/world.js";
import { startChatServer } from "./chat-server.js";
import { clearProxyVariables, resolveNames, serve } from "./network.js";
import { runDirectly } from "./support.js";

// A process reads its proxies once, so one serves the whole file. It sends every name to 127.0.0.1 and opens no tunnel.
const proxied = [];
const proxy = createServer((request, response) => {
  const { hostname, port, pathname, search } = new URL(request.url);
  proxied.push({ hostname, login: request.headers["proxy-authorization"] });
  const { method, headers } = request;
  const onward = forward({ host: "127.0.0.1", port, path: pathname + search, method, headers }, (reply) => {
    reply.pipe(response.writeHead(reply.statusCode, reply.headers));
  });
  request.pipe(onward.on("error", () => response.destroy()));
}).on("connect", ({ url }, socket) => {
  proxied.push({ hostname: url });
  socket.end(url.startsWith("refused.") ? "HTTP/1.1 403 Forbidden\r\n\r\n" : "");
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
afterAll(() => new Promise((resolve) => proxy.close(resolve).closeAllConnections()));

const PROXY = `127.0.0.1:${proxy.address().port}`;
clearProxyVariables();
vi.stubEnv("HTTP_PROXY", `http://me:word@${PROXY}`);
vi.stubEnv("https_proxy", PROXY);
vi.stubEnv("NO_PROXY", "other.test, .direct.test");

beforeEach(() => {
  proxied.length = 0;
  resolveNames({
    "files.direct.test": ["127.0.0.2"],
    "chat.direct.test": ["127.0.0.1"],
    localhost: ["127.0.0.1"],
  });
});

const hosts = () => [...new Set(proxied.map(({ hostname }) => hostname))];
const named = (url, name) => url.replace("127.0.0.1", name);
const linkTo = (link) => modelWith(PAINTER, { prompt: { type: "string" } }, () => link, { output: URI });

it("the CLI uploads, creates, polls and downloads through the proxy", async () => {
  const run = (_, { presignedFile }) => named(presignedFile("bytes"), "bucket.test");
  const standIn = await standInWith({ models: [modelWith(PAINTER, { image: URI }, run, { output: URI })] });
  const cwd = tempDir({ "a.png": "picture" });
  const env = { ...standIn.env, REPLICATE_BASE_URL: named(standIn.url, "api.test"), HTTP_PROXY: PROXY };
  const input = JSON.stringify({ image: join(cwd, "a.png") });
  const { code, stdout, stderr } = await cli(["agents", "run", PAINTER, "--input", input], { cwd, env });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(readFileSync(/File: (\S+)/.exec(stdout)[1], "utf8")).toBe("bytes");
  expect(standIn.uploads).toMatchObject([
    { size: 7, contentType: "image/png", name: expect.stringMatching(/\.png$/) },
  ]);
  expect([hosts(), proxied.length]).toEqual([["api.test", "bucket.test"], standIn.requests.length]);
});

it.each([
  ["chat.test", ["chat.test"]],
  ["chat.direct.test", []],
  ["127.0.0.1", []],
  ["localhost", []],
])("a chat server at %s is reached through %j", async (name, expected) => {
  const server = await startChatServer();
  onTestFinished(server.close);
  expect(await runDirectly(openaiCompatible({ baseUrl: named(server.baseUrl, name) }))).toBe("Hello");
  expect(hosts()).toEqual(expected);
});

it("the proxy is given its password", async () => {
  const { url, token } = await standInWith();
  await replicate({ baseUrl: named(url, "api.test"), token }).account();
  expect(proxied).toEqual([{ hostname: "api.test", login: `Basic ${btoa("me:word")}` }]);
});

it.each(["refused.test", "dropped.test"])(
  "a request whose tunnel to %s never opens is not charged",
  async (name) => {
    await expect(runDirectly(openaiCompatible({ baseUrl: `https://${name}/v1` }))).rejects.toMatchObject({
      code: "no_answer",
      charged: false,
    });
    expect(hosts()).toEqual([`${name}:443`]);
  },
);

it.each(["127.0.0.2", "localhost", "files.direct.test"])(
  "a download from %s is still refused",
  async (name) => {
    const inside = await serve(undefined, name === "localhost" ? "127.0.0.1" : "127.0.0.2");
    const { runtime } = await world({ models: [linkTo(`http://${name}:${inside.port}/a`)] });
    expect(await runtime.runAgent(PAINTER, "x")).toMatchObject({
      status: "paused",
      error: { code: "download_refused" },
    });
    expect([inside.connections, proxied]).toEqual([0, []]);
  },
);

it("a proxy that is no URL does not affect loopback, and is named but not quoted", async () => {
  const standIn = await standInWith();
  const ask = (REPLICATE_BASE_URL) =>
    cli(["agents", "run", WRITER, "--input", '"Hi"'], {
      cwd: tempDir(),
      env: { ...standIn.env, REPLICATE_BASE_URL, HTTP_PROXY: "http://me:swordfish@" },
    });
  expect((await ask(standIn.url)).code).toBe(0);
  const { stderr } = await ask(named(standIn.url, "api.test"));
  expect(stderr).toContain("HTTP_PROXY is not a URL");
  expect(stderr).not.toContain("swordfish");
});
