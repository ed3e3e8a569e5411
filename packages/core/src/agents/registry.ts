import { DefinitionError, DuplicateAgentError } from "../errors.js";
import { NameRegistry } from "../name-registry.js";
import { shared } from "../shared.js";
import { didYouMean } from "../suggest.js";
import type { AgentMetadata } from "./metadata.js";

export class AgentRegistry extends NameRegistry<AgentMetadata> {
  /** @throws DuplicateAgentError if the name is taken. */
  register(agent: AgentMetadata): AgentMetadata {
    if (this.has(agent.safeName)) throw new DuplicateAgentError(agent.safeName);
    return this.registerOrUpdate(agent);
  }

  registerOrUpdate(agent: AgentMetadata): AgentMetadata {
    return this.put(agent.safeName, agent);
  }

  /** Like `get`, but an unknown name is an error with a suggestion. */
  require(name: string): AgentMetadata {
    const agent = this.get(name);
    if (agent) return agent;
    const hint = didYouMean(name, this.names()) || " Define it, or name a model as owner/name.";
    throw new DefinitionError(`Unknown agent "${name}".${hint}`, { code: "unknown_agent" });
  }
}

export const defaultAgentRegistry: AgentRegistry = shared("agents", () => new AgentRegistry());
