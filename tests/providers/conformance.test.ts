import { offline, openaiCompatible, replicate } from "@replicate-agent/providers";
import { providerConformance, startStandIn, textModel } from "@replicate-agent/testing";
import { afterAll, describe, it } from "vitest";
import { begin, delta, listing, say, startChatServer, status } from "./chat-server.js";

let released = new Set();
const standIn = await startStandIn({
  models: [
    textModel("acme/writer"),
    textModel("acme/broken", { run: () => Promise.reject(new Error("Out of memory")) }),
    textModel("acme/slow", {
      run: (_, { id }) => standIn.waitFor(() => released.has(id)).then(() => ["Done"]),
    }),
  ],
});

const REPLIES = {
  Hi: say("Hel", "lo"),
  Fail: status(500, "Out of memory"),
  Wait: begin(delta({ content: "Hm" })),
};
const chatServer = await startChatServer({
  models: listing(["tiny"], "vllm"),
  replies: [(response, { messages }) => REPLIES[messages[0].content](response)],
});

afterAll(() => Promise.all([standIn.close(), chatServer.close()]));

describe.each(
  [
    {
      provider: () => replicate({ baseUrl: standIn.url, token: standIn.token }),
      model: "acme/writer",
      unknownModel: "acme/nobody",
      failing: { model: "acme/broken" },
      slow: { model: "acme/slow" },
      finishSlow() {
        released = new Set(standIn.predictions.map(({ id }) => id));
      },
      countJobs: () => standIn.predictions.length,
    },
    { provider: offline, model: "acme/writer" },
    {
      provider: () => openaiCompatible({ baseUrl: chatServer.baseUrl }),
      model: "tiny",
      unknownModel: "huge",
      failing: { input: { prompt: "Fail" } },
      slow: { input: { prompt: "Wait" } },
    },
  ].map((subject) => [subject.provider().name, subject]),
)("%s", (_, subject) => {
  for (const { name, run } of providerConformance({ input: { prompt: "Hi" }, ...subject })) it(name, run);
});
