import { join } from "node:path";
import { AgentRegistry, agent, createRuntime, ToolRegistry, tool } from "@replicate-agent/engine";
import { aiSdk } from "@replicate-agent/providers";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { onTestFinished } from "vitest";
import { tempDir } from "../support/temp.js";
import { MP3, PNG } from "./wire.js";

/** A runtime on a real store, with an agent for each model under the model's name, and a tool named `weather`. */
export function runtimeOn(models, agentOptions = {}, otherProviders = []) {
  const dir = tempDir({ "fox.png": PNG, "talk.mp3": MP3 });
  const stateDir = join(dir, "state");
  const store = openSqliteStore(stateDir);
  onTestFinished(() => store.close());

  const tools = new ToolRegistry();
  const inputSchema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
  tool(
    { name: "weather", description: "Tells the weather.", inputSchema, registry: tools },
    ({ city }) => `Rain in ${city}`,
  );
  const agents = new AgentRegistry();
  for (const name of Object.values(models).flatMap(Object.keys)) {
    agent({ name, provider: "sdk", model: name, supportsStreaming: true, ...agentOptions, registry: agents });
  }

  const provider = aiSdk({ name: "sdk", ...models });
  const runtime = createRuntime({ providers: [provider, ...otherProviders], agents, tools, store });
  const events = [];
  const onEvent = (event) => events.push(event);
  const ofType = (wanted) => events.filter(({ type }) => type === wanted);
  return {
    provider,
    runtime,
    agents,
    tools,
    events,
    stateDir,
    picture: join(dir, "fox.png"),
    recording: join(dir, "talk.mp3"),
    ask: (name, input) => runtime.runAgent(name, input, { onEvent }),
    chunks: () => ofType("step.chunk").map(({ text }) => text),
    notices: () => ofType("notice").map(({ message }) => message),
  };
}
