import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startChatServer } from "../providers/chat-server.js";
import { cli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";

it("runs an agent from YAML on a provider that the config module registers, with the key from .env", async () => {
  const { baseUrl, requests, close } = await startChatServer();
  onTestFinished(close);
  const cwd = tempDir({
    ".env": "OPENAI_API_KEY=sk-from-the-env-file\n",
    "replicate-agent.yaml": "agents:\n  - { id: writer, provider: sdk, model: gpt }\n",
    "replicate-agent.config.ts": `
      import { createOpenAI } from "@ai-sdk/openai";
      import { registerProvider } from "@replicate-agent/engine";
      import { aiSdk } from "@replicate-agent/providers";

      const openai = createOpenAI({ baseURL: "${baseUrl}" });
      registerProvider(aiSdk({ name: "sdk", language: { gpt: openai.chat("gpt-4o") } }));`,
  });
  symlinkSync(join(import.meta.dirname, "../node_modules"), join(cwd, "node_modules"), "junction");
  const result = await cli(["agents", "run", "writer", "--input", '{"prompt":"Hi"}'], { cwd });
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining("Hello") });
  expect(requests).toMatchObject([{ headers: { authorization: "Bearer sk-from-the-env-file" } }]);
});
