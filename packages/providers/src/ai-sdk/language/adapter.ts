import type { RunRequest } from "@replicate-agent/core";
import { CHAT_INPUTS } from "../../openai-compatible/chat-inputs.js";
import { textQuote } from "../../token-prices/quote.js";
import type { Adapter } from "../adapter.js";
import { bytesOf } from "../files.js";
import { inputSchema } from "../schemas.js";
import type { LanguageCall, LanguageModel } from "../spec.js";
import { languageCall } from "./call.js";
import type { GeneratedFile, Reply } from "./reply.js";
import { readStream } from "./stream.js";

const INPUT_SCHEMA = inputSchema("prompt", CHAT_INPUTS);

export function languageAdapter(model: LanguageModel<LanguageCall>): Adapter {
  return {
    model,
    countsTokens: true,
    describe: async (tariff) => ({
      inputSchema: INPUT_SCHEMA,
      // Only its id shows that a model makes pictures. With no schema, the check goes by the agent's `output_type`.
      outputSchema: /image/i.test(model.modelId) ? undefined : { type: "string" },
      callsTools: true,
      quote: tariff && textQuote(tariff),
    }),
    async run(request, tariff) {
      const { stream } = await model.doStream(await languageCall(model, request));
      return outputOf(await readStream(stream, request, tariff), request);
    },
  };
}

/** Text with files is a list, which the engine binds to the next step's text input and file input. */
async function outputOf(reply: Reply, request: RunRequest): Promise<unknown> {
  const { model, chat, outputSchema, outputType, notice } = request;
  const { text, files } = reply;
  if (chat || outputSchema) {
    if (files.length > 0)
      notice?.(`${model} also made a file, which a step with tools or an output schema cannot keep.`);
    return chat ? reply.toChatReply(chat.turns.length) : text;
  }
  const saved = await Promise.all(files.map((file) => save(file, request)));
  if (outputType === "image" || outputType === "audio" || outputType === "video") return saved;
  if (saved.length === 0) return text;
  return text.trim() === "" ? saved : [text, ...saved];
}

async function save(
  { data, mediaType }: GeneratedFile,
  { model, saveFile, notice }: RunRequest,
): Promise<unknown> {
  if (typeof data === "string" || data instanceof Uint8Array) return saveFile(bytesOf(data), { mediaType });
  if (data.type === "data") return saveFile(bytesOf(data.data), { mediaType });
  notice?.(`${model} gave a link in place of a file. The link is kept as text, and may expire.`);
  return String(data.url);
}
