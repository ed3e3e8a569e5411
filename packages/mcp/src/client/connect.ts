import { Client } from "@modelcontextprotocol/client";
import {
  type JsonSchema,
  MAX_SECONDS,
  type McpServerSettings,
  messageOf,
  type RemoteTool,
  ReplicateAgentError,
} from "@replicate-agent/engine";
import manifest from "../../package.json" with { type: "json" };
import { openChannel } from "./channel.js";
import { ResultReader } from "./results.js";

export interface Connection {
  readonly tools: readonly Omit<RemoteTool, "call">[];
  call(tool: string, input: Record<string, unknown>, signal: AbortSignal): Promise<unknown>;
  close(): Promise<void>;
}

/** The engine times tool calls, through their signal. */
const NO_TIMEOUT_MS = MAX_SECONDS * 1000;

/** @param onLost Called when the connection is of no more use. */
export async function connect(settings: McpServerSettings, onLost: () => void): Promise<Connection> {
  const { transport, stderrTail } = openChannel(settings);
  const client = new Client({ name: "replicate-agent", version: manifest.version });
  const results = new ResultReader();
  client.onclose = onLost;
  try {
    await client.connect(transport);
    const { tools } = await client.listTools();
    return {
      tools: tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema: inputSchema as JsonSchema,
      })),
      async call(name, input, signal) {
        const result = await client
          .callTool({ name, arguments: input }, { signal, timeout: NO_TIMEOUT_MS })
          .catch(async (error) => {
            // An HTTP server that has restarted no longer knows the connection, and only a new one helps.
            if (error?.status === 404) await client.close();
            throw error;
          });
        return results.valueOf(result);
      },
      close: () => client.close().finally(() => results.close()),
    };
  } catch (cause) {
    await client.close();
    const message = `Cannot use MCP server "${settings.name}": ${messageOf(cause)}\n${stderrTail()}`;
    throw new ReplicateAgentError(message.trim(), { code: "server_unavailable", retryable: true, cause });
  }
}
