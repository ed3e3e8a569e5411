import { readFileSync } from "node:fs";
import { agent, showRun, workflow } from "@replicate-agent/engine";
import { aiSdk, openaiCompatible } from "@replicate-agent/providers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startChatServer, status } from "../providers/chat-server.js";
import { runDirectly } from "../providers/support.js";
import { LINES, service } from "./service.js";
import { runtimeOn } from "./support.js";
import { APIS, PNG } from "./wire.js";

async function writer(line, api, turns, agentOptions = {}) {
  const packages = await service(line, turns.map(APIS[api].reply));
  const world = runtimeOn({ language: { tiny: APIS[api].model(packages) } }, agentOptions);
  return {
    ...world,
    requests: packages.requests,
    ask: (input) => world.ask("tiny", input),
    sent: (n = 0) => JSON.stringify(packages.requests[n].body),
  };
}

const CALL = { name: "weather", input: { city: "Oslo" } };
const SCORE = {
  type: "object",
  properties: { score: { type: "number" }, why: { type: "string" } },
  required: ["score"],
};

describe.each(LINES)("%s", (line) => {
  describe.each(Object.keys(APIS))("%s", (api) => {
    it("streams an answer, and sends the prompts and settings", async () => {
      const { ask, chunks, sent } = await writer(line, api, [{ text: ["Hel", "lo"] }]);
      const result = await ask({
        prompt: "Greet me",
        system_prompt: "Be brief",
        max_tokens: 77,
        temperature: 0.25,
      });
      expect(result).toMatchObject({ status: "succeeded", output: { value: "Hello" } });
      expect(chunks().join("")).toBe("Hello");
      for (const part of ["Greet me", "Be brief", 'okens":77', '"temperature":0.25'])
        expect(sent()).toContain(part);
    });

    it("counts cached tokens as input and reasoning as output, once each", async () => {
      const { provider } = await writer(line, api, [{ text: ["Hi"] }]);
      const reportUsage = vi.fn();
      await runDirectly(provider, { reportUsage });
      expect(reportUsage.mock.calls).toMatchObject([[{ inputTokens: 1000, outputTokens: 50 }]]);
    });

    it("runs a tool loop", async () => {
      const { ask, sent, requests } = await writer(line, api, [{ call: CALL }, { text: ["Take a coat"] }], {
        tools: ["weather"],
      });
      expect(await ask({ prompt: "What to wear?" })).toMatchObject({ output: { value: "Take a coat" } });
      expect(requests).toHaveLength(2);
      expect(sent(0)).toContain("Tells the weather.");
      expect(sent(1)).toMatch(/city\\?":\\?"Oslo.*Rain in Oslo/);
    });

    it("sends an output schema, and gives the value", async () => {
      const { ask, sent } = await writer(line, api, [{ text: ['{"score":', "0.5}"] }], {
        outputSchema: SCORE,
      });
      expect(await ask({ prompt: "Judge" })).toMatchObject({ output: { value: { score: 0.5 } } });
      // The prompt may hold the schema too, but there its quotes are escaped.
      expect(sent()).toContain('"score":{"type":"number"}');
      expect(sent()).not.toContain('"strict":true');
    });

    it("sends a picture", async () => {
      const { ask, sent, picture } = await writer(line, api, [{ text: ["A fox"] }]);
      expect(await ask({ prompt: "What is it?", image: picture })).toMatchObject({
        output: { value: "A fox" },
      });
      expect(sent()).toContain(PNG.toString("base64"));
      expect(sent()).toContain("image/png");
    });

    it("keeps a truncated answer, and says so", async () => {
      const { ask, notices } = await writer(line, api, [{ text: ["Once upon"], end: "length" }]);
      expect(await ask({ prompt: "Tell" })).toMatchObject({ output: { value: "Once upon" } });
      expect(notices()).toEqual([expect.stringContaining("token limit")]);
    });

    it("fails as declined when a filter stops the answer", async () => {
      const { ask } = await writer(line, api, [{ text: ["I cannot"], end: "filter" }]);
      expect((await ask({ prompt: "Tell" })).error).toMatchObject({ code: "declined", retryable: false });
    });

    it("never takes a stream that just stops for an answer", async () => {
      const { provider } = await writer(line, api, [{ text: ["Once upon"], end: "none" }]);
      await expect(runDirectly(provider)).rejects.toMatchObject({
        code: "broken_reply",
        retryable: true,
        charged: true,
      });
    });
  });

  describe.each(["responses", "anthropic", "google"])("the reasoning of %s", (api) => {
    it("is kept apart from the answer", async () => {
      const { ask, runtime, chunks } = await writer(line, api, [{ thought: "Let me see", text: ["Four"] }]);
      const { id, output } = await ask({ prompt: "2 + 2" });
      expect([output.value, chunks().join("")]).toEqual(["Four", "Four"]);
      expect(JSON.stringify(await showRun(runtime.store, id))).toContain('"reasoning":"Let me see"');
    });

    it("goes back with its signature after a tool call", async () => {
      const turns = [{ thought: "I need the weather", text: ["One moment"], call: CALL }, { text: ["Wet"] }];
      const { ask, sent, notices } = await writer(line, api, turns, { tools: ["weather"] });
      const result = await ask({ prompt: "Oslo?", provider_options: { openai: { store: false } } });
      expect(result).toMatchObject({ output: { value: "Wet" } });
      expect(sent(1)).toContain('"SIGNED"');
      expect(notices()).toEqual([]);
      expect(sent(1)).toMatch(/I need the weather.*One moment.*city.*Rain in Oslo/);
    });
  });

  it("shows the SDK's warnings", async () => {
    const { ask, notices } = await writer(line, "anthropic", [{ text: ["Hi"] }]);
    await ask({ prompt: "Hi", seed: 4 });
    expect(notices()).toEqual(["tiny: seed is not supported."]);
  });

  it("sends the other settings, and provider options", async () => {
    const { ask, requests } = await writer(line, "chat", [{ text: ["Hi"] }]);
    await ask({
      prompt: "Hi",
      top_p: 0.5,
      seed: 4,
      stop: "END",
      max_completion_tokens: 9,
      provider_options: { openai: { user: "ada" } },
    });
    expect(requests[0].body).toMatchObject({
      top_p: 0.5,
      seed: 4,
      stop: ["END"],
      max_tokens: 9,
      user: "ada",
    });
  });

  it("sends no response format along with tools", async () => {
    const { ask, requests } = await writer(line, "chat", [{ text: ['{"score":1}'] }], {
      tools: ["weather"],
      outputSchema: SCORE,
    });
    expect(await ask({ prompt: "Judge" })).toMatchObject({ output: { value: { score: 1 } } });
    expect(requests[0].body.response_format).toBeUndefined();
  });

  it("shows malformed arguments to the model as an empty object", async () => {
    const { provider, requests } = await writer(line, "anthropic", [{ text: ["Sorry"] }]);
    const calls = [{ id: "a", name: "weather", arguments: '{"city":', result: "Not JSON" }];
    await runDirectly(provider, { chat: { tools: [], turns: [{ text: "", calls }] } });
    expect(requests[0].body.messages[1].content).toEqual([
      { type: "tool_use", id: "a", name: "weather", input: {} },
    ]);
  });

  it("passes on a picture's URL only to a service that fetches it, and sends a data URI inline", async () => {
    const able = await writer(line, "anthropic", [{ text: ["A fox"] }]);
    await able.ask({
      prompt: "What?",
      image: ["http://127.0.0.1/fox.png", `data:image/png;base64,${PNG.toString("base64")}`],
    });
    expect(able.requests[0].body.messages[0].content.slice(1)).toMatchObject([
      { source: { type: "url", url: "http://127.0.0.1/fox.png" } },
      { source: { type: "base64", data: PNG.toString("base64") } },
    ]);
    const unable = await writer(line, "google", []);
    const { error } = await unable.ask({ prompt: "What?", image: "http://127.0.0.1/fox.png" });
    expect([error.message, unable.requests]).toEqual([expect.stringContaining("cannot fetch the URL"), []]);
  });

  it("refuses a file that is not a picture", async () => {
    const { ask, recording, requests } = await writer(line, "chat", []);
    expect((await ask({ prompt: "What?", image: recording })).error.message).toContain("audio/mpeg");
    expect(requests).toEqual([]);
  });

  it("keeps a generated picture with its text, or alone if the agent asks for a picture", async () => {
    const turn = { text: ["Here it is"], picture: true };
    const [text, file] = (await (await writer(line, "google", [turn])).ask({ prompt: "Draw" })).output.value;
    expect([text, file.mediaType, readFileSync(file.path)]).toEqual(["Here it is", "image/png", PNG]);

    const painter = await writer(line, "google", [turn, { text: ["A fox"] }], { outputType: "image" });
    expect((await painter.ask({ prompt: "Draw" })).output.value).toMatchObject([{ mediaType: "image/png" }]);
    expect((await painter.ask({ prompt: "Draw again" })).error).toMatchObject({ code: "empty_output" });
  });
});

