import type { ToolFunction } from "@replicate-agent/core";
import {
  assertName,
  DefinitionError,
  didYouMean,
  type JsonSchema,
  MAX_NAME_LENGTH,
  moduleOf,
  NameRegistry,
  type Origin,
  shared,
  type ToolMetadata,
  wireName,
} from "@replicate-agent/core";
import { hashOf } from "../values/hash.js";
import { pinSource } from "../values/pinned-sources.js";

/** A program to start, with `command`, or a Streamable HTTP endpoint, with `url`. */
export interface McpServerSettings {
  readonly name: string;
  readonly command?: string;
  readonly args?: readonly string[];
  /** The program's whole environment, besides `PATH`. `${NAME}` in a value is read from this process's environment. */
  readonly env?: Readonly<Record<string, string>>;
  /** Where the program starts. Default: the working folder. */
  readonly cwd?: string;
  readonly url?: string;
  /** `${NAME}` in a value is read from this process's environment. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** A tool as its own server names it. */
export interface RemoteTool {
  readonly name: string;
  readonly description?: string | undefined;
  readonly inputSchema: JsonSchema;
  call(input: Record<string, unknown>, signal: AbortSignal): Promise<unknown>;
}

/**
 * An external MCP server. It connects when its tools are first requested, and reconnects if that happens after
 * `close()`.
 */
export interface McpServer {
  readonly name: string;
  readonly origin?: Origin | undefined;
  tools(): Promise<readonly RemoteTool[]>;
  close(): Promise<void>;
}

export class McpServerRegistry extends NameRegistry<McpServer> {
  /** Runs may still be using a server that has been replaced, so it is closed with the rest. */
  private readonly everRegistered = new Set<McpServer>();

  /** Replaces a server of the same name. */
  register(server: McpServer): McpServer {
    assertName("MCP server", server.name);
    this.everRegistered.add(this.put(server.name, server));
    return server;
  }

  /** Like `get`, but an unknown name is an error with a suggestion. */
  require(name: string): McpServer {
    const server = this.get(name);
    if (server) return server;
    const hint = didYouMean(name, this.names()) || " Name it under mcp_servers, or with registerMcpServer().";
    throw new DefinitionError(`no MCP server named "${name}" is registered.${hint}`, {
      code: "unknown_server",
    });
  }

  /** Ends every connection and child process. */
  async close(): Promise<void> {
    await Promise.allSettled(Array.from(this.everRegistered, (server) => server.close()));
  }
}

export const defaultMcpServerRegistry: McpServerRegistry = shared(
  "mcp-servers",
  () => new McpServerRegistry(),
);

/**
 * Gives the servers' tools, named `server.tool`. Their wire names differ from each other and from those of `others`.
 */
export async function toolsOfServers(
  servers: readonly McpServer[],
  others: readonly ToolMetadata[],
): Promise<ToolMetadata[]> {
  const taken = new Set(others.map(({ name }) => wireName(name)));
  const lists = await Promise.all(
    servers.map(async (server) =>
      (await server.tools()).map((tool) => ({ tool, wanted: `${server.name}.${tool.name}` })),
    ),
  );
  // Sorted, so that neither names nor recorded turns depend on the order in which a server lists its tools.
  return lists
    .flat()
    .sort((a, b) => (a.wanted < b.wanted ? -1 : 1))
    .map(({ tool, wanted }) => {
      const name = usableName(wanted, taken);
      taken.add(wireName(name));
      return {
        name,
        module: moduleOf(name),
        description: tool.description ?? wanted,
        inputSchema: tool.inputSchema,
        declaresInput: true,
        confirmationRequired: false,
        access: {},
        handler: pinSource<ToolFunction>("remoteTool", (input, { signal }) => tool.call(input, signal)),
      };
    });
}

function usableName(wanted: string, taken: ReadonlySet<string>): string {
  const plain = wanted.replaceAll(/[^\w.-]/g, "-");
  if (plain === wanted && plain.length <= MAX_NAME_LENGTH && !taken.has(wireName(plain))) return plain;
  const suffix = `-${hashOf(wanted).slice(0, 8)}`;
  return plain.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
}
