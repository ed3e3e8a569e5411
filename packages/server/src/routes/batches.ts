import { z } from "@hono/zod-openapi";
import type { StoredRun } from "@replicate-agent/engine";
import {
  basisOf,
  costsWithOpenCalls,
  findRuns,
  historyOf,
  totalCost,
} from "@replicate-agent/engine/internal";
import { archiveOf } from "../batches/archive.js";
import { offsetIn, pageOfRuns } from "../paging.js";
import type { Router } from "../router.js";
import { Batch, Row, RowStatus } from "../schemas/batches.js";
import { IdParams, Next, PAGE, repeatable } from "../schemas/common.js";
import type { Service } from "../service.js";
import { requireBatch } from "../service.js";
import { stepPathsOf } from "../views.js";

export function batchRoutes(router: Router, service: Service): void {
  const { store, rows, presenter } = service;
  router.add(
    {
      method: "get",
      path: "/batches",
      operationId: "listBatches",
      summary: "List batches, newest first",
      query: z.strictObject({ workflow: z.string().optional(), ...PAGE }),
      reply: [200, "A page of batches", z.object({ batches: z.array(Batch), next: Next })],
    },
    async ({ query: { workflow, ...page } }) => {
      const { runs, next } = await pageOfRuns(store, { batches: true, workflow }, page);
      const batches: z.infer<typeof Batch>[] = [];
      for (const batch of runs) batches.push(await summaryOf(service, batch));
      return { batches, next };
    },
  );

  router.add(
    {
      method: "get",
      path: "/batches/{id}",
      operationId: "getBatch",
      summary: "Show a batch",
      params: IdParams,
      reply: [200, "The batch", Batch],
    },
    async ({ params: { id } }) => summaryOf(service, await requireBatch(store, id)),
  );

  router.add(
    {
      method: "get",
      path: "/batches/{id}/rows",
      operationId: "listRows",
      summary: "List a batch's rows, in the order in which it first saw them",
      params: IdParams,
      query: z.strictObject({
        status: repeatable(RowStatus),
        step: z
          .string()
          .optional()
          .describe(
            "Rows that have come to this step, or with `status` have stopped there. Its result is their preview.",
          ),
        search: z
          .string()
          .max(200)
          .optional()
          .describe("Words that must all be in a row's key, input, results or errors."),
        ...PAGE,
        cursor: z.string().optional().describe("How many of the selected rows to pass over."),
      }),
      reply: [
        200,
        "A page of rows",
        z.object({ rows: z.array(Row), total: z.int().describe("How many rows are selected."), next: Next }),
      ],
    },
    async ({ params: { id }, query: { cursor, limit, ...filter } }) => {
      const offset = offsetIn(cursor);
      const { cards, total } = await rows.page(await requireBatch(store, id), filter, offset, limit);
      return presenter.present({
        rows: cards,
        total,
        next: offset + limit < total ? `${offset + limit}` : null,
      });
    },
  );

  router.add(
    {
      method: "get",
      path: "/batches/{id}/results",
      operationId: "getResults",
      summary: "Download a batch's current results",
      params: IdParams,
      otherReplies: {
        200: {
          description: "A ZIP file with results.csv and the rows' files",
          content: { "application/zip": { schema: z.string().openapi({ format: "binary" }) } },
        },
      },
    },
    async ({ params: { id } }) => {
      await requireBatch(store, id);
      return new Response(archiveOf(store, id), {
        headers: {
          "content-type": "application/zip",
          "content-disposition": `attachment; filename="results-${id}.zip"`,
        },
      });
    },
  );
}

async function summaryOf(
  { store, rows, launcher, presenter }: Service,
  stored: StoredRun,
): Promise<z.infer<typeof Batch>> {
  const { batch: _id, ...batch } = stored;
  const runs = await findRuns(store, { batch: batch.id });
  const statuses = new Map(runs.map(({ id, status }) => [id, status]));
  const known = await rows.of(stored);
  const counts = Object.fromEntries(RowStatus.options.map((status) => [status, 0])) as z.infer<
    typeof Batch
  >["counts"];
  for (const { id } of known) counts[statuses.get(id) ?? "pending"] += 1;

  const spends = await costsWithOpenCalls(store, runs);
  const steps = runs[0] ? stepPathsOf((await historyOf(store, runs[0].id)).outline) : [];
  const { name, saved } = await launcher.describe(stored);
  const error =
    counts.pending > 0
      ? await presenter.present<z.infer<typeof Batch>["error"]>(launcher.stops.get(batch.id))
      : undefined;
  return {
    ...batch,
    name,
    rows: known.length,
    counts,
    cost: totalCost(spends),
    costBasis: basisOf(spends),
    steps,
    canContinue: saved !== undefined,
    error,
  };
}
