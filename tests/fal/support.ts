import { join } from "node:path";
import { AgentRegistry, agent, createRuntime } from "@replicate-agent/engine";
import { fal } from "@replicate-agent/providers";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { falImageModel, startFalStandIn } from "@replicate-agent/testing";
import { onTestFinished } from "vitest";
import { FIXTURES, fixture } from "../support/fixtures.js";
import { tempDir } from "../support/temp.js";

export const PAINTER = "acme/painter/fast";
export const HISTORY_MODES = ["submission", "start", "end"];

/** A stand-in with one image model, closed when the test ends. */
export async function falStandInWith({ models = [], ...options } = {}) {
  const standIn = await startFalStandIn({ models: [falImageModel(PAINTER), ...models], ...options });
  onTestFinished(() => standIn.close());
  return standIn;
}

/** A stand-in and a state folder. Each `run` and `resume` has a provider of its own, as a new process would. */
export async function falWorld({ files = {}, provider: settings = {}, ...options } = {}) {
  const standIn = await falStandInWith(options);
  const dir = tempDir(files);
  const stateDir = join(dir, "state");
  const store = openSqliteStore(stateDir);
  onTestFinished(() => store.close());
  const agents = new AgentRegistry();
  const provider = () => fal({ baseUrl: standIn.url, key: standIn.key, listDelay: 0.3, ...settings });
  const open = () => createRuntime({ providers: [provider()], store, agents });
  let count = 0;
  const define = (model, more = {}) => {
    const name = `agent${count++}`;
    agent({ name, provider: "fal", model, registry: agents, ...more });
    return name;
  };
  return {
    standIn,
    dir,
    stateDir,
    store,
    provider,
    open,
    define,
    run: (input = { prompt: "tea" }, model = PAINTER, runOptions = {}) =>
      open().runAgent(define(model), input, runOptions),
    resume: ({ id }, resumeOptions = {}) => open().resume(id, resumeOptions),
    requestsTo: (name) => standIn.requests.filter(({ route }) => route === name),
    /** Submits one request without the engine, and gives how it ended. */
    async resultOf(model = PAINTER, input = { prompt: "tea" }) {
      const instance = provider();
      return instance.wait(await instance.start({ model, input }), { signal: new AbortController().signal });
    },
  };
}

/** An image model whose jobs run until `release()` is called. */
export function heldModel(overrides = {}) {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const { run } = falImageModel(PAINTER);
  const model = falImageModel(PAINTER, { run: (...call) => released.then(() => run(...call)), ...overrides });
  return { model, release };
}

export function sampleEndpoints() {
  return FIXTURES
    ? JSON.parse(fixture("fal/endpoints-sample.json")).endpoints.map(({ record }) => record)
    : [];
}
