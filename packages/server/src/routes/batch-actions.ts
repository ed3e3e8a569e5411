import { z } from "@hono/zod-openapi";
import { isFile } from "@replicate-agent/engine";
import type { BatchRequest } from "../batches/launcher.js";
import { planRetry, retry } from "../batches/retry.js";
import { withFiles } from "../files/references.js";
import { refusal } from "../problems.js";
import type { Router } from "../router.js";
import { BatchForecast } from "../schemas/batches.js";
import { DRY_RUN, forecastReply, IdParams, MaxCalls } from "../schemas/common.js";
import type { Service } from "../service.js";
import { requireBatch } from "../service.js";

const MAX_FILES = 20_000;

const LIMITS = {
  budget: z
    .number()
    .min(0)
    .optional()
    .describe("The most that the batch may cost over all its passes, in US dollars."),
  maxCalls: MaxCalls,
  limit: z
    .int()
    .min(1)
    .optional()
    .describe("Runs only this many rows from the top, as a trial that a full pass reuses."),
};

const NewBatch = z.strictObject({
  workflow: z.string(),
  name: z
    .string()
    .min(1)
    .max(200)
    .describe(
      "The same name and workflow is the same batch, which pays only for the rows that failed or changed.",
    ),
  files: z
    .array(
      z.strictObject({ name: z.string().max(1000).describe("Such as `photos/cup.jpg`."), url: z.string() }),
    )
    .min(1)
    .max(MAX_FILES),
  sheet: z
    .string()
    .optional()
    .describe(
      "The name of the file that has the rows, whose cells may name the other files. Without it, each file is a row.",
    ),
  key: z.string().optional().describe("The column that tells rows apart."),
  encoding: z.string().optional().describe("The encoding of a sheet that is not Unicode."),
  ...LIMITS,
});

const GOES_ON = [
  202,
  "The batch goes on in the background",
  z.object({ id: z.string().describe("The batch's id.") }),
] as const;

export function batchActionRoutes(router: Router, service: Service): void {
  const { store, launcher } = service;
  const common = { method: "post", reply: GOES_ON, otherReplies: forecastReply(BatchForecast) } as const;
  const retrying = new Set<string>();

  router.add(
    {
      method: "post",
      path: "/batches",
      operationId: "startBatch",
      summary: "Check a batch of uploads, and start it in the background",
      body: NewBatch,
      reply: GOES_ON,
    },
    async ({ body, context }) => ({
      id: await launcher.start(await withUploads(service, body, context.req.url)),
    }),
  );

  router.add(
    {
      method: "post",
      path: "/batches/forecast",
      operationId: "forecastBatch",
      summary: "Check a batch of uploads and price it, without starting it",
      body: NewBatch,
      reply: [200, "The forecast", BatchForecast],
    },
    async ({ body, context }) => launcher.forecast(await withUploads(service, body, context.req.url)),
  );

  router.add(
    {
      ...common,
      path: "/batches/{id}/resume",
      operationId: "resumeBatch",
      summary: "Run another pass of a batch of uploads",
      params: IdParams,
      body: z.strictObject({ ...LIMITS, ...DRY_RUN }),
    },
    async ({ params: { id }, body: { dryRun, ...limits } }) => {
      const batch = await requireBatch(store, id);
      const { saved } = await launcher.describe(batch);
      if (!saved)
        throw refusal("bad_batch", "This batch's rows were not uploaded here. Run its own command again.");
      if (batch.offline !== service.runtime.offline)
        throw refusal(
          "wrong_mode",
          `This batch is ${batch.offline ? "offline, and the server is not" : "real, and the server is offline"}.`,
        );
      return dryRun
        ? Response.json(await launcher.forecastSaved(saved, limits))
        : { id: await launcher.startSaved(saved, limits) };
    },
  );

  router.add(
    {
      ...common,
      path: "/batches/{id}/retry",
      operationId: "retryBatch",
      summary: "Resume the rows that have failed",
      params: IdParams,
      body: z.strictObject(DRY_RUN),
    },
    async ({ params: { id }, body: { dryRun } }) => {
      const batch = await requireBatch(store, id);
      const { failed, forecast } = await planRetry(service, batch);
      if (dryRun) return Response.json(forecast);
      if (retrying.has(id) || batch.status === "running")
        throw refusal("batch_held", "This batch is already running. Wait for it to stop.");
      retrying.add(id);
      void retry(service, failed).finally(() => retrying.delete(id));
      return { id };
    },
  );

  router.add(
    {
      method: "post",
      path: "/batches/{id}/cancel",
      operationId: "cancelBatch",
      summary: "Cancel this server's pass of a batch, with its jobs",
      params: IdParams,
      body: z.strictObject({}),
      reply: [200, "The pass has stopped", GOES_ON[2]],
    },
    async ({ params: { id } }) => {
      const { status } = await requireBatch(store, id);
      if (!(await launcher.cancel(id)) && status === "running")
        throw refusal("batch_held", "Another process is running this batch. Stop it there.");
      return { id };
    },
  );
}

async function withUploads(
  service: Service,
  body: z.infer<typeof NewBatch>,
  requestUrl: string,
): Promise<BatchRequest> {
  const files: BatchRequest["files"][number][] = [];
  for (const { name, url } of body.files) {
    const file = await withFiles(service, url, requestUrl);
    if (!isFile(file))
      throw refusal("unknown_file", `The url of ${JSON.stringify(name)} must be one that an upload gave.`);
    files.push({ name, file });
  }
  return { ...body, files };
}
