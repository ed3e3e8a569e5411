import {
  AgentRegistry,
  agent,
  createRuntime,
  ToolRegistry,
  TransformRegistry,
  WorkflowRegistry,
} from "../src/index.js";

/** A runtime with registries of its own, and these functions as agents. */
export function local(handlers = {}, options = {}) {
  const agents = new AgentRegistry();
  const workflows = new WorkflowRegistry();
  const transforms = new TransformRegistry();
  const tools = new ToolRegistry();
  const calls = [];
  for (const [name, handler] of Object.entries({ echo: (input) => input, ...handlers })) {
    agent({
      name,
      registry: agents,
      handler: (input, context) => {
        calls.push(context.step);
        return handler(input, context);
      },
    });
  }
  return {
    agents,
    workflows,
    transforms,
    tools,
    calls,
    runtime: createRuntime({ agents, tools, workflows, transforms, ...options }),
  };
}

export function failing(message = "broken") {
  return () => {
    throw new Error(message);
  };
}
