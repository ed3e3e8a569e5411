import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { textModel } from "@replicate-agent/testing";
import { inject, onTestFinished, vi } from "vitest";
import { startCli } from "../../support/cli.js";
import { tempDir } from "../../support/temp.js";
import { gate, standInWith } from "../../support/world.js";
import { withClient } from "./server.js";

const WORKER = fileURLToPath(new URL("../../../apps/worker/dist/main.js", import.meta.url));

export const SLOW = "acme/slow";

export const workflows = (definitions) => ({
  "replicate-agent.yaml": JSON.stringify({
    workflows: Object.entries(definitions).map(([name, steps]) => ({ name, steps })),
  }),
});

export const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 50 });

/**
 * A task queue of its own, a stand-in whose `SLOW` model runs until `finish()`, and ways to start workers and the
 * CLI. Workers have their own copy of the definitions, and none of the submitter's other files.
 */
export async function cluster(
  definitions,
  { address = inject("temporal"), files = {}, env: more = {}, models = [], ...standInOptions } = {},
) {
  const { opened, open: finish } = gate();
  const standIn = await standInWith({
    ...standInOptions,
    models: [textModel(SLOW, { streams: false, reply: () => opened.then(() => "late") }), ...models],
  });
  const env = { ...standIn.env, TEMPORAL_TASK_QUEUE: randomUUID(), ...more };
  const cwd = tempDir({ ...definitions, ...files });
  const shared = join(tempDir(), "shared");

  const startWorker = async ({ flags = [], own = definitions, ownEnv = {} } = {}) => {
    const child = spawn(process.execPath, [WORKER, "--temporal", address, "--files", shared, ...flags], {
      cwd: tempDir(own),
      env: { PATH: process.env.PATH, ...env, ...ownEnv },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const closed = once(child, "close");
    const kill = async (signal = "SIGKILL") => {
      child.kill(signal);
      return (await closed)[0];
    };
    onTestFinished(() => kill());
    await Promise.race([
      once(child.stdout, "data"),
      closed.then(([code]) => Promise.reject(new Error(`The worker ended with ${code}.`))),
    ]);
    return { pid: child.pid, kill, signal: (name) => child.kill(name) };
  };
  const start = (...args) => {
    const started = startCli([...args, "--temporal", address, "--json"], { cwd, env });
    onTestFinished(() => void started.child.kill("SIGKILL"));
    return started;
  };
  const cli = (...args) => start(...args).done;
  const runArgs = (name, input = "tea") => ["workflows", "run", name, "--input", JSON.stringify(input)];
  const count = (route) => standIn.requests.filter((request) => request.route === route).length;

  return {
    standIn,
    finish,
    cwd,
    env,
    shared,
    startWorker,
    twoWorkers: (options = {}) => Promise.all([startWorker(options), startWorker(options)]),
    start,
    cli,
    runArgs,
    json: async (...args) => JSON.parse((await cli(...args)).stdout),
    /** The last event of a command that runs something, with its exit code. */
    async result(...args) {
      const { code, events, stderr } = await cli(...args);
      return { code, stderr, ...events().at(-1) };
    },
    /** Starts a run, and waits until the slow model's prediction is being polled. */
    async midRun(
      name,
      isThere = () =>
        standIn.predictions.some(
          ({ id, model }) => model === SLOW && standIn.requests.some(({ path }) => path.endsWith(id)),
        ),
    ) {
      const running = start(...runArgs(name));
      await until(() => running.events().length > 0 && isThere());
      return { running, id: running.events()[0].run };
    },
    count,
    statuses: () => standIn.predictions.map(({ status }) => status),
    histories: (id) => historiesOf(address, id),
    handle: (id, use) =>
      withClient(address, (client) => use(client.workflow.getHandle(`replicate-agent/run/${id}`))),
    sharedText: () =>
      readdirSync(shared, { recursive: true })
        .map((name) => join(shared, name))
        .filter((path) => statSync(path).isFile())
        .map((path) => readFileSync(path, "utf8"))
        .join(),
  };
}

/** Of each execution of a run's latest pass, oldest first. */
function historiesOf(address, id) {
  return withClient(address, async (client) => {
    const histories = [];
    let runId: string | undefined;
    do {
      histories.unshift(await client.workflow.getHandle(`replicate-agent/run/${id}`, runId).fetchHistory());
      runId = histories[0].events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId;
    } while (runId);
    return histories;
  });
}

/** All the payloads in these histories, as text. */
export function textOf(histories) {
  const decode = (_, value) =>
    typeof value?.data === "string" ? Buffer.from(value.data, "base64").toString() : value;
  return JSON.stringify(JSON.parse(JSON.stringify(histories)), decode);
}
