import { inspect } from "node:util";
import { aiSdk } from "@replicate-agent/providers";
import { describe, expect, it, vi } from "vitest";
import { cut, status } from "../providers/chat-server.js";
import { runDirectly } from "../providers/support.js";
import { KEY, LINES, service } from "./service.js";
import { runtimeOn } from "./support.js";
import { APIS, anthropicEvents, events, responsesEvents } from "./wire.js";

const PROMPT = "A confidential plan";
const problem = (code, error, headers) => status(code, { error }, headers);

/** Gives the error of one call, having seen that it holds neither the request nor the key. */
async function failureOf(line, api, reply, request = {}) {
  const packages = await service(line, [reply]);
  if (!reply) await packages.close();
  const provider = aiSdk({ language: { tiny: APIS[api].model(packages) } });
  const error = await runDirectly(provider, { input: { prompt: PROMPT }, ...request }).then(
    expect.unreachable,
    (thrown) => thrown,
  );
  for (const secret of [PROMPT, KEY.slice(0, 12)])
    expect(inspect(error, { depth: null })).not.toContain(secret);
  return error;
}

describe.each(LINES)("%s", (line) => {
  it.each([
    ...Object.entries(APIS).map(([api, { model }]) => ["language", api, model]),
    ["image", "openai", ({ openai }) => openai.image("gpt-image-1")],
    ["image", "google", ({ google }) => google.image("gemini-2.5-flash-image")],
    ["speech", "openai", ({ openai }) => openai.speech("tts-1")],
    ["speech", "elevenlabs", ({ elevenlabs }) => elevenlabs.speech("eleven_v3")],
    ["transcription", "openai", ({ openai }) => openai.transcription("whisper-1")],
    ["transcription", "elevenlabs", ({ elevenlabs }) => elevenlabs.transcription("scribe_v1")],
  ])("sends exactly one request for a 500: %s, %s", async (kind, _, modelOf) => {
    const packages = await service(line, [problem(500, { message: "Oops" })]);
    const { ask, recording } = runtimeOn({ [kind]: { tiny: modelOf(packages) } });
    const input = { speech: { text: "Hi" }, transcription: { audio: recording } }[kind] ?? { prompt: "Hi" };
    const { error } = await ask("tiny", input);
    expect(error).toMatchObject({
      code: "unavailable",
      retryable: true,
      message: expect.stringContaining("500: Oops"),
    });
    expect(packages.requests).toHaveLength(1);
  });

  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
  const noQuota = {
    type: "insufficient_quota",
    code: "insufficient_quota",
    message: "No quota",
    param: null,
  };
  const begun = anthropicEvents({ text: ["Once"], end: "none" });

  it.each([
    [
      "a rate limit",
      "responses",
      problem(429, { message: "Slow" }, { "retry-after": "7" }),
      { code: "rate_limited", retryAfterMs: 7000 },
    ],
    [
      "Google's rate limit",
      "google",
      problem(429, { message: "Slow", details: [{ retryDelay: "12s" }] }),
      { code: "rate_limited", retryAfterMs: 12_000 },
    ],
    [
      "a request above the whole limit",
      "chat",
      problem(429, { message: "Request too large" }),
      { code: "rejected" },
    ],
    ["OpenAI's empty account", "responses", problem(429, noQuota), { code: "insufficient_credit" }],
    [
      "the same inside a stream",
      "responses",
      events([...responsesEvents({ end: "none" }), { type: "error", sequence_number: 1, error: noQuota }]),
      { code: "insufficient_credit" },
    ],
    [
      "Anthropic's empty account",
      "anthropic",
      problem(400, { message: "Your credit balance is too low." }),
      { code: "insufficient_credit" },
    ],
    [
      "an exhausted quota under 401",
      "chat",
      status(401, { detail: { status: "quota_exceeded", message: "None left" } }),
      { code: "insufficient_credit" },
    ],
    [
      "a wrong key",
      "responses",
      problem(401, { message: `Wrong key ${KEY.slice(0, 14)}***` }),
      { code: "unauthenticated" },
    ],
    [
      "Google's wrong key",
      "google",
      problem(400, { message: "No", details: [{ reason: "API_KEY_INVALID" }] }),
      { code: "unauthenticated" },
    ],
    [
      "the same with no reason",
      "google",
      problem(400, { message: "API key not valid. Please pass a valid API key." }),
      { code: "unauthenticated" },
    ],
    [
      "Google's empty account",
      "google",
      problem(429, { message: "Your prepayment credits are depleted." }),
      { code: "insufficient_credit" },
    ],
    [
      "moderation",
      "chat",
      problem(400, { message: "No", code: "moderation_blocked" }),
      { code: "declined", retryable: false },
    ],
    [
      "an unknown model",
      "anthropic",
      problem(404, { message: "No model" }),
      { code: "not_found", retryable: false },
    ],
    [
      "a body that repeats the request",
      "chat",
      (response, body) => status(422, { detail: [{ input: body }] })(response),
      { code: "rejected" },
    ],
    [
      "a key where the message is cut",
      "chat",
      problem(400, { message: "x".repeat(485) + KEY }),
      { code: "rejected" },
    ],
    [
      "a rate limit in a stream that has made nothing",
      "anthropic",
      events([
        ...anthropicEvents({ end: "none" }),
        { type: "error", error: { type: "rate_limit_error", message: "Slow" } },
      ]),
      { code: "rate_limited" },
    ],
    ["a gateway's page", "chat", status(502, "<html>"), { code: "unavailable", retryable: true }],
    ["a refused connection", "chat", undefined, { code: "no_answer", retryable: true }],
  ])("is not charged for %s", async (_, api, reply, expected) => {
    const reportProgress = vi.fn();
    const error = await failureOf(line, api, reply, { reportProgress, reportUsage: reportProgress });
    expect(error).toMatchObject({ ...expected, charged: false });
    expect(reportProgress).not.toHaveBeenCalled();
  });

  it.each([
    ["a reset", "chat", (response) => response.socket.resetAndDestroy(), "no_answer"],
    ["a cut stream", "anthropic", cut(...begun), "broken_reply"],
    ["an error at the start of a stream", "anthropic", events([overloaded]), "unavailable"],
    ["an error after some text", "anthropic", events([...begun, overloaded]), "broken_reply"],
    [
      "a rate limit after some text",
      "anthropic",
      events([...begun, { type: "error", error: { type: "rate_limit_error", message: "Slow" } }]),
      "broken_reply",
    ],
    [
      "an unreadable event before a good finish",
      "anthropic",
      events(anthropicEvents({ text: ["a", "b"] }).with(2, `{"${PROMPT}`)),
      "broken_reply",
    ],
  ])("may be charged for %s", async (_, api, reply, code) => {
    expect(await failureOf(line, api, reply)).toMatchObject({ code, retryable: true, charged: true });
  });

  it("names a provider option that the SDK refuses", async () => {
    const input = { prompt: PROMPT, provider_options: { openai: { store: PROMPT } } };
    const error = await failureOf(line, "responses", status(500, "Unused"), { input });
    expect(error).toMatchObject({
      code: "rejected",
      charged: false,
      message: expect.stringContaining("store"),
    });
  });

  it("may be charged for a picture that cannot be read", async () => {
    const { openai } = await service(line, [status(200, { data: PROMPT })]);
    const error = await runDirectly(aiSdk({ image: { tiny: openai.image("gpt-image-1") } })).catch(
      (thrown) => thrown,
    );
    expect(error).toMatchObject({
      code: "broken_reply",
      charged: true,
      message: expect.not.stringContaining(PROMPT),
    });
  });

  it("waits out a rate limit, and pauses for no credit", async () => {
    const replies = [
      problem(429, { message: "Slow" }, { "retry-after": "0" }),
      APIS.chat.reply({ text: ["Hi"] }),
      problem(429, noQuota),
    ];
    const { ask } = runtimeOn({ language: { tiny: APIS.chat.model(await service(line, replies)) } });
    expect(await ask("tiny", { prompt: "One" })).toMatchObject({ status: "succeeded" });
    expect(await ask("tiny", { prompt: "Two" })).toMatchObject({ status: "paused" });
  });
});
