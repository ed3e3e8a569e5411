// Makes the embedded runtime's own tests run on Temporal: each `createRuntime` gets two workers. They are in the
// test's process, since its functions share variables with it, but have only the server and the folder in common.
import { randomUUID } from "node:crypto";
import { dirname, join } from "node:path";
import { connectTemporal } from "@replicate-agent/temporal";
import { startWorker } from "@replicate-agent/temporal/worker";
import { DefaultLogger, Runtime } from "@temporalio/worker";
import { inject, onTestFinished, vi } from "vitest";
import { tempDir } from "../../support/temp.js";

Runtime.install({
  logger: new DefaultLogger("ERROR"),
  telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" } } },
  shutdownSignals: [],
});

async function startCluster(files, { budget: _budget, store: _store, ...options }) {
  const place = { address: inject("temporal"), taskQueue: randomUUID(), files };
  const workers = await Promise.all([1, 2].map(() => startWorker({ ...options, ...place, drain: 0 })));
  return { workers, ...(await connectTemporal(place)) };
}

function onWorkers({ createRuntime }, defaultWorkflows) {
  return (options = {}) => {
    const files = join(options.store?.filesDir ? dirname(options.store.filesDir) : tempDir(), "shared");
    let starting: ReturnType<typeof startCluster> | undefined;
    onTestFinished(async () => {
      const started = await starting;
      await started?.store.close();
      await Promise.all(started?.workers.map((worker) => worker.stop()) ?? []);
    });
    const whenStarted = (part, known) =>
      new Proxy(known, {
        get: (_, name) =>
          name in known || name === "then"
            ? known[name]
            : async (...args) => {
                starting ??= startCluster(files, options);
                return (await starting)[part][name](...args);
              },
      });
    const store = whenStarted("store", { filesDir: join(files, "files") });
    const runtime = createRuntime({ ...options, store, cluster: whenStarted("cluster", {}) });

    // Workers know only registered workflows.
    const register = (workflow) =>
      workflow?.edges && (options.workflows ?? defaultWorkflows).register(workflow);
    const registering =
      (name, workflowIn) =>
      async (...args) => {
        register(workflowIn(args));
        return runtime[name](...args);
      };
    return {
      ...runtime,
      ...Object.fromEntries(
        ["run", "batch"].map((name) => [name, registering(name, ([workflow]) => workflow)]),
      ),
      ...Object.fromEntries(
        ["resume", "approve", "reject"].map((name) => [
          name,
          registering(name, ([, given]) => given?.workflow),
        ]),
      ),
    };
  };
}

vi.mock("../../../packages/engine/src/runtime/runtime.js", async (original) => {
  const { defaultWorkflowRegistry } = await import("../../../packages/engine/src/definition/registry.js");
  return { createRuntime: onWorkers(await original(), defaultWorkflowRegistry) };
});

vi.mock("@replicate-agent/engine", async (original) => {
  const engine = await original();
  return { ...engine, createRuntime: onWorkers(engine, engine.defaultWorkflowRegistry) };
});
