import type { JobProvider } from "@replicate-agent/core";
import { downloadAgain } from "../jobs/output-files.js";
import type { Uploads } from "../jobs/uploads.js";
import { Api } from "./api.js";
import { collectOutput } from "./collect.js";
import { type Description, describeEndpoint, searchEndpoints } from "./describe.js";
import type { Job } from "./endpoint.js";
import { testKey } from "./prices.js";
import { cancelRequest, submit, waitFor } from "./queue.js";
import { recoverRequest } from "./recover.js";
import { RETENTION } from "./result.js";
import { assertFalOptions, type FalOptions, keyVariableOf, readKey, SETTINGS_SCHEMA } from "./settings.js";
import { falUploads } from "./uploads.js";

/** fal, through its queue. Making the provider sends nothing, and the key is first needed when a model is. */
export function fal(options: FalOptions = {}): JobProvider {
  assertFalOptions(options);
  // Reading the key hides it, which matters even in a run that never calls fal.
  readKey(options);
  let connection: { readonly api: Api; readonly uploads: Uploads } | undefined;
  const connected = (): NonNullable<typeof connection> => {
    if (!connection) {
      const api = new Api(options);
      connection = { api, uploads: falUploads(api) };
    }
    return connection;
  };
  const api = (): Api => connected().api;

  const described = new Map<string, Description>();
  const describe = async (model: string): Promise<Description> => {
    const info = await describeEndpoint(api(), model);
    described.set(model, info);
    return info;
  };
  const infoOf = async (model: string): Promise<Description> => described.get(model) ?? describe(model);

  return {
    name: options.name ?? "fal",
    retention: RETENTION,
    mainKeys: ["images", "image", "videos", "video", "audios", "audio", "audio_file", "audio_url"],
    get keyVariable() {
      return keyVariableOf(options);
    },
    get listDelay() {
      return api().settings.listDelay;
    },
    describe,
    search: async (words, { limit }) => searchEndpoints(api(), words, limit),
    doctor: async () => testKey(api()),
    clock: async () => api().now(),
    async prepare({ model, input }, { signal }) {
      const { presets } = await infoOf(model);
      return connected().uploads.replaceFiles({ ...presets, ...input }, signal);
    },
    start: async (request) => submit(api(), request),
    wait: async (handle, context) => waitFor(api(), handle as Job, context),
    cancel: async (handle) => cancelRequest(api(), handle as Job),
    recover: async (lost, context) => recoverRequest(api(), lost, context),
    async collect(result, context) {
      // Most files can be told without the schema, so a model that has been withdrawn does not strand a paid result.
      const info = await infoOf(context.model).catch(() => undefined);
      return collectOutput(api().settings, result, info?.outputSchema, context);
    },
    download: async (remote, context) => downloadAgain(api().settings, remote, context),
  };
}

fal.settingsSchema = SETTINGS_SCHEMA;
