import { begin, delta, finish, stream } from "../providers/chat-server.js";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
export const MP3 = Buffer.concat([Buffer.from([0xff, 0xfb, 0x90, 0x00]), Buffer.alloc(413, 7)]);

export const events = (list) => (response) => begin(...list)(response).then(() => response.end());
export const sound = (response) => response.writeHead(200, { "content-type": "audio/mpeg" }).end(MP3);

/**
 * Each service's events for one turn, which is `{ text, thought, call, end }`. Every turn uses 1,000 input tokens, 400 of
 * them cached, and 50 output tokens, 30 of them for reasoning. A thought is signed with "SIGNED".
 */
export function responsesEvents({ text = [], thought, call, end = "stop", response = {} }) {
  const item = (output_index, added, deltas, done = {}) => [
    { type: "response.output_item.added", output_index, item: added },
    ...deltas.map((event) => ({ item_id: added.id, output_index, ...event })),
    { type: "response.output_item.done", output_index, item: { ...added, ...done } },
  ];
  const summary = [
    { type: "response.reasoning_summary_part.added", summary_index: 0 },
    { type: "response.reasoning_summary_text.delta", summary_index: 0, delta: thought },
    { type: "response.reasoning_summary_part.done", summary_index: 0 },
  ];
  const words = text.map((piece) => ({ type: "response.output_text.delta", delta: piece }));
  const tool = { type: "function_call", id: "fc_1", call_id: "call_1", name: call?.name, arguments: "" };
  const reason = { length: "max_output_tokens", filter: "content_filter" }[end];
  const usage = {
    input_tokens: 1000,
    input_tokens_details: { cached_tokens: 400 },
    output_tokens: 50,
    output_tokens_details: { reasoning_tokens: 30 },
  };
  return [
    { type: "response.created", response: { id: "resp_1", created_at: 1, model: "m" } },
    ...(thought ? item(0, { type: "reasoning", id: "rs_1" }, summary, { encrypted_content: "SIGNED" }) : []),
    ...(text.length > 0 ? item(1, { type: "message", id: "msg_1" }, words) : []),
    ...(call ? item(2, tool, [], { arguments: JSON.stringify(call.input), status: "completed" }) : []),
    ...(end === "none"
      ? []
      : [
          {
            type: reason ? "response.incomplete" : "response.completed",
            response: { usage, incomplete_details: reason && { reason }, ...response },
          },
        ]),
  ];
}

export function anthropicEvents({ text = [], thought, call, end = "stop", usage = {} }) {
  const block = (index, content_block, deltas) => [
    { type: "content_block_start", index, content_block },
    ...deltas.map((piece) => ({ type: "content_block_delta", index, delta: piece })),
    { type: "content_block_stop", index },
  ];
  const thinking = [
    { type: "thinking_delta", thinking: thought },
    { type: "signature_delta", signature: "SIGNED" },
  ];
  const words = text.map((piece) => ({ type: "text_delta", text: piece }));
  const json = [{ type: "input_json_delta", partial_json: JSON.stringify(call?.input) }];
  const stop_reason = { stop: call ? "tool_use" : "end_turn", length: "max_tokens", filter: "refusal" }[end];
  const counts = { input_tokens: 600, cache_read_input_tokens: 400, ...usage };
  return [
    { type: "message_start", message: { id: "msg_1", model: "m", role: "assistant", usage: counts } },
    ...(thought ? block(0, { type: "thinking", thinking: "" }, thinking) : []),
    ...(text.length > 0 ? block(1, { type: "text", text: "" }, words) : []),
    ...(call ? block(2, { type: "tool_use", id: "call_1", name: call.name, input: {} }, json) : []),
    ...(end === "none"
      ? []
      : [
          { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 50 } },
          { type: "message_stop" },
        ]),
  ];
}

export function googleEvents({ text = [], thought, call, picture, end = "stop", usage = {} }) {
  const parts = [
    ...(thought ? [{ text: thought, thought: true }] : []),
    ...text.map((piece) => ({ text: piece })),
    ...(picture ? [{ inlineData: { mimeType: "image/png", data: PNG.toString("base64") } }] : []),
    ...(call ? [{ functionCall: { name: call.name, args: call.input }, thoughtSignature: "SIGNED" }] : []),
  ];
  const finishReason = { stop: "STOP", length: "MAX_TOKENS", filter: "SAFETY" }[end];
  const usageMetadata = {
    promptTokenCount: 1000,
    cachedContentTokenCount: 400,
    candidatesTokenCount: 20,
    thoughtsTokenCount: 30,
    ...usage,
  };
  return [
    ...parts.map((part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] })),
    ...(end === "none" ? [] : [{ candidates: [{ finishReason }], usageMetadata }]),
  ];
}

function chatReply({ text = [], call, end = "stop" }) {
  const tool = {
    index: 0,
    id: "call_1",
    type: "function",
    function: { name: call?.name, arguments: JSON.stringify(call?.input) },
  };
  const reason = { stop: call ? "tool_calls" : "stop", length: "length", filter: "content_filter" }[end];
  const usage = {
    prompt_tokens: 1000,
    prompt_tokens_details: { cached_tokens: 400 },
    completion_tokens: 50,
    completion_tokens_details: { reasoning_tokens: 30 },
  };
  return stream(
    ...text.map((content) => delta({ content })),
    ...(call ? [delta({ tool_calls: [tool] })] : []),
    ...(end === "none" ? [] : [finish(reason), { choices: [], usage }]),
  );
}

/** The language APIs: how to make a model from a service's packages, and how to answer it. */
export const APIS = {
  responses: { model: ({ openai }) => openai("gpt-4o"), reply: (turn) => events(responsesEvents(turn)) },
  chat: { model: ({ openai }) => openai.chat("gpt-4o"), reply: chatReply },
  anthropic: {
    model: ({ anthropic }) => anthropic("claude-sonnet-4-5"),
    reply: (turn) => events(anthropicEvents(turn)),
  },
  google: { model: ({ google }) => google("gemini-2.5-pro"), reply: (turn) => events(googleEvents(turn)) },
};
