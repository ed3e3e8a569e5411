import {
  type ChatReply,
  hideCredential,
  type JsonSchema,
  type ModelInfo,
  type RunProvider,
  type RunRequest,
} from "@replicate-agent/core";
import { textQuote } from "../token-prices/quote.js";
import { findTariff } from "../token-prices/tariff.js";
import { openClient } from "./client.js";
import { probeModel, probeServer } from "./probe.js";
import { providerError } from "./problem.js";
import { readReply } from "./reply.js";
import { INPUT_SCHEMA, requestBody } from "./request.js";
import {
  assertOpenAICompatibleOptions,
  DEFAULT_NAME,
  type OpenAICompatibleOptions,
  resolveSettings,
  SETTINGS_SCHEMA,
  type Settings,
  showableVariable,
} from "./settings.js";
import { sendWithTokenLimit } from "./token-limit.js";

/** A picture is held in memory and sent inside the request. */
const MAX_IMAGE_BYTES = 50_000_000;

/** A server that speaks OpenAI's chat completions, such as Ollama, llama.cpp, vLLM or a hosted service. */
export const openaiCompatible: {
  (options: OpenAICompatibleOptions): RunProvider;
  readonly settingsSchema: JsonSchema;
} = Object.assign(createProvider, { settingsSchema: SETTINGS_SCHEMA });

function createProvider(options: OpenAICompatibleOptions): RunProvider {
  assertOpenAICompatibleOptions(options);
  hideCredential(options.apiKeyEnv === undefined ? options.apiKey : process.env[options.apiKeyEnv]);
  const modelsWithNewLimitName = new Set<string>();
  return {
    name: options.name ?? DEFAULT_NAME,
    maxFileBytes: MAX_IMAGE_BYTES,
    keyVariable: showableVariable(options.apiKeyEnv),
    doctor: async () => doctor(resolveSettings(options), options.probe ?? true),
    describe: async (model) => describe(resolveSettings(options), model, options.probe ?? true),
    run: async (request) => run(resolveSettings(options), request, modelsWithNewLimitName),
  };
}

async function doctor(settings: Settings, probe: boolean): Promise<string> {
  if (!probe) return `${settings.baseUrl} was not tested, because probe is false`;
  return probeServer(await openClient(settings), settings);
}

async function describe(settings: Settings, model: string, probe: boolean): Promise<ModelInfo> {
  const listed = probe ? await probeModel(await openClient(settings), settings, model) : [];
  // The version includes the server's URL, because a model name is only unique within one server. A server with a
  // single model uses that model whatever name is requested, so the listed name is the one that counts.
  const served = listed.length === 1 ? listed[0] : model;
  const tariff = await findTariff(settings.baseUrl, model);
  return {
    model,
    version: `${served} at ${settings.baseUrl}`,
    inputSchema: INPUT_SCHEMA,
    outputSchema: { type: "string" },
    callsTools: true,
    ...(tariff && { page: tariff.page, quote: textQuote(tariff) }),
  };
}

async function run(
  settings: Settings,
  request: RunRequest,
  modelsWithNewLimitName: Set<string>,
): Promise<ChatReply | string> {
  const { signal, chat } = request;
  const [client, body, tariff] = await Promise.all([
    openClient(settings),
    requestBody(request),
    findTariff(settings.baseUrl, request.model),
  ]);
  try {
    const chunks = await sendWithTokenLimit(body, modelsWithNewLimitName, (sent) =>
      client.chat.completions.create(sent, { signal }),
    );
    request.reportProgress();
    const reply = await readReply(chunks, request, tariff);
    return chat ? reply : reply.text;
  } catch (error) {
    signal.throwIfAborted();
    throw providerError(error, settings);
  }
}
