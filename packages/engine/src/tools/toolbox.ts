import { dirname, join } from "node:path";
import {
  type AgentMetadata,
  DefinitionError,
  type ToolMetadata,
  type ToolRegistry,
} from "@replicate-agent/core";
import { at, describeSite } from "../definition/site.js";
import { hashOf } from "../values/hash.js";
import { readSkill, skillLoader } from "./skills.js";

/** The tools that an agent has declared, and may call. */
export interface Toolbox {
  readonly tools: readonly ToolMetadata[];
  /** Changes with any tool's or skill's definition. */
  readonly definition: string;
}

export interface ToolSources {
  readonly tools: ToolRegistry;
  /** Where skills are looked for, after `skills/` beside the agent's own file. */
  readonly skillsDirs: readonly string[];
}

export function usesTools({ tools, skills, mcpServers }: AgentMetadata): boolean {
  return Boolean(tools?.length || skills?.length || mcpServers?.length);
}

export async function toolboxFor(agent: AgentMetadata, sources: ToolSources): Promise<Toolbox> {
  const { origin, mcpServers: [server] = [] } = agent;
  const site = { label: `agent "${agent.safeName}"`, origin };
  if (server !== undefined) {
    throw new DefinitionError(
      `${describeSite(site, "mcp_servers")}: no MCP server named "${server}" is registered.`,
      {
        code: "unknown_server",
      },
    );
  }
  const declared = (agent.tools ?? []).map((name) => at(site, "tools", () => sources.tools.require(name)));
  const dirs = [...(origin ? [join(dirname(origin.file), "skills")] : []), ...sources.skillsDirs];
  const skills = await Promise.all(
    (agent.skills ?? []).map((name) => readSkill(name, dirs, describeSite(site, "skills"))),
  );
  const tools = skills.length > 0 ? [...declared, skillLoader(skills)] : declared;
  const parts = tools.map(({ name, description, inputSchema, handler }) => [
    name,
    description,
    inputSchema,
    handler,
  ]);
  return { tools, definition: hashOf([parts, skills.map(({ text }) => text)]) };
}
