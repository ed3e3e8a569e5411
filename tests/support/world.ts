import { join } from "node:path";
import {
  AgentRegistry,
  agent,
  createRuntime,
  loadWorkflowsFile,
  ToolRegistry,
  TransformRegistry,
  tool,
  WorkflowRegistry,
} from "@replicate-agent/engine";
import { replicate } from "@replicate-agent/providers";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { imageModel, startStandIn, textModel } from "@replicate-agent/testing";
import { onTestFinished } from "vitest";
import { tempDir } from "./temp.js";

export const WRITER = "acme/writer";
export const CRITIC = "acme/critic";
export const PAINTER = "acme/painter";

/** Seconds for which a lost create is looked for, in place of a minute. */
export const LIST_DELAY = 2;

/** A stand-in with two text models and an image model, closed when the test ends. */
export async function standInWith({ models = [], ...options } = {}) {
  const standIn = await startStandIn({
    models: [textModel(WRITER), textModel(CRITIC), imageModel(PAINTER)],
    ...options,
  });
  for (const model of models) standIn.addModel(model);
  onTestFinished(() => standIn.close());
  return { ...standIn, env: { ...standIn.env, REPLICATE_LIST_DELAY: `${LIST_DELAY}` } };
}

/** A stand-in, a state folder and registries of their own. Each `open()` is like a new process on that folder. */
export async function world({ files = {}, provider = {}, concurrency = undefined, ...standInOptions } = {}) {
  const standIn = await standInWith(standInOptions);
  const dir = tempDir(files);
  const stateDir = join(dir, "state");
  const agents = new AgentRegistry();
  const workflows = new WorkflowRegistry();
  const tools = new ToolRegistry();
  const transforms = new TransformRegistry();
  const open = (options = {}) => {
    const store = openSqliteStore(stateDir);
    onTestFinished(() => store.close());
    const providers = [
      replicate({ baseUrl: standIn.url, token: standIn.token, listDelay: LIST_DELAY, ...provider }),
    ];
    return createRuntime({ providers, store, agents, tools, workflows, transforms, concurrency, ...options });
  };
  const events = [];
  return {
    standIn,
    dir,
    stateDir,
    agents,
    workflows,
    tools,
    transforms,
    open,
    runtime: open(),
    events,
    onEvent: (event) => events.push(event),
    notices: () => events.filter(({ type }) => type === "notice").map(({ message }) => message),
    inputs: () => standIn.predictions.map(({ input }) => input),
    agent: (options, build?) => agent({ ...options, registry: agents }, build),
    tool: (options, handler) => tool({ ...options, registry: tools }, handler),
    load: (name) => loadWorkflowsFile(join(dir, name), { agents, workflows }),
  };
}

/** A promise that the test opens, to hold a prediction in `processing`. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

/** A model with these inputs, and an output of this schema. */
export function modelWith(
  name,
  properties,
  run,
  { required = [], output = { type: "string" }, ...rest } = {},
) {
  return { name, schemas: { Input: { type: "object", properties, required }, Output: output }, run, ...rest };
}

export const URI = { type: "string", format: "uri" };
