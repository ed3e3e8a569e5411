import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import {
  AgentRegistry,
  agent,
  createRuntime,
  loadWorkflowsFile,
  McpServerRegistry,
} from "@replicate-agent/engine";
import { mcpServer, registerMcpServer } from "@replicate-agent/mcp";
import { textModel } from "@replicate-agent/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { tempDir } from "../support/temp.js";
import { WRITER } from "../support/world.js";
import { project } from "./support.js";

const FILESYSTEM = join(
  import.meta.dirname,
  "../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
);
const OTHER = { command: process.execPath, args: [join(import.meta.dirname, "other-server.mjs")] };

/** Gives a function that runs a handler whose agent has the server `other`. */
function using(settings, providers = []) {
  const [agents, mcpServers] = [new AgentRegistry(), new McpServerRegistry()];
  registerMcpServer({ name: "other", ...settings, registry: mcpServers });
  onTestFinished(() => mcpServers.close());
  const runtime = createRuntime({ agents, mcpServers, providers });
  return (definition, input = {}) => {
    agent({ name: "user", mcpServers: ["other"], registry: agents, ...definition });
    return runtime.runAgent("user", input);
  };
}

const calling = (name, input = {}) => ({ handler: (_, context) => context.callTool(name, input) });

it("lets a model read a file through the official filesystem server", async () => {
  const reader = textModel("acme/reader", {
    reply: ({ prompt }, { index }) =>
      index === 0
        ? JSON.stringify({ tool: "files_read_text_file", arguments: { path: "note.txt" } })
        : `It says ${/teal/.exec(prompt)}`,
  });
  const yaml = `mcp_servers:
  files: { command: node, args: [${JSON.stringify(FILESYSTEM)}, notes] }
agents: [{ id: reader, model: acme/reader, mcp_servers: [files] }]`;
  const { cli } = await project(
    { "replicate-agent.yaml": yaml, "notes/note.txt": "teal" },
    { models: [reader] },
  );
  const { code, events } = await cli(
    "agents",
    "run",
    "reader",
    "--input",
    '{"prompt": "Which colour?"}',
    "--json",
  );
  expect([code, events().at(-1).output.value]).toEqual([0, "It says teal"]);
  expect(events().map(({ agent }) => agent)).toContain("files.read_text_file");
});

it("gives a child only PATH and its own variables, and ends it with the command", async () => {
  const settings = { name: "other", ...OTHER, env: { GIVEN: "key ${REPLICATE_BASE_URL}" } };
  const { standIn, cli } = await project({
    "replicate-agent.config.ts": `import { agent } from "@replicate-agent/engine";
      import { registerMcpServer } from "@replicate-agent/mcp";
      process.env.HOME = "/home/someone";
      registerMcpServer(${JSON.stringify(settings)});
      agent({ name: "user", mcpServers: ["other"], handler: (_, context) => context.callTool("other.about") });`,
  });
  const { pid, env } = (await cli("agents", "run", "user", "--json")).events().at(-1).output.value;
  // macOS adds a variable of its own to every process.
  const { __CF_USER_TEXT_ENCODING: _, ...seen } = env;
  expect(seen).toEqual({ PATH: process.env.PATH, GIVEN: `key ${standIn.url}` });
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

it("offers awkward names under distinct ones that a model can call", async () => {
  const turns = [];
  const provider = {
    name: "caller",
    describe: async (model) => ({ model, callsTools: true }),
    run({ chat }) {
      turns.push(chat);
      const wanted =
        chat.turns.length > 0 ? [] : chat.tools.filter(({ name }) => !/about|die|draw/.test(name));
      return { text: "done", calls: wanted.map(({ name }) => ({ id: name, name, arguments: "{}" })) };
    },
  };
  const result = await using(OTHER, [provider])({ provider: "caller", model: "any" }, { prompt: "Go" });
  expect(result.output.value).toBe("done");
  const names = turns[0].tools.map(({ name }) => name);
  expect(new Set(names).size).toBe(9);
  for (const name of names) expect(name).toMatch(/^other_[\w-]{1,58}$/);
  expect(
    turns[1].turns[0].calls.map((call) => call.result.replace(/^Error: .*fail$/, "error")).sort(),
  ).toEqual(["a.b", "a_b", "error", "long".repeat(20), "long".repeat(21), "with space/slash"]);
});

it("starts a server again after it has died", async () => {
  const run = using(OTHER);
  const first = await run(calling("other.about"));
  expect((await run(calling("other.die"))).status).toBe("failed");
  const second = await run(calling("other.about"));
  expect([second.status, second.output.value.pid === first.output.value.pid]).toEqual(["succeeded", false]);
});

it("calls a server over HTTP with its headers", async () => {
  const { listen } = await project({ "flows.yaml": `agents: [{ id: writer, model: ${WRITER} }]` });
  const { url } = await listen({ env: { REPLICATE_AGENT_MCP_TOKEN: "sesame" } });
  vi.stubEnv("OTHER_TOKEN", "sesame");
  onTestFinished(() => void vi.unstubAllEnvs());
  const call = calling("other.writer", { prompt: "tea" });
  const { output } = await using({ url, headers: { authorization: "Bearer ${OTHER_TOKEN}" } })(call);
  expect(output.value).toMatchObject({ status: "succeeded", output: expect.stringContaining("tea") });
  await expect(using({ url })(call)).rejects.toThrow('Cannot use MCP server "other"');
});

it.each([
  [
    { command: process.execPath, args: ["-e", "console.error('No licence')"] },
    /Cannot use MCP server "other".*No licence/s,
  ],
  [{ command: "replicate-agent-no-such-program" }, /Cannot use MCP server "other".*ENOENT/],
  [{ ...OTHER, env: { KEY: "${NOT_SET_ANYWHERE}" } }, /needs the environment variable NOT_SET_ANYWHERE/],
])("refuses a run whose server cannot start", async (settings, message) => {
  await expect(using(settings)(calling("other.about"))).rejects.toThrow(message);
});

it.each([
  ["files: {}", { mcpServer }, /flows.yaml:2.*either a command or a url/],
  ["my_files: { command: node }", { mcpServer }, /flows.yaml:2.*underscores/],
  ["files: { url: 'http://127.0.0.1/mcp', args: [a] }", { mcpServer }, /unknown option "args"/],
  ["files: { command: node }", {}, /the option { mcpServer }/],
])("refuses %s in YAML", async (entry, options, message) => {
  const mcpServers = new McpServerRegistry();
  const path = join(tempDir({ "flows.yaml": `mcp_servers:\n  ${entry}` }), "flows.yaml");
  await expect(loadWorkflowsFile(path, { mcpServers, ...options })).rejects.toThrow(message);
  expect(mcpServers.names()).toEqual([]);
});

it("keeps the picture that a tool gives, as a file", async () => {
  const [text, picture] = (await using(OTHER)(calling("other.draw"))).output.value;
  expect([text, picture.mediaType, extname(picture.path), readFileSync(picture.path, "utf8")]).toEqual([
    "a dot",
    "image/png",
    ".png",
    "dot",
  ]);
});
