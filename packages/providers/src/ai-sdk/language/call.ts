import { compact, type RunRequest } from "@replicate-agent/core";
import { baseCall } from "../adapter.js";
import type { FileInput } from "../files.js";
import type { LanguageCall, LanguageModel, Message } from "../spec.js";
import { picturePart } from "./pictures.js";
import { messagesOf } from "./turns.js";

/** An input that the engine has validated against the model's schema. */
interface Input {
  readonly prompt: string;
  readonly system_prompt?: string;
  readonly image?: readonly FileInput[];
  readonly max_tokens?: number;
  readonly max_completion_tokens?: number;
  readonly temperature?: number;
  readonly top_p?: number;
  readonly seed?: number;
  readonly stop?: string | readonly string[];
}

export async function languageCall(model: LanguageModel, request: RunRequest): Promise<LanguageCall> {
  const { chat, outputSchema } = request;
  const input = request.input as unknown as Input;
  const pictures = await Promise.all([input.image ?? []].flat().map((image) => picturePart(model, image)));
  const prompt: Message[] = [
    ...(input.system_prompt ? [{ role: "system", content: input.system_prompt } as const] : []),
    { role: "user", content: [{ type: "text", text: input.prompt }, ...pictures] },
    ...(chat?.turns.flatMap(messagesOf) ?? []),
  ];
  const call: LanguageCall = compact({
    ...baseCall(request),
    prompt,
    maxOutputTokens: input.max_completion_tokens ?? input.max_tokens,
    temperature: input.temperature,
    topP: input.top_p,
    seed: input.seed,
    stopSequences: input.stop === undefined ? undefined : [input.stop].flat(),
  });

  // A service that holds the whole reply to a schema leaves the model no way to call a tool.
  if (chat?.tools.length) {
    const tools = chat.tools.map(({ name, description, parameters }) => ({
      type: "function" as const,
      name,
      description,
      inputSchema: parameters,
    }));
    return { ...call, tools };
  }
  if (!outputSchema) return call;
  // OpenAI's package asks for strict mode, which refuses any schema with an optional property. The engine validates the
  // reply in any case. Other packages pass over options that are not under their own name.
  const openai = { strictJsonSchema: false, ...call.providerOptions.openai };
  return {
    ...call,
    responseFormat: { type: "json", name: "output", schema: outputSchema },
    providerOptions: { ...call.providerOptions, openai },
  };
}
