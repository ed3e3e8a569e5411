import * as z from "zod/mini";
import { reader } from "../jobs/reader.js";

// Only the fields that are needed are demanded, so that a change elsewhere in a reply breaks nothing.

const anything = z.optional(z.unknown());
const text = z.nullish(z.string());

const submitted = z.object({ request_id: z.string() });

const status = z.object({
  status: z.string(),
  error: anything,
  error_type: text,
  metrics: z.nullish(z.record(z.string(), z.unknown())),
});

const model = z.object({
  endpoint_id: z.string(),
  metadata: z.nullish(z.object({ description: text, category: text, updated_at: text })),
  openapi: anything,
});

const models = z.object({ models: z.array(model) });

const price = z.object({
  endpoint_id: z.string(),
  unit_price: z.number(),
  unit: z.string(),
  currency: z.string(),
});

const prices = z.object({ prices: z.array(price) });

const historyItem = z.object({
  request_id: z.string(),
  sent_at: text,
  status_code: z.nullish(z.number()),
  json_input: anything,
  json_output: anything,
});

const history = z.object({ items: z.array(historyItem), next_cursor: text });

const upload = z.object({ upload_url: z.url(), file_url: z.string() });

const part = z.object({ etag: z.string() });

export type Status = z.infer<typeof status>;
export type UnitPrice = z.infer<typeof price>;
export type HistoryItem = z.infer<typeof historyItem>;

export const read = {
  submitted: reader(submitted),
  status: reader(status),
  models: reader(models),
  prices: reader(prices),
  history: reader(history),
  upload: reader(upload),
  part: reader(part),
};
