import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { listRuns } from "@replicate-agent/engine";
import { serveMcp } from "@replicate-agent/mcp";
import { expect, it, onTestFinished, vi } from "vitest";
import { world } from "../support/world.js";
import { SLOW, slowModel } from "./support.js";

it("collects a job that outlasts the engine's patience, with no client asking", async () => {
  const { model, open } = slowModel();
  const { runtime, agents, agent, standIn } = await world({ models: [model] });
  agent({ name: "slow", model: SLOW });
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());
  const patiences = () => timers.mock.calls.filter(([, ms]) => ms === 300_000);
  const serving = await serveMcp({ runtime, agents, transport: "http", port: 0, wait: 0 });
  onTestFinished(() => serving.stop());
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(serving.url)));
  await client.callTool({ name: "slow", arguments: { prompt: "tea" } });
  await client.close();

  await standIn.waitFor(() => patiences().length === 1);
  patiences()[0][0]();
  await standIn.waitFor(() => patiences().length === 2);
  open();
  await expect
    .poll(() => listRuns(runtime.store), { timeout: 30_000 })
    .toMatchObject([{ status: "succeeded" }]);
  expect(standIn.predictions).toHaveLength(1);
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
