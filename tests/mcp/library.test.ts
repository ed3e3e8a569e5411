import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { listRuns } from "@replicate-agent/engine";
import { serveMcp } from "@replicate-agent/mcp";
import { expect, it, onTestFinished, vi } from "vitest";
import { gate, world } from "../support/world.js";
import { rawCall, SLOW, slowModel } from "./support.js";

async function callSlow({ url }) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  const { structuredContent } = await client.callTool({ name: "slow", arguments: { prompt: "tea" } });
  await client.close();
  return structuredContent;
}

/** Serves a slow agent, and calls it. Its job is still running, and its client has its id. */
async function servingSlowJob(options) {
  const { model, open: finish } = slowModel();
  const { runtime, open, agents, agent, standIn } = await world({ models: [model] });
  agent({ name: "slow", model: SLOW });
  const serving = await serveMcp({ runtime, agents, transport: "http", port: 0, wait: 0, ...options });
  onTestFinished(() => serving.stop());
  const { id } = await callSlow(serving);
  await standIn.waitFor(() => standIn.predictions.length === 1);
  return { id, serving, runtime, open, standIn, finish };
}

it("finishes a run whose client has its id, with no client asking", async () => {
  const { runtime, finish } = await servingSlowJob({});
  finish();
  await expect
    .poll(() => listRuns(runtime.store), { timeout: 30_000 })
    .toMatchObject([{ status: "succeeded" }]);
});

it("gives handOver the runs in flight once, for runtime.collect()", async () => {
  const handOver = vi.fn();
  const { id, serving, open, standIn, finish } = await servingSlowJob({ handOver });
  await Promise.all([serving.stop(), serving.stop()]);
  expect(handOver.mock.calls).toEqual([[[id]]]);
  finish();
  await open().collect(id);
  standIn.expire();
  expect((await open().resume(id)).output.value).toBe("tea 0");
});

it("says so if handOver fails, and still stops with the job running", async () => {
  const onNotice = vi.fn();
  const handOver = () => Promise.reject(new Error("No queue."));
  const { serving, runtime, standIn } = await servingSlowJob({ handOver, onNotice });
  await serving.stop();
  expect(onNotice.mock.calls).toEqual([["The jobs in flight could not be handed over: No queue."]]);
  expect(await listRuns(runtime.store)).toMatchObject([{ status: "paused" }]);
  expect(standIn.predictions[0].status).not.toBe("canceled");
});

it("hands nothing over when it is offline", async () => {
  const { open, agents, agent } = await world();
  const [called, finished] = [gate(), gate()];
  const run = () => {
    called.open();
    return finished.opened.then(() => "placeholder");
  };
  const runtime = open({ providers: [{ name: "offline", offline: true, run }] });
  agent({ name: "slow", model: SLOW });
  const handOver = vi.fn();
  const serving = await serveMcp({ runtime, agents, transport: "http", port: 0, wait: 0, handOver });
  await callSlow(serving);
  await called.opened;
  const stopped = serving.stop();
  await setImmediate();
  finished.open();
  await stopped;
  expect(handOver).not.toHaveBeenCalled();
});

it("collects the jobs itself when its stdio client leaves, if it has no handOver", async () => {
  const { model, open: finish } = slowModel();
  const { open, agent, standIn, stateDir } = await world({ models: [model] });
  const program = `import { agent, createRuntime } from "@replicate-agent/engine";
    import { serveMcp } from "@replicate-agent/mcp";
    import { replicate } from "@replicate-agent/providers";
    import { openSqliteStore } from "@replicate-agent/store-sqlite";
    agent({ name: "slow", model: "${SLOW}" });
    const store = openSqliteStore(${JSON.stringify(stateDir)});
    const { done } = await serveMcp({ runtime: createRuntime({ store, providers: [replicate()] }) });
    process.stdin.once("end", () => console.error("left"));
    await done;
    process.exit(0);`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", program], {
    cwd: join(import.meta.dirname, ".."),
    env: standIn.env,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const closed = once(child, "close");
  child.stdin.write(rawCall("slow", { prompt: "tea" }));
  await standIn.waitFor(() => standIn.predictions.length === 1);
  child.stdin.end();
  await once(child.stderr, "data");
  finish();
  expect(await closed).toEqual([0, null]);

  standIn.expire();
  agent({ name: "slow", model: SLOW });
  const runtime = open();
  const [{ id }] = await listRuns(runtime.store);
  expect((await runtime.resume(id)).output.value).toBe("tea 0");
});

it("does not load the SDK to register a server", async () => {
  const hooks = `export function resolve(name, context, next) {
    if (name.startsWith("@modelcontextprotocol")) throw new Error("SDK wanted");
    return next(name, context);
  }`;
  const program = `import { register } from "node:module";
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hooks)}`)});
    const { registerMcpServer } = await import("@replicate-agent/mcp");
    const server = registerMcpServer({ name: "files", command: "unused" });
    console.log("registered");
    await server.tools().catch((error) => console.log(error.message));`;
  const args = ["--input-type=module", "-e", program];
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: join(import.meta.dirname, ".."),
  });
  expect(stdout).toBe("registered\nSDK wanted\n");
});
