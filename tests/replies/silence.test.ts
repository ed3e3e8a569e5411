// In a file of its own, so that the HTTP client's clock starts under the fake timers.
import { openaiCompatible } from "@replicate-agent/providers";
import { expect, it, onTestFinished, vi } from "vitest";
import { say, startChatServer } from "../providers/chat-server.js";
import { writerOn } from "../providers/support.js";
import { gate } from "../support/world.js";

it("waits for a server that is silent for longer than 300 s, within the timeout", async () => {
  const [asked, ready] = [gate(), gate()];
  const reply = async (response) => {
    asked.open();
    await ready.opened;
    return say("Hello")(response);
  };
  const server = await startChatServer({ replies: [reply] });
  onTestFinished(async () => {
    vi.useRealTimers();
    await server.close();
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const { ask } = writerOn(openaiCompatible({ baseUrl: server.baseUrl, probe: false }));
  const running = ask("Hi", { timeout: 900 });
  await asked.opened;
  await vi.advanceTimersByTimeAsync(899_000);
  ready.open();
  expect((await running).output.value).toBe("Hello");
});
