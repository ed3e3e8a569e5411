import { randomUUID } from "node:crypto";
import {
  AgentRegistry,
  agent,
  createRuntime,
  registerWorkflow,
  showRun,
  WorkflowRegistry,
  workflow,
} from "@replicate-agent/engine";
import { connectTemporal } from "@replicate-agent/temporal";
import { startWorker } from "@replicate-agent/temporal/worker";
import { DefaultLogger, Runtime } from "@temporalio/worker";
import { expect, inject, it, onTestFinished, vi } from "vitest";
import { tempDir } from "../support/temp.js";
import { gate } from "../support/world.js";
import { until } from "./support/cluster.js";

Runtime.install({ logger: new DefaultLogger("ERROR"), shutdownSignals: [] });

/** A worker's last act in a pass is to write `rest.json`. A slow disk holds the pass just there. */
const disk = vi.hoisted(() => ({ slowWrite: undefined, isWriting: false }));
vi.mock("node:fs/promises", async (original) => {
  const fs = await original();
  async function rename(from, to) {
    disk.isWriting ||= to.endsWith("rest.json");
    if (to.endsWith("rest.json")) await disk.slowWrite;
    return fs.rename(from, to);
  }
  return { ...fs, rename };
});

/** A run whose pass has ended in a question, and whose workflow is still there to take a signal. */
async function pausing() {
  const { opened, open } = gate();
  Object.assign(disk, { slowWrite: opened, isWriting: false });
  const registries = { agents: new AgentRegistry(), workflows: new WorkflowRegistry() };
  const calls = [];
  const [draw, publish] = ["draw", "publish"].map((name) =>
    agent({ name, handler: () => calls.push(name), registry: registries.agents }),
  );
  registerWorkflow(
    workflow([draw, { approval: "Good?", redo: "draw" }, publish], { name: "demo" }),
    registries.workflows,
  );

  const place = { address: inject("temporal"), taskQueue: randomUUID(), files: tempDir() };
  const worker = await startWorker({ ...registries, ...place, drain: 0 });
  const connected = await connectTemporal(place);
  onTestFinished(async () => {
    open();
    await connected.store.close();
    await worker.stop();
  });
  const runtime = createRuntime({ ...registries, ...connected });
  const { id, result } = await runtime.start("demo", {});
  await until(() => disk.isWriting);
  const isAnswered = async () => (await showRun(runtime.store, id)).approvals.length === 0;
  return { runtime, id, result, calls, finishPausing: () => until(isAnswered).then(open) };
}

it.each([
  ["approve", "succeeded", ["draw", "publish"]],
  ["reject", "paused", ["draw", "draw"]],
])("has %s take effect although it arrives just as the run is pausing", async (verb, status, expected) => {
  const { runtime, id, calls, finishPausing } = await pausing();
  const [result] = await Promise.all([runtime[verb](id), finishPausing()]);
  expect([result.status, calls]).toEqual([status, expected]);
});

it("has recover() use such an answer if its sender has gone", async () => {
  const { runtime, id, result, calls, finishPausing } = await pausing();
  expect(await runtime.approve(id, { detach: AbortSignal.abort() })).toMatchObject({ status: "paused" });
  await Promise.all([finishPausing(), result]);
  const [recovered] = await runtime.recover();
  expect([(await recovered.result).status, calls]).toEqual(["succeeded", ["draw", "publish"]]);
});
