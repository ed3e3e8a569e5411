import { fal, offline, openaiCompatible, replicate } from "@replicate-agent/providers";
import {
  falImageModel,
  providerConformance,
  startFalStandIn,
  startStandIn,
  textModel,
} from "@replicate-agent/testing";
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

describe.each(["submission", "start", "end"])(
  "fal, with a history that lists a request from its %s",
  async (from) => {
    let finished = new Set();
    const falStandIn = await startFalStandIn({
      history: { from, delayMs: 50 },
      models: [
        falImageModel("acme/painter/fast", { queueMs: 30 }),
        falImageModel("acme/broken", { run: () => Promise.reject(new Error("Out of memory")) }),
        falImageModel("acme/slow", {
          run: (_, { id }) => falStandIn.waitFor(() => finished.has(id)).then(() => ({ images: [] })),
        }),
      ],
    });
    afterAll(() => falStandIn.close());

    const cases = providerConformance({
      provider: () => fal({ baseUrl: falStandIn.url, key: falStandIn.key }),
      model: "acme/painter/fast",
      input: { prompt: "Hi" },
      unknownModel: "acme/nobody",
      failing: { model: "acme/broken" },
      slow: { model: "acme/slow" },
      finishSlow() {
        finished = new Set(falStandIn.jobs.map(({ id }) => id));
      },
      countJobs: () => falStandIn.jobs.length,
      listDelay: 1,
      listsRunningJobs: from !== "end",
    });
    for (const { name, run } of cases) it(name, run);
  },
);
