import { dirname, join } from "node:path";
import type { AgentMetadata, ToolMetadata, ToolRegistry } from "@replicate-agent/core";
import { type McpServerRegistry, toolsOfServers } from "../workflow/mcp-servers.js";
import { at, describeLocation } from "../workflow/source-location.js";
import { readSkill, skillLoader } from "./skills.js";

/** The tools that an agent has declared, and may call. */
export interface Toolbox {
  readonly tools: readonly ToolMetadata[];
  /** The instructions of the agent's skills, which are part of its definition. */
  readonly skillTexts: readonly string[];
}

export interface ToolSources {
  readonly tools: ToolRegistry;
  readonly mcpServers: McpServerRegistry;
  /** Where skills are looked for, after `skills/` beside the agent's own file. */
  readonly skillsDirs: readonly string[];
}

export function usesTools({ tools, skills, mcpServers }: AgentMetadata): boolean {
  return Boolean(tools?.length || skills?.length || mcpServers?.length);
}

export async function toolboxFor(agent: AgentMetadata, sources: ToolSources): Promise<Toolbox> {
  const { origin } = agent;
  const location = { label: `agent "${agent.safeName}"`, origin };
  const servers = [...new Set(agent.mcpServers)].map((name) =>
    at(location, "mcp_servers", () => sources.mcpServers.require(name)),
  );
  const declared = (agent.tools ?? []).map((name) =>
    at(location, "tools", () => sources.tools.require(name)),
  );
  const dirs = [...(origin ? [join(dirname(origin.file), "skills")] : []), ...sources.skillsDirs];
  const skills = await Promise.all(
    (agent.skills ?? []).map((name) => readSkill(name, dirs, describeLocation(location, "skills"))),
  );
  const own = skills.length > 0 ? [...declared, skillLoader(skills)] : declared;
  const tools = [...own, ...(await toolsOfServers(servers, own))];
  return { tools, skillTexts: skills.map(({ text }) => text) };
}
