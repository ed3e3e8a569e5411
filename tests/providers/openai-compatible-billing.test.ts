import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { openaiCompatible } from "@replicate-agent/providers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { gate } from "../support/world.js";
import { begin, cut, delta, finish, say, startChatServer, status, stream } from "./chat-server.js";
import { clearProxyVariables, resolveNames, serve } from "./network.js";
import { runDirectly } from "./support.js";

clearProxyVariables();

async function run(reply, request = {}) {
  const { baseUrl, close } = await startChatServer({ replies: [reply] });
  onTestFinished(close);
  return runDirectly(openaiCompatible({ baseUrl }), request);
}

describe("progress", () => {
  it("is reported when the request is accepted, and for reasoning and tool calls", async () => {
    const accepted = gate();
    const reportProgress = vi.fn(accepted.open);
    const chunks = [
      delta({ reasoning_content: "Hm" }),
      delta({ tool_calls: [{ index: 0, id: "a" }] }),
      finish(),
    ];
    const reply = async (response) => {
      await begin()(response);
      await accepted.opened;
      response.end(chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join(""));
    };
    await run(reply, { reportProgress });
    expect(reportProgress).toHaveBeenCalledTimes(1 + chunks.length);
  });

  it("is not reported for a refusal", async () => {
    const reportProgress = vi.fn();
    await expect(run(status(503, "Busy"), { reportProgress })).rejects.toMatchObject({ charged: false });
    expect(reportProgress).not.toHaveBeenCalled();
  });
});

it("neither the client nor its connection has a deadline of its own", async () => {
  const requests = [];
  const record = ({ request }) => requests.push(request);
  subscribe("undici:request:create", record);
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => {
    unsubscribe("undici:request:create", record);
    timers.mockRestore();
  });
  const DAY = 86_400_000;
  const reply = (response) => {
    // Fires every timer that was set for between a few minutes and a day.
    for (const [fire, ms] of timers.mock.calls) if (ms > 120_000 && ms < DAY) fire();
    return say("Late")(response);
  };
  expect(await run(reply)).toBe("Late");
  expect(requests.map(({ headersTimeout, bodyTimeout }) => [headersTimeout, bodyTimeout])).toEqual([[0, 0]]);
});

describe("a failure", () => {
  it.each([
    ["a reset before any reply", (response) => response.socket.resetAndDestroy()],
    ["a close before any reply", (response) => response.socket.end()],
    ["a cut stream", cut(delta({ reasoning: "Hm" }))],
    ["a stream with no finish", stream(delta({ content: "Hel" }))],
    ["a stream that is not JSON", stream("{")],
  ])("is charged after %s", async (_, reply) => {
    await expect(run(reply)).rejects.toMatchObject({ charged: true, retryable: true });
  });

  it.each([
    ["a refused connection", "http://127.0.0.1", "ECONNREFUSED"],
    ["a refusal at each of two addresses", "http://two.test", "ECONNREFUSED 127.0.0.2"],
    ["an unknown name", "http://unknown.test", "ENOTFOUND"],
    ["an error that speaks of a timeout", "http://timeout.test", "ENOTFOUND"],
    ["a failed handshake", "https://127.0.0.1", "SSL"],
  ])("is not charged after %s", async (_, origin, reason) => {
    const { port, close } = await serve();
    if (origin.startsWith("http:")) await close();
    resolveNames({ "two.test": ["127.0.0.1", "127.0.0.2"] });
    await expect(runDirectly(openaiCompatible({ baseUrl: `${origin}:${port}/v1` }))).rejects.toMatchObject({
      code: "no_answer",
      charged: false,
      message: expect.stringContaining(reason),
    });
  });
});

const reasoning = (reasoning_tokens) => ({ completion_tokens_details: { reasoning_tokens } });

it.each([
  [
    "inside the completion, as OpenAI does",
    { completion_tokens: 50, total_tokens: 60, ...reasoning(45) },
    50,
  ],
  ["beside it, as xAI does", { completion_tokens: 50, total_tokens: 105, ...reasoning(45) }, 95],
  ["only in the total, as Gemini does", { completion_tokens: 5, total_tokens: 60 }, 50],
  ["beside it, with no total", { completion_tokens: 5, ...reasoning(45) }, 50],
  [
    "nowhere, with a total of zero",
    { completion_tokens: 5, total_tokens: 0, completion_tokens_details: null },
    5,
  ],
  ["nowhere, with no other count", { completion_tokens: null }, undefined],
])("reasoning is counted once when the server reports it %s", async (_, counts, outputTokens) => {
  const reportUsage = vi.fn();
  await run(stream(finish(), { choices: [], usage: { prompt_tokens: 10, ...counts } }), { reportUsage });
  expect(reportUsage.mock.calls).toEqual([[{ inputTokens: 10, outputTokens }]]);
});
