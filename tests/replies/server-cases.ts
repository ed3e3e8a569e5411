import { describe, expect, it, onTestFinished } from "vitest";
import { type Open, RUN } from "../promise/support.js";
import { delta, finish, say, startChatServer, status, stream } from "../providers/chat-server.js";
import { gate } from "../support/world.js";

const CLOCK = `import { tool } from "@replicate-agent/engine";
tool({ name: "clock", description: "Tells the time." }, () => "noon");`;

export function serverCases(open: Open) {
  async function served(replies, { writer = {}, steps = [{ agent: "writer" }] as object[], code = "" } = {}) {
    const server = await startChatServer({ replies });
    onTestFinished(async () => void (await server.close()));
    const definitions = {
      providers: { local: { type: "openai-compatible", base_url: server.baseUrl } },
      agents: [{ id: "writer", provider: "local", model: "tiny", ...writer }],
      workflows: [{ name: "demo", steps }],
    };
    const files = {
      "replicate-agent.yaml": JSON.stringify(definitions),
      ...(code && { "replicate-agent.config.ts": code }),
    };
    return { bodies: server.bodies, ...(await open({ files })) };
  }

  describe("a reply from an OpenAI-compatible server", () => {
    it("is the text of its typed blocks, with every form of reasoning beside it", async () => {
      const { result, json } = await served([
        stream(
          delta({ reasoning_content: "One. ", reasoning: "One. " }),
          delta({ reasoning: "Two. " }),
          delta({ content: [{ type: "thinking", thinking: [{ type: "text", text: "Three." }] }] }),
          delta({
            content: [
              { type: "text", text: "A red" },
              { type: "reference", reference_ids: [1] },
            ],
          }),
          delta({ content: " fox." }),
          finish(),
        ),
      ]);
      const { id, output } = await result(RUN);
      expect(output.value).toBe("A red fox.");
      expect((await json(["runs", "show", id])).steps).toMatchObject([{ reasoning: "One. Two. Three." }]);
    });

    it("goes back with what its tool turn carried, also after a resume", async () => {
      const extra_content = { google: { thought_signature: "c2lnbmVk" } };
      const call = { id: "a", type: "function", function: { name: "clock", arguments: "{}" }, extra_content };
      const detail = { type: "reasoning.text", index: 0 };
      const turn = stream(
        delta({ reasoning_content: "Ask ", reasoning_details: [{ ...detail, text: "Ask " }] }),
        delta({ reasoning_content: "it.", reasoning_details: [{ ...detail, text: "it.", signature: "s" }] }),
        delta({ tool_calls: [call] }, "tool_calls"),
      );
      const replies = [turn, status(503, "Busy"), say("<think>It said noon.</think>", "Noon.")];
      const { result, bodies } = await served(replies, { writer: { tools: ["clock"] }, code: CLOCK });
      const { id } = await result(RUN);
      expect([(await result(["runs", "resume", id])).output.value, bodies.length]).toEqual(["Noon.", 3]);
      expect(bodies[2].messages[1]).toEqual({
        role: "assistant",
        content: null,
        reasoning_content: "Ask it.",
        reasoning_details: [{ ...detail, text: "Ask it.", signature: "s" }],
        tool_calls: [call],
      });
    });

    it("is asked for with max_completion_tokens once the model has refused max_tokens", async () => {
      const message = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
      const reply = (response, body) =>
        ("max_tokens" in body ? status(400, { error: { message } }) : say("Hello"))(response);
      const limits = [{ max_tokens: 7 }, { max_tokens: 8 }, { max_completion_tokens: 9 }];
      const steps = limits.map((limit) => ({ agent: "writer", with: limit }));
      const { result, bodies } = await served([reply], { steps });
      expect((await result(RUN)).status).toBe("succeeded");
      expect(bodies.map((body) => body.max_completion_tokens)).toEqual([undefined, 7, 8, 9]);
    });

    it("fails at once, in the server's words, if the request is too large for the rate limit", async () => {
      const message = "Request too large for tiny on tokens per min (TPM): Limit 30000, Requested 34102.";
      const { result, bodies } = await served([status(429, { error: { message } })], {
        steps: [{ agent: "writer", retries: 2 }],
      });
      const { error } = await result(RUN);
      expect([error.code, error.message, bodies.length]).toEqual([
        "rejected",
        expect.stringContaining(message),
        1,
      ]);
    });

    it("overlaps with the others again after a 429", async () => {
      const all = gate();
      let waiting = 0;
      const together = async (response) => {
        if (++waiting === 16) all.open();
        await all.opened;
        return say("Hello")(response);
      };
      const message = "Rate limit reached: Limit 30000, Used 29000, Requested 2000.";
      const refusal = status(429, { error: { message } }, { "retry-after-ms": "100" });
      const members = Array.from({ length: 16 }, () => ({ agent: "writer" }));
      const { result } = await served([refusal, say("First"), together], {
        steps: [{ agent: "writer" }, { parallel: members }],
      });
      expect([(await result([...RUN, "--concurrency", "16"])).status, waiting]).toEqual(["succeeded", 16]);
    });
  });
}
