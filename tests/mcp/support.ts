import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as V1Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as V1Stdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as V1Http } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { textModel } from "@replicate-agent/testing";
import { onTestFinished } from "vitest";
import { BIN, cli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import { gate, standInWith } from "../support/world.js";

/** `v2` speaks the 2025 protocol, as it does by default, and `v2-2026` insists on the newer one. */
export const CLIENTS = ["v1", "v2", "v2-2026"].flatMap((sdk) =>
  ["stdio", "http"].map((transport) => ({ sdk, transport })),
);
export const ONE_CLIENT = CLIENTS[0];

export const SLOW = "acme/slow";

/** A text model whose predictions run until `open()`. */
export function slowModel() {
  const { opened, open } = gate();
  return {
    open,
    model: textModel(SLOW, { reply: ({ prompt }, { index }) => opened.then(() => `${prompt} ${index}`) }),
  };
}

/** Definitions in a folder of their own, and a stand-in. */
export async function project(files, standInOptions = {}) {
  const standIn = await standInWith(standInOptions);
  const dir = tempDir(files);
  const definitions = Object.keys(files).filter((name) => name.startsWith("flows."));
  const args = ["serve", ...definitions.flatMap((name) => ["--workflows-file", join(dir, name)])];
  const serving = ({ flags = [], cwd = dir, env = {} }) => ({
    args: [...args, ...flags],
    cwd,
    env: { PATH: process.env.PATH, ...standIn.env, ...env },
  });
  const run = (...command) => cli(command, { cwd: dir, env: standIn.env });
  const collectors = () => processesNaming(dir).filter(({ args }) => args.includes(" runs collect "));
  onTestFinished(() => {
    for (const { pid } of collectors()) killIfAlive(pid);
  });
  return {
    processes: () => processesNaming(dir),
    collectors,
    standIn,
    dir,
    serving,
    cli: run,
    runs: async () => JSON.parse((await run("runs", "list", "--json")).stdout),
    listen: (options = {}) => listen(serving(options)),
    connect: (kind, options: Record<string, unknown> = {}) =>
      connect(kind, serving(options), options.onElicit),
  };
}

/** The live processes whose command line names a test's own folder. */
function processesNaming(dir) {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8", maxBuffer: 1e8 })
    .split("\n")
    .filter((line) => line.includes(dir))
    .map((line) => ({ pid: Number.parseInt(line, 10), args: line }));
}

function killIfAlive(pid) {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

async function listen({ args, ...options }) {
  const flags = ["--transport", "http", "--port", "0", "--json"];
  const child = spawn(process.execPath, [BIN, ...args, ...flags], {
    ...options,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  for await (const line of createInterface(child.stdout)) {
    const url = /"url": "(.*)"/.exec(line)?.[1];
    if (url) return { url, pid: child.pid, exited };
  }
  throw new Error("The server did not start.");
}

async function connect({ sdk, transport: kind }, serving, onElicit) {
  const isV1 = sdk === "v1";
  const info = { name: "test", version: "1.0.0" };
  const capabilities = onElicit ? { elicitation: {} } : {};
  const negotiation = sdk === "v2-2026" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
  const client = isV1
    ? new V1Client(info, { capabilities })
    : new Client(info, { capabilities, ...negotiation });
  if (onElicit)
    client.setRequestHandler(isV1 ? ElicitRequestSchema : "elicitation/create", ({ params }) =>
      onElicit(params),
    );

  const server = kind === "http" ? await listen(serving) : undefined;
  const transport = server
    ? new (isV1 ? V1Http : StreamableHTTPClientTransport)(new URL(server.url))
    : new (isV1 ? V1Stdio : StdioClientTransport)({
        ...serving,
        command: process.execPath,
        stderr: "ignore",
        args: [BIN, ...serving.args],
      });
  await client.connect(transport);
  const exited = server?.exited ?? new Promise((resolve) => Object.assign(client, { onclose: resolve }));
  onTestFinished(async () => {
    if (!server && transport.pid) process.kill(transport.pid, "SIGKILL");
    await client.close();
  });
  return {
    client,
    tools: async () => Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool])),
    call: (name, given = {}, options = {}) =>
      isV1
        ? client.callTool({ name, arguments: given }, undefined, options)
        : client.callTool({ name, arguments: given }, options),
    async kill(signal = "SIGKILL") {
      process.kill(server?.pid ?? transport.pid, signal);
      await exited;
    },
  };
}

export const textIn = (reply) => reply.content.flatMap(({ text }) => text ?? []).join("\n");

/** Calls `runs_wait` for as long as a reply says to, as a model would. */
export async function finish({ call }, reply) {
  let latest = reply;
  while (latest.structuredContent.next === "runs_wait")
    latest = await call("runs_wait", { id: latest.structuredContent.id });
  return latest;
}

/** What a stdio client writes to connect and call one tool. */
export function rawCall(name, given) {
  const clientInfo = { name: "test", version: "1" };
  return [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name, arguments: given } },
  ]
    .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
    .join("");
}
