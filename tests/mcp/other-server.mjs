// An MCP server on stdio with awkward tool names.
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const NAMES = [
  "about",
  "die",
  "fail",
  "draw",
  "a_b",
  "a.b",
  "with space/slash",
  "long".repeat(20),
  "long".repeat(21),
];

const server = new Server({ name: "other", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler("tools/list", () => ({
  tools: NAMES.map((name) => ({ name, inputSchema: { type: "object" } })),
}));
server.setRequestHandler("tools/call", ({ params: { name } }) => {
  if (name === "die") process.exit(1);
  if (name === "draw")
    return {
      content: [
        { type: "text", text: "a dot" },
        { type: "image", mimeType: "image/png", data: btoa("dot") },
      ],
    };
  if (name === "about")
    return { content: [], structuredContent: { pid: process.pid, env: { ...process.env } } };
  return { content: [{ type: "text", text: name }], isError: name === "fail" };
});
await server.connect(new StdioServerTransport());
// It does not end when its input does.
setInterval(() => {}, 1000);
