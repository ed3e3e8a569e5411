import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createAnthropic as createAnthropicV3 } from "@ai-sdk/anthropic-v3";
import { createElevenLabs } from "@ai-sdk/elevenlabs";
import { createElevenLabs as createElevenLabsV3 } from "@ai-sdk/elevenlabs-v3";
import { createGoogleGenerativeAI as createGoogle } from "@ai-sdk/google";
import { createGoogleGenerativeAI as createGoogleV3 } from "@ai-sdk/google-v3";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAI as createOpenAIV3 } from "@ai-sdk/openai-v3";
import { onTestFinished, vi } from "vitest";

export const LINES = ["v3", "v4"];
export const KEY = "sk-test-0123456789abcdefghij";

const PACKAGES = {
  v3: {
    openai: createOpenAIV3,
    anthropic: createAnthropicV3,
    google: createGoogleV3,
    elevenlabs: createElevenLabsV3,
  },
  v4: {
    openai: createOpenAI,
    anthropic: createAnthropic,
    google: createGoogle,
    elevenlabs: createElevenLabs,
  },
};

const realFetch = globalThis.fetch;
vi.stubGlobal("fetch", (url) => Promise.reject(new Error(`A model went around the test's fetch, to ${url}`)));

/**
 * A loopback server that gives `replies` in order and then the last one again, with the real SDK packages of one line.
 * Their `fetch` keeps only the path of a URL, so every request goes to this server whatever host a package names.
 */
export async function startService(line, replies, settings = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    const body = request.headers["content-type"]?.includes("json") ? JSON.parse(bytes) : undefined;
    requests.push({ url: request.url, headers: request.headers, bytes, body });
    (replies[requests.length - 1] ?? replies.at(-1))(response, body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const fetch = (url, init) => {
    const { pathname, search } = new URL(url);
    return realFetch(origin + pathname + search, { ...init, redirect: "error" });
  };
  const packages = Object.entries(PACKAGES[line]).map(([name, create]) => [
    name,
    create({ apiKey: KEY, fetch, ...settings }),
  ]);
  return {
    ...Object.fromEntries(packages),
    requests,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

export async function service(line, replies = [], settings = {}) {
  const started = await startService(line, replies, settings);
  onTestFinished(started.close);
  return started;
}
