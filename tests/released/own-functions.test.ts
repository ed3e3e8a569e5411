import { join } from "node:path";
import {
  AgentRegistry,
  agent,
  createRuntime,
  McpServerRegistry,
  memoryStore,
  ToolRegistry,
  tool,
  WorkflowBuilder,
} from "@replicate-agent/engine";
import { registerMcpServer } from "@replicate-agent/mcp";
import { expect, it, onTestFinished } from "vitest";
import { tempDir } from "../support/temp.js";

/** The keys that the release journalled for a tool after `extract_prompt`, and for another server's tool. */
const KEYS = {
  command: ["mSCP7Y7xPR4qKARDdWPjI3GVgdoITTjSchlNgiqGmWk", "mkrcQeQmeIG1QVmh_U15_aQ_5So8BcTFfL93QQt-qfY"],
  library: ["kkFTyXrcImBCV50fagVKGCOgtkQp3XUKC_wV9hZOvN0", "T6tFgBLa_LVo1GSg4rmFBNnLxRBDX-oR5BOzjG6ZNJ0"],
};

it.each(Object.entries(KEYS))(
  "does not run again the tools that the released %s ran",
  async (_, [send, about]) => {
    const [agents, tools, mcpServers] = [new AgentRegistry(), new ToolRegistry(), new McpServerRegistry()];
    const server = join(import.meta.dirname, "../mcp/other-server.mjs");
    registerMcpServer({ name: "other", command: process.execPath, args: [server], registry: mcpServers });
    onTestFinished(() => mcpServers.close());
    // No transpiler can change the source of this function.
    tool({ name: "send", registry: tools }, new Function("return 'sent now'"));
    agent({
      name: "user",
      mcpServers: ["other"],
      registry: agents,
      handler: (_, context) => context.callTool("other.about", {}),
    });
    const workflow = new WorkflowBuilder("demo")
      .then({ tool: "send", transform: "extract_prompt" })
      .then("user")
      .build();

    const store = memoryStore();
    const hold = await store.create({ id: "old", workflow: "demo", offline: false });
    hold.append({ type: "run.created", input: "tea", cwd: process.cwd(), at: 0 });
    for (const [step, key] of [
      ["send", send],
      ["user/other.about#jqLh7P6I", about],
    ])
      hold.append({ type: "step.succeeded", step, key, value: "done before", ms: 0, at: 0 });
    await hold.release("paused");

    const { steps } = await createRuntime({ agents, tools, mcpServers, store }).resume("old", { workflow });
    expect(steps.map(({ value }) => value)).toEqual(["done before", "done before"]);
  },
);

/** The keys that the release journalled for an agent with a skill, whose loader is one of the engine's own functions. */
it.each([
  ["command", "xyxHD3S6DTx0SPxmEw837ZNJqlnKBx-s4C05Vw5sup4"],
  ["library", "VtHHMR1lZDNg3A9zxM5Fc3hEP-hNkEjdmZ8WigUyrJ0"],
])("does not run again an agent with a skill that the released %s ran", async (_, key) => {
  const dir = tempDir({ "tone/SKILL.md": "---\nname: tone\ndescription: How we write.\n---\nBe brief.\n" });
  const agents = new AgentRegistry();
  agent({ name: "user", skills: ["tone"], handler: new Function("return 'now'"), registry: agents });

  const store = memoryStore();
  const hold = await store.create({ id: "old", workflow: "user", offline: false });
  hold.append({
    type: "run.created",
    input: {},
    cwd: process.cwd(),
    call: { kind: "agent", agent: "user" },
    at: 0,
  });
  hold.append({ type: "step.succeeded", step: "user", key, value: "done before", ms: 0, at: 0 });
  await hold.release("paused");

  const { output } = await createRuntime({ agents, store, skillsDirs: [dir] }).resume("old");
  expect(output.value).toBe("done before");
});