it("falls back to an OpenAI-compatible server with the same input", async () => {
  const { baseUrl, bodies, close } = await startChatServer();
  onTestFinished(close);
  const { anthropic, requests } = await service("v4", [status(529, { error: { message: "Overloaded" } })]);
  const local = openaiCompatible({ name: "local", baseUrl });
  const { runtime, agents, picture } = runtimeOn(
    { language: { claude: anthropic("claude-sonnet-4-5") } },
    {},
    [local],
  );
  agent({ name: "spare", provider: "local", model: "tiny", registry: agents });
  const input = { prompt: "Hi", system_prompt: "Be brief", image: picture, max_tokens: 9, stop: ["END"] };
  const result = await runtime.run(workflow([{ agent: "claude", fallback: "spare", retries: 0 }]), input);
  expect(result).toMatchObject({ output: { value: "Hello" } });
  expect([requests.length, bodies]).toMatchObject([1, [{ max_tokens: 9, stop: ["END"] }]]);
});

it("gives another version to the same name when the model or its server changes", async () => {
  const versionOf = async (id, settings) => {
    const { openai } = await service("v4", [], settings);
    return (await aiSdk({ language: { tiny: openai(id) } }).describe("tiny")).version;
  };
  const versions = [
    await versionOf("a"),
    await versionOf("b"),
    await versionOf("a", { baseURL: "http://ada:pw@127.0.0.1/v1" }),
  ];
  expect(new Set(versions).size).toBe(3);
  expect(versions[2]).toBe("a of openai.responses at http://127.0.0.1/v1");
});
