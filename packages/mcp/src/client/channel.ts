import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { DEFAULT_INHERITED_ENV_VARS, StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { DefinitionError, type McpServerSettings } from "@replicate-agent/engine";
import { proxyFetch } from "./proxy-fetch.js";

export interface Channel {
  readonly transport: Transport;
  /** The end of what a child process wrote to stderr, which usually says why it would not start. */
  stderrTail(): string;
}

const STDERR_TAIL_LENGTH = 1000;

/**
 * The SDK passes these variables to a child process unless they are unset. They are left alone on Windows, where a
 * program cannot start without them.
 */
const WITHHELD_VARIABLES =
  process.platform === "win32" ? [] : DEFAULT_INHERITED_ENV_VARS.filter((name) => name !== "PATH");

export function openChannel({
  name,
  command,
  args = [],
  env,
  cwd,
  url,
  headers,
}: McpServerSettings): Channel {
  if (!command) {
    const requestInit = { headers: expandVariables(name, headers) };
    return {
      transport: new StreamableHTTPClientTransport(new URL(url as string), {
        requestInit,
        fetch: proxyFetch,
      }),
      stderrTail: () => "",
    };
  }
  const unset = Object.fromEntries(WITHHELD_VARIABLES.map((variable) => [variable, undefined])) as object;
  const transport = new StdioClientTransport({
    command,
    args: [...args],
    cwd,
    env: { ...unset, ...expandVariables(name, env) },
    stderr: "pipe",
  });
  let stderr = "";
  transport.stderr?.on("data", (chunk) => {
    stderr = (stderr + chunk).slice(-STDERR_TAIL_LENGTH);
  });
  // A program that exits without closing its servers must not leave them behind.
  const kill = (): void => {
    try {
      if (transport.pid !== null) process.kill(transport.pid);
    } catch {
      // The process has just ended by itself.
    }
  };
  process.once("exit", kill);
  transport.onclose = () => process.off("exit", kill);
  return { transport, stderrTail: () => stderr };
}

function expandVariables(
  server: string,
  values: Readonly<Record<string, string>> = {},
): Record<string, string> {
  const lookUp = (_: string, variable: string): string => {
    const value = process.env[variable];
    if (value !== undefined) return value;
    throw new DefinitionError(
      `MCP server "${server}" needs the environment variable ${variable}, which is not set.`,
      {
        code: "invalid_server",
      },
    );
  };
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, value.replaceAll(/\$\{(\w+)\}/g, lookUp)]),
  );
}
