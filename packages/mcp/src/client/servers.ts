import {
  assertName,
  assertOptions,
  DefinitionError,
  defaultMcpServerRegistry,
  isPlainObject,
  type McpServer,
  type McpServerRegistry,
  type McpServerSettings,
  type OptionRule,
  rules,
} from "@replicate-agent/engine";
import type { Connection } from "./connect.js";

const textByName: OptionRule = [
  "an object of strings",
  (value) => isPlainObject(value) && Object.values(value).every((item) => typeof item === "string"),
];
const webAddress: OptionRule = [
  "an http or https URL",
  (value) => typeof value === "string" && /^https?:\/\//i.test(value) && URL.canParse(value),
];

const STDIO = { name: rules.text, command: rules.text, args: rules.texts, env: textByName, cwd: rules.text };
const HTTP = { name: rules.text, url: webAddress, headers: textByName };

/** Another MCP server, unregistered. Nothing is started or loaded until an agent needs its tools. */
export function mcpServer(settings: McpServerSettings): McpServer {
  const { name, command, url } = settings;
  assertName("MCP server", name);
  if (Boolean(command) === Boolean(url))
    throw new DefinitionError(`MCP server "${name}" needs either a command or a url.`, {
      code: "invalid_server",
    });
  assertOptions(`MCP server "${name}"`, settings, command ? STDIO : HTTP);

  let current: Promise<Connection> | undefined;
  const connection = (): Promise<Connection> => {
    if (current) return current;
    const forget = (): void => {
      if (current === opening) current = undefined;
    };
    const opening = import("./connect.js").then(({ connect }) => connect(settings, forget));
    opening.catch(forget);
    current = opening;
    return opening;
  };
  return {
    name,
    // A call asks for the connection anew, so that a server which has died is started again.
    tools: async () =>
      (await connection()).tools.map((tool) => ({
        ...tool,
        call: async (input, signal) => (await connection()).call(tool.name, input, signal),
      })),
    async close() {
      const closing = current;
      current = undefined;
      await (await closing?.catch(() => undefined))?.close();
    },
  };
}

/** Lets agents name this server in `mcpServers`. */
export function registerMcpServer({
  registry = defaultMcpServerRegistry,
  ...settings
}: McpServerSettings & { readonly registry?: McpServerRegistry }): McpServer {
  return registry.register(mcpServer(settings));
}

/** Ends the registered servers' connections and child processes, which otherwise keep the program alive. */
export function closeMcpServers(): Promise<void> {
  return defaultMcpServerRegistry.close();
}
