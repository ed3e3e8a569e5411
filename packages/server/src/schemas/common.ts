import { type RouteConfig, z } from "@hono/zod-openapi";
import { LIMITS } from "../limits.js";

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe("Branch on this, such as `key_conflict`, and never on the text."),
    detail: z.string(),
    retryable: z.boolean().describe("Whether the same request could succeed later."),
  })
  .openapi("Problem");
export type Problem = z.infer<typeof Problem>;

export const ErrorInfo = z
  .object({
    code: z.string(),
    message: z.string(),
    retryable: z.boolean(),
    declined: z.boolean().optional(),
    step: z.string().optional(),
  })
  .openapi("ErrorInfo");

export const Cost = z
  .object({
    usd: z.number().describe("The cost of the calls that have a price, in US dollars."),
    unpriced: z.int().describe("How many calls have no price. They are not free, and are not in `usd`."),
    inFlight: z.int().optional(),
  })
  .openapi("Cost");

export const CostBasis = z
  .object({ billed: z.number(), computed: z.number(), estimated: z.number() })
  .describe("How a cost is known, in US dollars. It is absent if the cost is zero.")
  .openapi("CostBasis");

export const MaxCalls = z
  .int()
  .min(0)
  .optional()
  .describe("The most paid calls that may be made in all. It needs no prices.");

export const ApiFile = z
  .object({ url: z.string(), sha256: z.string(), mediaType: z.string(), bytes: z.int() })
  .describe("A file. In an input, give either this object or its `url`.")
  .openapi("StoredFile");
export type ApiFile = z.infer<typeof ApiFile>;

export const Value = z.unknown().describe("Any JSON. Each file in it is a StoredFile.");
export const Time = z.int().describe("Milliseconds since the epoch.");
export const Labels = z.record(z.string(), z.string());
export const IdParams = z.object({ id: z.string() });
export const Next = z.string().nullable().describe("The `cursor` of the next page, or null on the last.");

export const PAGE = {
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(LIMITS.defaultPageSize),
  cursor: z.string().optional().describe("The `next` of the page before."),
};

/** A query parameter that may be given several times. */
export function repeatable<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[] | undefined> {
  return z.preprocess(
    (given) => (typeof given === "string" ? [given] : given),
    z.array(item).max(20).optional(),
  );
}

/** The filters that the lists of runs, questions and costs share. */
export const FILTERS = {
  workflow: z.string().optional(),
  label: repeatable(z.string().regex(/^[^=]+=/, "It must be NAME=VALUE")).describe(
    "NAME=VALUE. All must hold.",
  ),
  batch: z
    .string()
    .transform((batch) => (batch === "none" ? null : batch))
    .optional()
    .describe("Only the rows of this batch. With `none`, no rows of any batch."),
};

export function labelsIn(pairs: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)]),
  );
}

export const IdempotencyHeaders = z.object({
  "Idempotency-Key": z
    .string()
    .min(1)
    .max(255)
    .optional()
    .describe("A repeat with the same key buys nothing again."),
});

export const Costs = z
  .object({
    total: Cost,
    costBasis: CostBasis.optional(),
    models: z.array(Cost.extend({ model: z.string(), calls: z.int() })).readonly(),
    by: z.string().optional(),
    groups: z
      .array(
        Cost.extend({
          name: z.string().nullable().describe("It is null for the runs that lack the label."),
          calls: z.int(),
        }),
      )
      .readonly()
      .optional(),
  })
  .openapi("Costs");

export const Forecast = Cost.extend({
  openEnded: z.boolean().describe("Not every call can be foreseen, so it may cost more."),
  warnings: z.array(z.string()).readonly(),
}).openapi("Forecast");

export const DRY_RUN = {
  dryRun: z.boolean().optional().describe("Only checks the request, and gives the forecast."),
};

export function forecastReply(schema: z.ZodType): RouteConfig["responses"] {
  return { 200: { description: "The forecast of a dry run", content: { "application/json": { schema } } } };
}
