import { execFile } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, it } from "vitest";
import { tempDir } from "../support/temp.js";
import { WRITER } from "../support/world.js";
import { project, SLOW, slowModel, textIn } from "./support.js";

const FILES = { "flows.yaml": `agents: [{ id: writer, model: ${WRITER} }]` };
const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
};

/** `fetch` does not let a caller set Host. */
async function statusOf(url, headers = {}, message: object = INITIALIZE) {
  const accepted = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const sent = request(url, { method: "POST", agent: false, headers: { ...accepted, ...headers } });
  const [response] = await once(sent.end(JSON.stringify(message)), "response");
  sent.on("error", () => {}).destroy();
  return response.statusCode;
}

it("listens on loopback, and checks Host, Origin, path, session and size", async () => {
  const { url } = await (await project(FILES)).listen();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(await statusOf(url, { origin: "http://localhost:6274" })).toBe(200);
  expect(await statusOf(url, { host: "elsewhere.example" })).toBe(403);
  expect(await statusOf(url, { origin: "https://elsewhere.example" })).toBe(403);
  expect(await statusOf(url, { origin: "null" })).toBe(403);
  expect(await statusOf(`${url}/other`)).toBe(404);
  expect(await statusOf(url, { "mcp-session-id": "unknown" })).toBe(404);
  expect(await statusOf(url, { "content-length": 5_000_000 })).toBe(413);
});

it("asks every request for the token, if there is one", async () => {
  const { url } = await (await project(FILES)).listen({ env: { REPLICATE_AGENT_MCP_TOKEN: "sesame" } });
  expect(await statusOf(url)).toBe(401);
  expect(await statusOf(url, { authorization: "Bearer sesam" })).toBe(401);
  expect(await statusOf(url, { authorization: "Bearer sesame" })).toBe(200);
});

it.each([
  [["--transport", "http", "--host", "0.0.0.0"], "Set REPLICATE_AGENT_MCP_TOKEN"],
  [["--port", "1234"], "need --transport http"],
  [["--allow-dir", "absent"], "is not a folder"],
])("does not start with %j", async (flags, message) => {
  const { cli, serving } = await project(FILES);
  expect(await cli(...serving({ flags }).args)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

it("keeps the result for a client that hung up", async () => {
  const { model, open } = slowModel();
  const { standIn, listen, runs } = await project(
    { "flows.yaml": `agents: [{ id: slow, model: ${SLOW} }]` },
    { models: [model] },
  );
  const { url } = await listen();
  const [first, second] = ["first", "second"].map((name) => new Client({ name, version: "1" }));
  for (const client of [first, second]) await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  const call = { name: "slow", arguments: { prompt: "tea" } };
  const lost = expect(first.callTool(call)).rejects.toThrow("closed");
  await standIn.waitFor(() => standIn.predictions.length === 1);
  await Promise.all([first.close(), lost]);
  expect(await runs()).toMatchObject([{ status: "running" }]);
  open();
  await expect.poll(runs, { timeout: 30_000 }).toMatchObject([{ status: "succeeded" }]);
  expect(textIn(await second.callTool(call))).toBe("tea 0");
  await second.close();
});

/** The path of a `node` of version 22 or later, which the conformance runner needs. */
const NODE_22 = process.env.REPLICATE_AGENT_NODE22;
const RUNNER = fileURLToPath(
  new URL("../node_modules/@modelcontextprotocol/conformance/dist/index.js", import.meta.url),
);

it
  .skipIf(!NODE_22)
  .each([
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "dns-rebinding-protection",
    "server-sse-multiple-streams",
  ])("passes the conformance scenario %s", async (scenario) => {
  const { url } = await (await project(FILES)).listen();
  const args = [RUNNER, "server", "--url", url, "--scenario", scenario];
  const { stdout } = await promisify(execFile)(NODE_22, args, { cwd: tempDir() });
  expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
});
