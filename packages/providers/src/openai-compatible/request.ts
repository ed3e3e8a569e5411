import { readFile } from "node:fs/promises";
import {
  type ChatTurn,
  type FileValue,
  InputError,
  isFile,
  type JsonSchema,
  type RunRequest,
} from "@replicate-agent/core";
import type {
  ChatCompletionContentPartImage as ImagePart,
  ChatCompletionMessageParam as Message,
  ChatCompletionCreateParamsStreaming as RequestBody,
} from "openai/resources/chat/completions";
import { CHAT_INPUTS } from "./chat-inputs.js";
import { isJson } from "./tool-calls.js";

export const INPUT_SCHEMA: JsonSchema = {
  type: "object",
  required: ["prompt"],
  properties: {
    ...CHAT_INPUTS,
    extra_body: { type: "object", description: "More fields for the request. A null removes a field." },
  },
};

/** An input that the engine has validated against `INPUT_SCHEMA`. */
interface Input {
  readonly prompt: string;
  readonly system_prompt?: string;
  readonly image?: readonly (FileValue | string)[];
  readonly extra_body?: object;
}

export async function requestBody({ model, input, outputSchema, chat }: RunRequest): Promise<RequestBody> {
  const { prompt, system_prompt, image = [], extra_body, ...sampling } = input as unknown as Input;
  const images = await Promise.all([image].flat().map(imagePart));
  const messages: Message[] = [
    ...(system_prompt ? [{ role: "system", content: system_prompt } as const] : []),
    { role: "user", content: images.length > 0 ? [{ type: "text", text: prompt }, ...images] : prompt },
    ...(chat?.turns.flatMap(messagesOf) ?? []),
  ];
  const tools = chat?.tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  const format = outputSchema && {
    type: "json_schema",
    json_schema: { name: "output", schema: outputSchema },
  };
  const fields = {
    ...sampling,
    // A server that holds the whole reply to a schema leaves the model no way to call a tool.
    ...(tools?.length ? { tools } : { response_format: format }),
    stream_options: { include_usage: true },
    ...extra_body,
  };
  const set = Object.entries(fields).filter(([, value]) => value !== null);
  return { ...Object.fromEntries(set), model, messages, stream: true };
}

function messagesOf({ text, calls, providerData }: ChatTurn): Message[] {
  if (calls.length === 0) return [{ role: "assistant", content: text }];
  return [
    {
      ...providerData,
      role: "assistant",
      content: text || null,
      tool_calls: calls.map(({ id, name, arguments: json, providerData: callData }) => ({
        ...callData,
        id,
        type: "function",
        // llama.cpp answers 500 to a history with malformed arguments, so the model could never correct them.
        function: { name, arguments: isJson(json) ? json : "{}" },
      })),
    },
    ...calls.map(({ id, result }): Message => ({ role: "tool", tool_call_id: id, content: result })),
  ];
}

/** A file goes inline even if it has a remote copy, since not every server fetches URLs. */
async function imagePart(image: FileValue | string): Promise<ImagePart> {
  return { type: "image_url", image_url: { url: isFile(image) ? await dataUri(image) : image } };
}

async function dataUri({ path, mediaType }: FileValue): Promise<string> {
  if (!mediaType.startsWith("image/")) {
    throw new InputError(`Input "image" must be a picture, but ${path} is ${mediaType}.`, {
      code: "type_mismatch",
    });
  }
  return `data:${mediaType};base64,${await readFile(path, "base64")}`;
}
