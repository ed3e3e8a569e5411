import { type AgentMetadata, isSecretInput, type ModelInfo } from "@replicate-agent/engine";

export type AgentSummary = Omit<AgentMetadata, "handler" | "buildPayload" | "inputParser" | "origin"> & {
  readonly name: string;
};

export function hasOwnDescription({ description, safeName }: AgentMetadata): boolean {
  return description !== safeName;
}

/** An agent as data that is safe to print, described in its model's words if it has none of its own. */
export function summarize(agent: AgentMetadata, model?: ModelInfo): AgentSummary {
  const { handler: _handler, buildPayload: _payload, inputParser: _parser, origin: _origin, ...data } = agent;
  const defaults = Object.entries(agent.defaults ?? {}).map(([name, value]) => [
    name,
    isSecretInput(name, agent.inputSchema, model?.inputSchema) ? "[secret]" : value,
  ]);
  return {
    name: agent.safeName,
    ...data,
    description: hasOwnDescription(agent) ? agent.description : model?.description || agent.description,
    defaults: agent.defaults && Object.fromEntries(defaults),
  };
}
