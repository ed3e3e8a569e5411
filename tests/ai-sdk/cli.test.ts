import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startChatServer } from "../providers/chat-server.js";
import { cli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";

/** A project with an agent named `writer`, whose model is whichever one `nameModel` last named `gpt`. */
async function project(agent = "writer") {
  const { baseUrl, requests, bodies, close } = await startChatServer();
  onTestFinished(close);
  const cwd = tempDir({
    ".env": "OPENAI_API_KEY=sk-from-the-env-file\n",
    "rows.csv": "prompt\nHi\n",
    "replicate-agent.yaml": `
agents: [{ id: writer, provider: sdk, model: gpt }]
workflows: [{ name: greet, steps: [{ agent: ${agent} }] }]`,
  });
  symlinkSync(join(import.meta.dirname, "../node_modules"), join(cwd, "node_modules"), "junction");
  const nameModel = (model) =>
    writeFileSync(
      join(cwd, "replicate-agent.config.ts"),
      `import { createOpenAI } from "@ai-sdk/openai";
      import { agent, registerProvider } from "@replicate-agent/engine";
      import { aiSdk } from "@replicate-agent/providers";

      const openai = createOpenAI({ baseURL: "${baseUrl}" });
      registerProvider(aiSdk({ name: "sdk", language: { gpt: openai.chat("${model}") } }));
      agent({ name: "calls-agent", handler: (input, context) => context.callAgent("writer", input) });
      agent({ name: "calls-model", handler: (input, context) => context.callAgent("sdk:gpt", input) });`,
    );
  nameModel("gpt-4o");
  return { cwd, requests, bodies, nameModel };
}

it("runs an agent from YAML on a provider that the config module registers, with the key from .env", async () => {
  const { cwd, requests } = await project();
  const result = await cli(["agents", "run", "writer", "--input", '{"prompt":"Hi"}'], { cwd });
  expect(result).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("Hello") });
  expect(requests).toMatchObject([{ headers: { authorization: "Bearer sk-from-the-env-file" } }]);
});

it.each(["writer", "calls-agent", "calls-model"])(
  "makes a row of %s again only when its model's name is given to another model",
  async (agent) => {
    const { cwd, bodies, nameModel } = await project(agent);
    for (const model of ["gpt-4o", "gpt-4o", "gpt-4.1"]) {
      nameModel(model);
      const args = ["workflows", "batch", "greet", "--input", "rows.csv", "--out", "out"];
      expect(await cli(args, { cwd })).toMatchObject({ code: 0 });
    }
    expect(bodies.map(({ model }) => model)).toEqual(["gpt-4o", "gpt-4.1"]);
  },
);
