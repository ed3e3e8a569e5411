import assert from "node:assert/strict";
import type { CallRequest, Chat, ChatReply, RunProvider, RunRequest, Usage } from "@replicate-agent/engine";
import { AGENT, assertAborts, type CaseContext, type Cases, callOf } from "./case-context.js";

const CHAT: Chat = {
  tools: [{ name: "clock", description: "Tells the time.", parameters: { type: "object", properties: {} } }],
  turns: [{ text: "", calls: [{ id: "call00001", name: "clock", arguments: "{}", result: "It is noon." }] }],
};

export const RUN_CASES: Cases<RunProvider> = {
  async "streams nothing but the text that it returns"(context) {
    let streamed = "";
    const onChunk = (text: string): void => {
      streamed += text;
    };
    const value = await run(context, { onChunk });
    if (streamed !== "" && typeof value === "string") assert.equal(streamed, value);
  },

  async "reports usage only in known units, as amounts"(context) {
    const reports: Usage[] = [];
    await run(context, { reportUsage: (usage) => void reports.push(usage) });
    for (const [unit, amount] of reports.flatMap(Object.entries)) {
      assert.match(unit, /^(outputs|seconds|outputSeconds|inputTokens|outputTokens|units|usd)$/);
      assert.ok(amount === undefined || (Number.isFinite(amount) && amount >= 0), `${unit} is ${amount}.`);
    }
  },

  async "answers a chat with a ChatReply, if it says that it calls tools"(context) {
    const { subject } = context;
    if (!(await subject.provider().describe?.(subject.model))?.callsTools) return;
    const { text, calls } = Object(await run(context, { chat: CHAT })) as ChatReply;
    assert.ok(typeof text === "string" && Array.isArray(calls), "A ChatReply is { text, calls }.");
    for (const call of calls)
      assert.deepEqual([typeof call.id, typeof call.name, typeof call.arguments], Array(3).fill("string"));
    assert.equal(new Set(calls.map(({ id }) => id)).size, calls.length, "Each call needs its own id.");
  },
};

export const ABORT_CASES: Cases<RunProvider> = {
  async "rejects when its signal aborts"(context) {
    const { subject } = context;
    await assertAborts((signal) => run(context, { signal }, callOf(subject, subject.slow)));
  },
};

/**
 * Has the engine build a request, applies `changes`, and returns the result of the provider's own `run`. The result is
 * taken directly from the provider, because the engine would hide how the call ended.
 */
function run(
  { subject, runtime, signal }: CaseContext<RunProvider>,
  changes: Partial<RunRequest>,
  { model, input }: CallRequest = callOf(subject),
): Promise<unknown> {
  const provider = subject.provider();
  return new Promise((resolve, reject) => {
    const watched: RunProvider = {
      name: provider.name,
      describe: provider.describe?.bind(provider),
      run(request) {
        const value = (async () => provider.run({ ...request, ...changes }))();
        return value.then(resolve, reject).then(() => null);
      },
    };
    runtime(model, watched)
      .runAgent(AGENT, input, { signal })
      .then(({ error }) => reject(new Error(`The call was not made: ${error?.message}`)), reject);
  });
}
