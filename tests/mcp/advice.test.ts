import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { ProviderError } from "@replicate-agent/engine";
import { serveMcp } from "@replicate-agent/mcp";
import { expect, it, onTestFinished } from "vitest";
import { modelWith, WRITER, world } from "../support/world.js";
import { ONE_CLIENT, project, textIn } from "./support.js";

const TEA = { prompt: "tea" };

/** The arguments of each command with this verb that a reply prints. */
const commandsIn = (reply, verb) =>
  textIn(reply)
    .split("\n")
    .filter((line) => line.startsWith(`replicate-agent runs ${verb} `))
    .map((line) => line.split(" ").slice(1));

it("prints answers that reach only the question that was shown", async () => {
  const { connect, cli } = await project({
    "flows.yaml": `workflows: [{ name: twice, steps: [{ approval: First? }, { approval: Second? }, { agent: ${WRITER}, with: { prompt: tea } }] }]`,
  });
  const { call } = await connect(ONE_CLIENT);
  const first = await call("twice");
  const { id } = first.structuredContent;
  const [approveFirst] = commandsIn(first, "approve");
  expect((await cli(...approveFirst)).code).toBe(3);
  expect(await cli(...approveFirst)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already answered"),
  });

  const second = await call("runs_resume", { id });
  const [rejectSecond] = commandsIn(second, "reject");
  expect((await cli(...rejectSecond)).code).toBe(1);
  const [overrule] = commandsIn(await call("runs_wait", { id }), "approve");
  expect(overrule.slice(-2)).toEqual(["--question", rejectSecond.at(-1)]);
  expect((await cli(...overrule)).code).toBe(0);
});

it("prints an answer for each of several questions", async () => {
  const { connect } = await project({
    "flows.yaml": `workflows: [{ name: each, steps: [{ foreach: "[1, 2]", steps: [{ approval: Go? }] }] }]`,
  });
  const { call } = await connect(ONE_CLIENT);
  const questions = commandsIn(await call("each"), "approve").map((args) => args.at(-1));
  expect(new Set(questions).size).toBe(2);
});

it("says at once that a failed run needs its secrets again, and resumes it with those that it has", async () => {
  const inputs = { prompt: { type: "string" }, api_key: { type: "string" } };
  const flaky = modelWith("acme/flaky", inputs, (_, { index }) =>
    index === 0 ? Promise.reject(new Error("Out of memory")) : "done",
  );
  const { connect } = await project(
    { "flows.yaml": "agents: [{ id: flaky, model: acme/flaky }]" },
    { models: [flaky] },
  );
  const { call } = await connect(ONE_CLIENT);
  const failed = await call("flaky", { ...TEA, api_key: "hunter2-hunter2" });
  expect(textIn(failed)).toContain("secret inputs are not stored, so they must be given again");
  expect(textIn(await call("runs_resume", { id: failed.structuredContent.id }))).toBe("done");
});

it.each([
  ["doubtful_job", ["--adopt JOB", "--buy-again"]],
  ["damaged_file", ["--buy-again"]],
])("leaves a pause for %s to a person's command", async (code, flags) => {
  const { open, agents, agent } = await world();
  // Any error pauses a run whose job is still open.
  const provider = {
    name: "replicate",
    describe: async (model) => ({ model }),
    start: async () => ({ id: "job-1" }),
    wait: () => Promise.reject(new ProviderError("Look at job-1.", { code })),
    cancel: async () => ({ status: "canceled" }),
    recover: async () => undefined,
  };
  agent({ name: "writer", model: WRITER });
  const serving = await serveMcp({
    runtime: open({ providers: [provider] }),
    agents,
    transport: "http",
    port: 0,
  });
  onTestFinished(() => serving.stop());
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(serving.url)));
  onTestFinished(() => client.close());

  const reply = await client.callTool({ name: "writer", arguments: TEA });
  const { id, status, next } = reply.structuredContent;
  expect([status, next]).toEqual(["paused", undefined]);
  expect(commandsIn(reply, "resume").map((args) => args.join(" "))).toEqual(
    flags.map((flag) => `runs resume ${id} ${flag}`),
  );
  expect(textIn(reply)).toContain("Look at job-1.");
  expect(textIn(reply)).not.toContain("runs_resume");
});
