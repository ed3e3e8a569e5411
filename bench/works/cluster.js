import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { spread, table } from "../harness/markdown.js";
import { takeSample } from "../harness/processes.js";
import { withStandIn } from "../harness/stand-in.js";
import { describeRounds, repeat, timed } from "../harness/timing.js";

const WORKER = fileURLToPath(new URL("../../apps/worker/dist/main.js", import.meta.url));
const ROUNDS = { warmUps: 1, repeats: 3 };
const PREDICTION = { agent: "acme/writer" };
const CASES = {
  "A chain of 50 free steps": { steps: Array(50).fill({ value: "output" }), count: 50 },
  "A chain of 20 predictions": { steps: Array(20).fill(PREDICTION), count: 20 },
  "A `foreach` of 500 free steps": {
    steps: [{ foreach: "range(500)", steps: [{ value: "item" }] }],
    count: 500,
  },
  "A `foreach` of 300 predictions": {
    steps: [{ foreach: "[str(n) for n in range(300)]", steps: [PREDICTION] }],
    count: 300,
  },
  "50 runs of 3 predictions at once": { steps: Array(3).fill(PREDICTION), count: 3, runs: 50 },
};

export const title = "Two workers and Temporal's development server, on one machine";

export async function sample(dir, name, address, baseUrl, token) {
  const { loadWorkflowsFile } = await import("../../packages/engine/dist/index.js");
  const { replicate } = await import("../../packages/providers/dist/index.js");
  const { createTemporalRuntime } = await import("../../packages/temporal/dist/index.js");
  const { steps, count, runs = 1 } = CASES[name];
  const file = join(dir, "workflows.json");
  writeFileSync(file, JSON.stringify({ workflows: [{ name: "flow", steps }] }));
  const taskQueue = `bench-${process.pid}`;
  const env = { REPLICATE_BASE_URL: baseUrl, REPLICATE_API_TOKEN: token, TEMPORAL_TASK_QUEUE: taskQueue };
  const args = [WORKER, "--workflows-file", file, "--temporal", address, "--files", join(dir, "shared")];
  const workers = [1, 2].map(() =>
    spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] }),
  );
  try {
    await Promise.all(workers.map(({ stdout }) => once(stdout, "data")));
    await loadWorkflowsFile(file);
    const runtime = await createTemporalRuntime({
      address,
      taskQueue,
      providers: [replicate({ baseUrl, token })],
    });
    return await repeat(ROUNDS, async () => {
      const { ms, result } = await timed(() =>
        Promise.all(Array.from({ length: runs }, () => runtime.run("flow", "tea"))),
      );
      for (const { status, error } of result) assert.equal(status, "succeeded", error?.message);
      return (1000 * count * runs) / ms;
    });
  } finally {
    for (const worker of workers) worker.kill("SIGKILL");
  }
}

export async function report({ name }) {
  const { startTemporal } = await import("../../tests/cluster/support/server.js");
  const modelsOf = ({ textModel }) => [textModel("acme/writer", { durationMs: 0, reply: () => "Copy" })];
  const rows = [];
  for (const label of Object.keys(CASES)) {
    const { address, kill } = await startTemporal();
    const { warm } = await withStandIn(modelsOf, ({ url, token }) =>
      takeSample(name, label, address, url, token),
    ).finally(kill);
    rows.push([label, spread(warm)]);
  }
  return [`${describeRounds(ROUNDS)} Predictions take no time.`, table(["Work", "Steps a second"], rows)];
}
