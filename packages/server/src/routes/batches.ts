import { z } from "@hono/zod-openapi";
import type { RunStore, StoredRun } from "@replicate-agent/engine";
import {
  findRuns,
  isReplaced,
  readBatch,
  spendOf,
  totalCost,
  withCosts,
} from "@replicate-agent/engine/internal";
import { offsetIn, pageOfRuns } from "../paging.js";
import type { Router } from "../router.js";
import { Cost, IdParams, Next, PAGE, repeatable } from "../schemas/common.js";
import { RunStatus, RunSummary } from "../schemas/runs.js";
import type { Service } from "../service.js";
import { requireBatch } from "../service.js";

const RowStatus = z.enum([...RunStatus.options, "pending"]).openapi("RowStatus");
type RowStatus = z.infer<typeof RowStatus>;

const Batch = RunSummary.omit({ batch: true, labels: true })
  .extend({ rows: z.int(), counts: z.record(RowStatus, z.int()).describe("How many rows have each status.") })
  .describe("Its status is that of its latest pass, and its cost is that of all its rows.")
  .openapi("Batch");

const Row = z
  .object({
    key: z.string(),
    status: RowStatus,
    run: z.string().optional().describe("The id of the row's run. A row that is `pending` has none yet."),
    cost: Cost,
  })
  .openapi("Row");

export function batchRoutes(router: Router, { store }: Service): void {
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
      for (const batch of runs) batches.push(await summaryOf(store, batch));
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
    async ({ params: { id } }) => summaryOf(store, await requireBatch(store, id)),
  );

  router.add(
    {
      method: "get",
      path: "/batches/{id}/rows",
      operationId: "listRows",
      summary: "List a batch's rows, in the order in which it first saw them",
      params: IdParams,
      query: z.strictObject({ status: repeatable(RowStatus), ...PAGE }),
      reply: [200, "A page of rows", z.object({ rows: z.array(Row), next: Next })],
    },
    async ({ params: { id }, query: { status, cursor, limit } }) => {
      await requireBatch(store, id);
      const from = offsetIn(cursor);
      const { rows } = await rowsOf(store, id);
      const wanted = rows.filter((row) => row.index >= from && (status?.includes(row.status) ?? true));
      const page = wanted.slice(0, limit);
      const costs = new Map(
        (
          await withCosts(
            store,
            page.flatMap(({ run }) => run ?? []),
          )
        ).map((run) => [run.id, run.cost]),
      );
      return {
        rows: page.map(({ key, status, run }) => ({
          key,
          status,
          run: run?.id,
          cost: (run && costs.get(run.id)) ?? totalCost([]),
        })),
        next: wanted.length > limit ? `${wanted[limit]?.index}` : null,
      };
    },
  );
}

/** Gives a batch's rows, without those that an edit has replaced, and the runs of all of them. */
async function rowsOf(store: RunStore, batch: string) {
  const runs = await findRuns(store, { batch });
  const byId = new Map(runs.map((run) => [run.id, run]));
  const rows: { index: number; key: string; status: RowStatus; run: StoredRun | undefined }[] = [];
  for (const [index, { id, key }] of (await readBatch(store, batch)).rows.entries()) {
    const run = byId.get(id);
    if (!run || !(await isReplaced(store, id)))
      rows.push({ index, key, status: run?.status ?? "pending", run });
  }
  return { rows, runs };
}

async function summaryOf(
  store: RunStore,
  { batch: _id, ...batch }: StoredRun,
): Promise<z.infer<typeof Batch>> {
  const { rows, runs } = await rowsOf(store, batch.id);
  const counts = Object.fromEntries(RowStatus.options.map((status) => [status, 0])) as Record<
    RowStatus,
    number
  >;
  for (const { status } of rows) counts[status] += 1;
  const cost = totalCost((await withCosts(store, runs)).map((run) => spendOf(run.cost)));
  return { ...batch, rows: rows.length, counts, cost };
}
