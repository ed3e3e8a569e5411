// Makes the embedded runtime's own tests run on Temporal: each `createRuntime` gets two workers. They are in the
// test's process, since its functions share variables with it, but have only the server and the folder in common.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { connectTemporal } from "@replicate-agent/temporal";
import { startWorker } from "@replicate-agent/temporal/worker";
import { DefaultLogger, Runtime } from "@temporalio/worker";
import { afterAll, afterEach, beforeEach, inject, vi } from "vitest";

Runtime.install({
  logger: new DefaultLogger("ERROR"),
  telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" } } },
  shutdownSignals: [],
});

/** The tests that are of the embedded runtime alone, by why. */
const EMBEDDED_ONLY = {
  "a detached run goes on on the workers":
    /job that its changed definition|leaves jobs going when detached|reattach a call still in flight|earlier row left in flight/,
  "slots, breakers and the router are each worker's own":
    /within the runtime's concurrency|opens after five failures|stops the batch if the model stays down|whose breaker is open|keeps that in the store/,
  "it is given another store than Temporal's":
    /store chosen on purpose|when the store fails from sync|rows on the default store/,
  "it replaces the timers that Temporal's SDK needs": /told of a cold start|count only silence/,
  "it needs a workflow that is not registered": /refuses the other mode, another workflow/,
  "workers take identical calls in no fixed order": /keeps identical calls apart/,
  "it would take minutes": /runs 10,000 steps|shows each step exactly its ancestors/,
};

const clusters = new Map();

beforeEach(({ task, skip, onTestFinished }) => {
  for (const [reason, names] of Object.entries(EMBEDDED_ONLY)) skip(names.test(task.name), reason);
  onTestFinished(() => clusters.clear());
});

async function startCluster(files, { budget: _budget, store: _store, ...options }) {
  const place = { address: inject("temporal"), taskQueue: randomUUID(), files };
  const workers = await Promise.all([1, 2].map(() => startWorker({ ...options, ...place, drain: 0 })));
  return { workers, ...(await connectTemporal(place)) };
}

async function stopCluster(starting) {
  const { store, workers } = await starting;
  await store.close();
  await Promise.all(workers.map((worker) => worker.stop()));
}

const folders = mkdtempSync(join(tmpdir(), "replicate-agent-test-"));
afterEach(() => Promise.all([...clusters.values()].map(stopCluster)));
afterAll(() => rmSync(folders, { recursive: true }));

function onWorkers({ createRuntime }, defaultWorkflows) {
  return (options = {}) => {
    const files = options.store?.filesDir ? dirname(options.store.filesDir) : join(folders, randomUUID());
    const whenStarted = (part, known) =>
      new Proxy(known, {
        get: (_, name) =>
          name in known || name === "then"
            ? known[name]
            : async (...args) => {
                if (!clusters.has(options)) clusters.set(options, startCluster(files, options));
                return (await clusters.get(options))[part][name](...args);
              },
      });
    const store = whenStarted("store", { filesDir: join(files, "files") });
    const runtime = createRuntime({ ...options, store, cluster: whenStarted("cluster", { isRemote: true }) });

    // Workers know only registered workflows, so two of one name take turns.
    const registry = options.workflows ?? defaultWorkflows;
    const underWay = new Set();
    const registering = (name, workflowIn) => [
      name,
      async (...args) => {
        const workflow = workflowIn(args);
        if (!workflow?.edges) return runtime[name](...args);
        const rivals = () =>
          [...underWay].filter(
            (other) => other.workflow !== workflow && other.workflow.name === workflow.name,
          );
        while (rivals().length > 0) await Promise.allSettled(rivals().map(({ result }) => result));
        registry.register(workflow);
        const own = { workflow, result: runtime[name](...args).finally(() => underWay.delete(own)) };
        underWay.add(own);
        return own.result;
      },
    ];
    return {
      ...runtime,
      ...Object.fromEntries([
        ...["run", "batch"].map((name) => registering(name, ([workflow]) => workflow)),
        ...["resume", "approve", "reject"].map((name) => registering(name, ([, given]) => given?.workflow)),
      ]),
    };
  };
}

vi.mock("../../../packages/engine/src/runtime/runtime.js", async (original) => {
  const { defaultWorkflowRegistry } = await import("../../../packages/engine/src/workflow/registry.js");
  return { createRuntime: onWorkers(await original(), defaultWorkflowRegistry) };
});

vi.mock("@replicate-agent/engine", async (original) => {
  const engine = await original();
  return { ...engine, createRuntime: onWorkers(engine, engine.defaultWorkflowRegistry) };
});
