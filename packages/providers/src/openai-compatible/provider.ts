import {
  type ChatReply,
  hideCredential,
  type ModelInfo,
  type RunProvider,
  type RunRequest,
} from "@replicate-agent/core";
import { openClient } from "./client.js";
import { probeModel } from "./probe.js";
import { providerError } from "./problem.js";
import { readReply } from "./reply.js";
import { INPUT_SCHEMA, requestBody } from "./request.js";
import {
  assertOpenAICompatibleOptions,
  DEFAULT_NAME,
  type OpenAICompatibleOptions,
  resolveSettings,
  type Settings,
} from "./settings.js";
import { sendWithTokenLimit } from "./token-limit.js";

/** A picture is held in memory and sent inside the request. */
const MAX_IMAGE_BYTES = 50_000_000;

/** A server that speaks OpenAI's chat completions, such as Ollama, llama.cpp, vLLM or a hosted service. */
export function openaiCompatible(options: OpenAICompatibleOptions): RunProvider {
  assertOpenAICompatibleOptions(options);
  hideCredential(options.apiKeyEnv === undefined ? options.apiKey : process.env[options.apiKeyEnv]);
  const modelsWithNewLimitName = new Set<string>();
  return {
    name: options.name ?? DEFAULT_NAME,
    maxFileBytes: MAX_IMAGE_BYTES,
    describe: async (model) => describe(resolveSettings(options), model, options.probe ?? true),
    run: async (request) => run(resolveSettings(options), request, modelsWithNewLimitName),
  };
}

async function describe(settings: Settings, model: string, probe: boolean): Promise<ModelInfo> {
  const listed = probe ? await probeModel(await openClient(settings), settings, model) : [];
  // The version includes the server's URL, because a model name is only unique within one server. A server with a
  // single model uses that model whatever name is requested, so the listed name is the one that counts.
  const served = listed.length === 1 ? listed[0] : model;
  return {
    model,
    version: `${served} at ${settings.baseUrl}`,
    inputSchema: INPUT_SCHEMA,
    outputSchema: { type: "string" },
    callsTools: true,
  };
}

async function run(
  settings: Settings,
  request: RunRequest,
  modelsWithNewLimitName: Set<string>,
): Promise<ChatReply | string> {
  const { signal, chat } = request;
  const [client, body] = await Promise.all([openClient(settings), requestBody(request)]);
  try {
    const chunks = await sendWithTokenLimit(body, modelsWithNewLimitName, (sent) =>
      client.chat.completions.create(sent, { signal }),
    );
    request.reportProgress();
    const reply = await readReply(chunks, request);
    return chat ? reply : reply.text;
  } catch (error) {
    signal.throwIfAborted();
    throw providerError(error, settings);
  }
}
