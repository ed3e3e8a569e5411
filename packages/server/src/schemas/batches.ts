import { z } from "@hono/zod-openapi";
import { ApiFile, Cost, CostBasis, ErrorInfo, Forecast } from "./common.js";
import { RunStatus, RunSummary } from "./runs.js";

export const RowStatus = z.enum([...RunStatus.options, "pending"]).openapi("RowStatus");

export const Batch = RunSummary.omit({ batch: true, labels: true })
  .extend({
    name: z.string(),
    costBasis: CostBasis.optional(),
    rows: z.int(),
    counts: z.record(RowStatus, z.int()).describe("How many rows have each status."),
    steps: z.array(z.string()).describe("The paths of the workflow's steps, by which rows can be filtered."),
    canContinue: z
      .boolean()
      .describe("Whether it was made of uploads, so that `resume` can run another pass."),
    error: ErrorInfo.optional(),
  })
  .describe("Its status is that of its latest pass, and its cost is that of all its rows.")
  .openapi("Batch");

export const BatchForecast = Forecast.extend({
  rows: z.int().describe("How many rows there are."),
  due: z.int().describe("How many of them have something to do."),
  carriesOn: z.boolean().describe("Whether the batch exists already."),
}).openapi("BatchForecast");

export const Row = z
  .object({
    key: z.string(),
    status: RowStatus,
    run: z
      .string()
      .optional()
      .describe("The id of the row's run. A row that is `pending` may have none yet."),
    cost: Cost,
    preview: z
      .object({ file: ApiFile.optional(), text: z.string().optional() })
      .describe("Its latest picture, clip or sound, and the start of its result."),
    about: z.string().describe("The start of its input."),
    error: ErrorInfo.optional(),
    truncated: z.boolean().describe("Whether one of its replies reached its token limit."),
  })
  .openapi("Row");
