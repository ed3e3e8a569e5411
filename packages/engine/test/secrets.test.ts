import { expect, it, onTestFinished, vi } from "vitest";
import { AgentRegistry, agent, createRuntime, showRun, WorkflowBuilder } from "../src/index.js";

/** Runs a function that gives nothing back, and gives the run's input as it was stored. */
async function storedInput(input) {
  const agents = new AgentRegistry();
  agent({ name: "quiet", handler: () => null, registry: agents });
  const runtime = createRuntime({ agents });
  return (await showRun(runtime.store, (await runtime.runAgent("quiet", input)).id)).input;
}

const KEY = "a1B2c3D4e5F6g7H8i9J0";

it.each([
  ["api_key", "fox"],
  ["APIKey", "fox"],
  ["x-api-key", "fox"],
  ["githubToken", "fox"],
  ["AWS_SECRET_ACCESS_KEY", "fox"],
  ["DB Password", "fox"],
  ["client_secret", "fox"],
  ["token", KEY],
  ["token", "ghp_abcdefghijk1"],
  ["api_key_2", "fox"],
  ["password2", "fox"],
  ["shop_key", "sk_live_12345678"],
  ["shop_token", KEY],
  ["Authorization", `Bearer ${KEY}`],
])("takes %s: %s for a credential, at any depth", async (name, value) => {
  expect(JSON.stringify(await storedInput({ rows: [{ [name]: value }] }))).toMatch(/:"\[secret:[\w-]+\]"/);
});

it.each([
  ["token", "ETH"],
  ["token", "Wrapped-Bitcoin-2024-edition"],
  ["token", "0x6982508145454Ce325dDbE47a25d4ec3d2311933"],
  ["secret", "The butler did it in 1923."],
  ["token", "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t"],
  ["token", "3f2b8c1e-9d4a-4e6b-8f0a-1c2d3e4f5a6b"],
  ["token", "sk_skateboarding"],
  ["instance_token", "sks"],
  ["next_page_token", KEY],
  ["max_tokens", "100"],
  ["key", KEY],
  ["use_password", true],
])("takes %s: %s for ordinary data", async (name, value) => {
  expect(await storedInput({ [name]: value })).toEqual({ [name]: value });
});

it("leaves a run's input alone where it happens to hold a short variable's value", async () => {
  vi.stubEnv("REGION", "eu");
  onTestFinished(() => void vi.unstubAllEnvs());
  const agents = new AgentRegistry();
  agent({ name: "asker", provider: "local", model: "m", registry: agents });
  const runtime = createRuntime({ agents, providers: [{ name: "local", run: () => "an amateur" }] });
  const workflow = new WorkflowBuilder("demo")
    .then("asker", { with: { prompt: "in ${{ secrets.REGION }}" } })
    .build();
  const { id } = await runtime.run(workflow, { who: "amateur", where: "eu" });
  const { input, steps, output } = await showRun(runtime.store, id);
  expect([input, output]).toEqual([{ who: "amateur", where: "eu" }, "an amateur"]);
  expect(steps[0].calls[0].input.prompt).toMatch(/^in \[secret:/);
});
