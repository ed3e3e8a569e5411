import { describe, expect, it, vi } from "vitest";
import * as z from "zod";
import {
  AgentBuilder,
  AgentRegistry,
  agent,
  createFileValue,
  DuplicateAgentError,
  defaultAgentRegistry,
  defineAgent,
  defineProvider,
  isFile,
  ReplicateAgentError,
} from "../src/index.js";

describe("defining an agent", () => {
  it("gives the same metadata from agent() and from the builder", () => {
    const inputSchema = { type: "object", properties: { prompt: { type: "string" } } };
    const registry = new AgentRegistry();
    const declared = agent({
      name: "critic",
      model: "acme/judge",
      description: "Scores a draft",
      tags: ["text", "review"],
      supportsStreaming: false,
      estimatedCost: 0.004,
      avgLatencyMs: 6000,
      inputSchema,
      registry,
    });
    const built = new AgentBuilder("critic")
      .model("acme/judge")
      .description("Scores a draft")
      .tag("text")
      .tag("review", "text")
      .streaming(false)
      .estimatedCost(0.004)
      .avgLatency(6000)
      .inputSchema(inputSchema)
      .build();
    expect(built).toStrictEqual(declared);
    expect(built).toMatchObject({ safeName: "critic", provider: "replicate", avgLatencyMs: 6000 });
    expect([registry.has("critic"), defaultAgentRegistry.has("critic")]).toEqual([true, false]);
  });

  it("takes its name from its function, and its model and description from its name", () => {
    function drafter({ prompt }) {
      return { prompt };
    }
    expect(defineAgent({}, drafter)).toMatchObject({
      safeName: "drafter",
      model: "drafter",
      description: "drafter",
    });
    expect(defineAgent({ name: "shop.count", handler: () => 1 })).toMatchObject({ module: "shop" });
    expect(defineAgent({ name: "count", handler: () => 1 })).not.toHaveProperty("model");
    expect(() => defineAgent({ handler: () => 1 })).toThrow("needs a name");
  });

  it("turns a zod schema into JSON Schema", () => {
    const { inputSchema } = defineAgent({
      name: "a",
      inputSchema: z.object({ n: z.int().default(2), text: z.string() }),
    });
    expect(inputSchema).toMatchObject({
      properties: { n: { type: "integer", default: 2 } },
      required: ["text"],
    });
    expect(() => defineAgent({ name: "a", inputSchema: z.object({ at: z.date() }) })).toThrow(
      "cannot be written as JSON Schema",
    );
  });

  it.each(["flux_pro", "demo-agent", "demo.sub.agent-2"])("accepts the name %s", (name) => {
    expect(defineAgent({ name }).safeName).toBe(name);
  });

  it.each(["demo.my_agent", "demo..a", ".a", "a b", "a/b", "é", "a\n", "x".repeat(65)])(
    "refuses the name %j",
    (name) => {
      expect(() => defineAgent({ name })).toThrow(expect.objectContaining({ code: "invalid_name" }));
    },
  );

  it.each([
    [{ estimated_cost: 1 }, 'unknown option "estimated_cost". Did you mean "estimatedCost"?'],
    [{ estimatedCost: -1 }, "estimatedCost must be a number, 0 or more"],
    [{ timeout: 1e9 }, "timeout must be more than 0 and at most"],
    [{ price: { perImage: 1 } }, 'unknown option "perImage"'],
    [{ tags: "text" }, "tags must be a list of strings"],
    [{ mcpServers: ["*"] }, "wildcard"],
  ])("refuses %o", (options, message) => {
    expect(() => defineAgent({ name: "a", ...options })).toThrow(message);
  });
});

describe("AgentRegistry", () => {
  it("refuses a repeat in register() only", () => {
    const registry = new AgentRegistry();
    new AgentBuilder("a").model("acme/one").register(registry);
    const second = new AgentBuilder("a").model("acme/two").register(registry);
    expect(registry.list()).toEqual([second]);
    expect(() => registry.register(second)).toThrow(DuplicateAgentError);
  });

  it("refuses two names that collide on the wire, naming both", () => {
    const registry = new AgentRegistry();
    agent({ name: "demo.echo", registry });
    expect(() => agent({ name: "demo_echo", registry })).toThrow(/"demo\.echo" and "demo_echo"/);
    expect(registry.get("demo_echo")).toBeUndefined();
  });
});

it("shares registries, errors and files with another copy of the package", async () => {
  vi.resetModules();
  const copy = await import("../src/index.js");
  expect(copy.AgentRegistry).not.toBe(AgentRegistry);
  copy.agent({ name: "from-the-copy" });
  expect(defaultAgentRegistry.has("from-the-copy")).toBe(true);
  expect(ReplicateAgentError.isInstance(new copy.InputError("x", { code: "x" }))).toBe(true);
  expect(copy.isFile(createFileValue({ path: "/a", mediaType: "a/b", sha256: "0" }, { bytes: 1 }))).toBe(
    true,
  );
});

it("never takes data for a file", () => {
  const file = createFileValue({ path: "/a", mediaType: "a/b", sha256: "0" }, { bytes: 1 });
  expect(JSON.stringify(file)).toBe('{"path":"/a","mediaType":"a/b","sha256":"0"}');
  expect([JSON.parse(JSON.stringify(file)), { ...file, path: "/b" }].map(isFile)).toEqual([false, false]);
});

it("says what a provider lacks", () => {
  expect(() => defineProvider({ name: "half", start() {}, wait() {} })).toThrow(
    "lacks describe, cancel, recover",
  );
  expect(() => defineProvider({ name: "none" })).toThrow("lacks run");
});
