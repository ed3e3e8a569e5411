import * as z from "zod/mini";
import { reader } from "../jobs/reader.js";

// Real replies omit fields that the API's description requires, so only what is needed is demanded.

const anything = z.optional(z.unknown());
const text = z.nullish(z.string());
const fields = z.nullish(z.record(z.string(), z.unknown()));

const prediction = z.object({
  id: z.string(),
  status: z.string(),
  model: text,
  version: text,
  deployment: text,
  input: fields,
  output: anything,
  error: anything,
  metrics: fields,
  data_removed: z.nullish(z.boolean()),
  created_at: text,
  started_at: text,
  urls: z.nullish(z.object({ stream: text })),
});

const version = z.object({
  id: z.string(),
  openapi_schema: z.nullish(z.object({ components: z.nullish(z.object({ schemas: fields })) })),
});

const model = z.object({
  description: text,
  is_official: z.nullish(z.boolean()),
  visibility: text,
  latest_version: z.nullish(version),
});

const deployment = z.object({ current_release: z.nullish(z.object({ model: text, version: text })) });

const upload = z.object({ expires_at: text, urls: z.object({ get: z.string() }) });

const page = z.object({ next: text, results: z.array(prediction) });

const account = z.object({ username: z.string() });

const search = z.object({
  models: z.array(z.object({ model: z.object({ owner: z.string(), name: z.string(), description: text }) })),
});

export type Prediction = z.infer<typeof prediction>;
export type Version = z.infer<typeof version>;

export const read = {
  prediction: reader(prediction),
  version: reader(version),
  model: reader(model),
  deployment: reader(deployment),
  upload: reader(upload),
  page: reader(page),
  account: reader(account),
  search: reader(search),
};
