import { hideCredential, type JobHandle, type JobProvider } from "@replicate-agent/core";
import { downloadAgain } from "../jobs/output-files.js";
import type { Uploads } from "../jobs/uploads.js";
import { Api } from "./api.js";
import type { Description } from "./describe.js";
import { describeModel } from "./describe.js";
import { downloadOutput } from "./downloads.js";
import { PredictionSearch } from "./recover.js";
import { read } from "./replies.js";
import { type ModelTraits, RETENTION } from "./result.js";
import { searchModels } from "./search-models.js";
import { assertReplicateOptions, type ReplicateOptions, resolveSettings } from "./settings.js";
import { createPrediction, handleOf } from "./start.js";
import { MAX_UPLOAD_BYTES, replicateUploads } from "./uploads.js";
import { cancelPrediction, type Job, waitFor } from "./wait.js";

export interface ReplicateProvider extends JobProvider {
  /** Returns the account that owns the token. The request is free, so it serves to test the token. */
  account(): Promise<{ readonly username: string }>;
}

const CREATES_PER_MINUTE = 600;
const TOKEN_LIMITS = ["max_tokens", "max_new_tokens", "max_completion_tokens", "max_output_tokens"];

/** Replicate, over HTTP. The token is first needed when a model is, so a workflow of functions runs without one. */
export function replicate(options: ReplicateOptions = {}): ReplicateProvider {
  assertReplicateOptions(options);
  hideCredential(options.token ?? process.env.REPLICATE_API_TOKEN);
  let connection:
    | { readonly api: Api; readonly uploads: Uploads; readonly search: PredictionSearch }
    | undefined;
  const connected = (): NonNullable<typeof connection> => {
    if (!connection) {
      const api = new Api(resolveSettings(options));
      connection = { api, uploads: replicateUploads(api), search: new PredictionSearch(api) };
    }
    return connection;
  };
  const api = (): Api => connected().api;

  const described = new Map<string, Description>();
  const describe = async (model: string): Promise<Description> => {
    const info = await describeModel(api(), model);
    described.set(info.model, info);
    return info;
  };
  const infoOf = async (model: string): Promise<Description> => described.get(model) ?? describe(model);
  const account: ReplicateProvider["account"] = async () =>
    api().sendWithRetry(
      { path: "/account", read: read.account },
      { action: "reach Replicate", timeoutMs: 3000 },
    );

  return {
    name: "replicate",
    maxFileBytes: MAX_UPLOAD_BYTES,
    retention: RETENTION,
    describe,
    get startsPerMinute() {
      return api().settings.rateLimits ? CREATES_PER_MINUTE : undefined;
    },
    get listDelay() {
      return api().settings.listDelay;
    },
    clock: async () => api().now(),
    prepare: async ({ input }, { signal }) => connected().uploads.replaceFiles(input, signal),
    async start(request) {
      const traits = traitsOf(await infoOf(request.model), request.input);
      return { ...(await createPrediction(api(), request)), ...traits };
    },
    wait: async (handle: JobHandle, context) => waitFor(api(), handle as Job, context),
    cancel: async (handle: JobHandle) => cancelPrediction(api(), handle as Job),
    async recover(lost, context) {
      const info = await infoOf(lost.model);
      const found = await connected().search.find(lost, info, context);
      return found && { ...handleOf(found), ...traitsOf(info, found.input ?? {}) };
    },
    collect: async (result, context) => downloadOutput(api().settings, result, context, infoOf),
    download: async (remote, context) => downloadAgain(api().settings, remote, context),
    account,
    doctor: async () => `accepted for ${(await account()).username}`,
    keyVariable: options.token === undefined ? "REPLICATE_API_TOKEN" : undefined,
    search: async (words, { limit }) => searchModels(api(), words, limit),
  };
}

function traitsOf(
  { inputSchema, outputSchema, billsFailures }: Description,
  input: Readonly<Record<string, unknown>>,
): ModelTraits {
  const limits = TOKEN_LIMITS.map((name) => input[name] ?? inputSchema?.properties?.[name]?.default);
  return {
    text: outputSchema?.type === "string" && outputSchema.format !== "uri",
    untyped: outputSchema === undefined,
    billsFailures,
    tokenLimit:
      (limits.find((limit) => typeof limit === "number" && limit > 0) as number | undefined) ?? null,
  };
}
