import { AgentRegistry, agent, createRuntime } from "@replicate-agent/engine";

/** A runtime with one agent, `writer`, on this provider. `ask` runs it and keeps its events. */
export function writerOn(provider, options = {}) {
  const agents = new AgentRegistry();
  const writer = { name: "writer", provider: provider.name, model: "tiny", supportsStreaming: true };
  agent({ ...writer, ...options, registry: agents });
  const runtime = createRuntime({ providers: [provider], agents });
  const events = [];
  const onEvent = (event) => events.push(event);
  const ofType = (wanted) => events.filter(({ type }) => type === wanted);
  return {
    agents,
    runtime,
    ask: (input, controls = {}) => runtime.runAgent("writer", input, { onEvent, ...controls }),
    chunks: () => ofType("step.chunk").map(({ text }) => text),
    notices: () => ofType("notice").map(({ message }) => message),
  };
}

/** Calls `run` itself, to see what it returns or throws before the engine acts on it. */
export function runDirectly(provider, request = {}) {
  const ignore = () => {};
  return provider.run({
    model: "tiny",
    input: { prompt: "Hi" },
    signal: new AbortController().signal,
    onChunk: ignore,
    reportUsage: ignore,
    reportProgress: ignore,
    reportTruncated: ignore,
    ...request,
  });
}
