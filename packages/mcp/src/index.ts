export { closeMcpServers, mcpServer, registerMcpServer } from "./client/servers.js";
export type { HttpOptions, ServeOptions, Serving, StdioOptions } from "./server/options.js";
export { serveMcp } from "./server/serve.js";
