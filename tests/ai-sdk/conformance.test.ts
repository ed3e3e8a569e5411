import { aiSdk } from "@replicate-agent/providers";
import { providerConformance } from "@replicate-agent/testing";
import { afterAll, describe, it } from "vitest";
import { begin, status } from "../providers/chat-server.js";
import { LINES, startService } from "./service.js";
import { APIS, anthropicEvents } from "./wire.js";

const REPLIES = {
  Hi: APIS.anthropic.reply({ text: ["Hel", "lo"] }),
  Fail: status(500, "Out of memory"),
  Wait: begin(...anthropicEvents({ text: ["Hm"], end: "none" })),
};
const reply = (response, { messages }) => REPLIES[messages[0].content[0].text](response);

describe.each(LINES)("%s", async (line) => {
  const { anthropic, close } = await startService(line, [reply], { baseURL: "http://127.0.0.1/v1" });
  afterAll(close);
  const cases = providerConformance({
    provider: () => aiSdk({ language: { tiny: anthropic("claude-sonnet-4-5") } }),
    model: "tiny",
    input: { prompt: "Hi" },
    unknownModel: "huge",
    failing: { input: { prompt: "Fail" } },
    slow: { input: { prompt: "Wait" } },
  });
  for (const { name, run } of cases) it(name, run);
});
