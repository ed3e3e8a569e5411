import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import {
  type AgentRegistry,
  assertName,
  assertOptions,
  DefinitionError,
  defaultAgentRegistry,
  messageOf,
  NameRegistry,
  type Origin,
  type ProviderFactory,
  registerProvider,
  rules,
} from "@replicate-agent/core";
import { readText } from "../../values/read-text.js";
import {
  defaultMcpServerRegistry,
  type McpServer,
  type McpServerRegistry,
  type McpServerSettings,
} from "../mcp-servers.js";
import { preparePrices } from "../prices.js";
import { defaultWorkflowRegistry, type WorkflowRegistry } from "../registry.js";
import { at, describeLocation } from "../source-location.js";
import type { Definitions } from "./definitions.js";
import { makeProvider } from "./make-provider.js";

export interface LoadOptions {
  readonly agents?: AgentRegistry;
  readonly workflows?: WorkflowRegistry;
  /** Makes the file's providers, by their `type`: `{ "openai-compatible": openaiCompatible }`. */
  readonly providers?: Readonly<Record<string, ProviderFactory>>;
  readonly mcpServers?: McpServerRegistry;
  /** Makes the file's `mcp_servers`: `mcpServer` from `@replicate-agent/mcp`. */
  readonly mcpServer?: (settings: McpServerSettings) => McpServer | Promise<McpServer>;
}

/**
 * Reads a YAML or JSON file of either shape, and registers its providers, prices, MCP servers, agents and workflows. If anything
 * in it is wrong, nothing is registered. Loading the same file again replaces what it defined.
 */
export async function loadWorkflowsFile(path: string | URL, options: LoadOptions = {}): Promise<Definitions> {
  assertOptions("loadWorkflowsFile", options, {
    agents: rules.any,
    workflows: rules.any,
    providers: rules.object,
    mcpServers: rules.any,
    mcpServer: rules.function,
  });
  const {
    agents = defaultAgentRegistry,
    workflows = defaultWorkflowRegistry,
    mcpServers = defaultMcpServerRegistry,
  } = options;

  const name = typeof path === "string" ? path : fileURLToPath(path);
  // The parsers are loaded only by programs that read files.
  const [text, { readDefinitions }] = await Promise.all([readText(name), import("./definitions.js")]);
  const definitions = readDefinitions(name, text);

  assertNamesFree(
    "agent",
    agents,
    definitions.agents.map(({ safeName, origin }) => ({ name: safeName, origin })),
  );
  assertNamesFree("workflow", workflows, definitions.workflows);
  assertNamesFree("MCP server", mcpServers, definitions.mcpServers);
  const registerPrices = preparePrices(definitions.prices);

  const servers = await Promise.all(definitions.mcpServers.map((settings) => makeServer(settings, options)));
  const providers = await Promise.all(
    definitions.providers.map((settings) => makeProvider(settings, options.providers ?? {})),
  );

  registerPrices();
  for (const provider of providers) registerProvider(provider);
  for (const server of servers) mcpServers.register(server);
  for (const agent of definitions.agents) agents.registerOrUpdate(agent);
  for (const workflow of definitions.workflows) workflows.register(workflow);
  return definitions;
}

async function makeServer(
  { origin, ...settings }: Definitions["mcpServers"][number],
  { mcpServer }: LoadOptions,
): Promise<McpServer> {
  const { name, command } = settings;
  try {
    assertName("MCP server", name);
    if (!mcpServer)
      throw new Error("pass loadWorkflowsFile() the option { mcpServer }, from @replicate-agent/mcp.");
    const server = await mcpServer(command ? { ...settings, cwd: dirname(resolve(origin.file)) } : settings);
    return { name, origin, tools: () => server.tools(), close: () => server.close() };
  } catch (cause) {
    const location = describeLocation({ label: `MCP server "${name}"`, origin });
    throw new DefinitionError(`${location}: ${messageOf(cause)}`, { code: "invalid_server", cause });
  }
}

type Defined = { readonly origin?: Origin | undefined };

/** A scratch registry in which names are tried first, so that every clash is found before the real registry changes. */
class ScratchRegistry extends NameRegistry<Defined> {
  add(name: string, entry: Defined): void {
    this.put(name, entry);
  }
}

function assertNamesFree(
  kind: string,
  registry: NameRegistry<Defined>,
  added: readonly (Defined & { name: string })[],
): void {
  const scratch = new ScratchRegistry();
  const file = resolve(added[0]?.origin?.file ?? "");
  for (const name of registry.names()) {
    const entry = registry.get(name) as Defined;
    if (!entry.origin || resolve(entry.origin.file) !== file) scratch.add(name, entry);
  }

  for (const { name, origin } of added) {
    const location = { label: `${kind} "${name}"`, origin };
    const other = scratch.get(name)?.origin;
    if (other) {
      throw new DefinitionError(
        `${describeLocation(location)} is already defined at ${other.file}:${other.line}.`,
        {
          code: `duplicate_${kind.toLowerCase().replace(" ", "_")}`,
        },
      );
    }
    at(location, "", () => scratch.add(name, { origin }));
  }
}
