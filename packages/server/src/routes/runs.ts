import { z } from "@hono/zod-openapi";
import { listTakes, showRun } from "@replicate-agent/engine";
import { forecastStart, managedStart, withCosts } from "@replicate-agent/engine/internal";
import { withFiles } from "../files/references.js";
import { pageOfRuns } from "../paging.js";
import type { Router } from "../router.js";
import {
  FILTERS,
  Forecast,
  IdempotencyHeaders,
  IdParams,
  Labels,
  labelsIn,
  MaxCalls,
  Next,
  PAGE,
  repeatable,
} from "../schemas/common.js";
import { Accepted, Run, RunStatus, RunSummary, Take } from "../schemas/runs.js";
import type { Service } from "../service.js";
import { requireRun } from "../service.js";
import { shownRun } from "../views.js";

const NewRun = z.strictObject({
  workflow: z.string(),
  input: z.unknown().optional().describe("A file is given by the `url` that `POST /files` gave for it."),
  budget: z.number().min(0).optional().describe("The most that the run may cost, in US dollars."),
  maxCalls: MaxCalls,
  labels: Labels.optional(),
});

export function runRoutes(router: Router, service: Service): void {
  const { manager, store, presenter, options } = service;
  router.add(
    {
      method: "post",
      path: "/runs",
      operationId: "startRun",
      summary: "Check a run, and start it in the background",
      headers: IdempotencyHeaders,
      body: NewRun,
      reply: [202, "The run is journalled, or its key already had it", Accepted],
    },
    async ({ body: { workflow, input, budget, maxCalls, labels }, headers, context }) => {
      const { timeout, cache } = options;
      const given = await withFiles(service, input, context.req.url);
      const idempotencyKey = headers["Idempotency-Key"];
      const settings = {
        budget,
        maxCalls,
        labels,
        idempotencyKey,
        timeout,
        cache,
        context: options.context,
        allowDirs: [],
      };
      const id = await manager.submit(managedStart(manager.services, workflow, given, settings));
      return Response.json({ id }, { status: 202, headers: { location: `${service.basePath}/runs/${id}` } });
    },
  );

  router.add(
    {
      method: "post",
      path: "/runs/forecast",
      operationId: "forecastRun",
      summary: "Check a run and price it, without starting it",
      body: NewRun,
      reply: [200, "The forecast", Forecast],
    },
    async ({ body: { workflow, input, budget }, context }) => {
      const given = await withFiles(service, input, context.req.url);
      return presenter.presentForecast(
        await forecastStart(manager.services, workflow, given, { budget, allowDirs: [] }),
      );
    },
  );

  router.add(
    {
      method: "get",
      path: "/runs",
      operationId: "listRuns",
      summary: "List runs, newest first",
      query: z.strictObject({ status: repeatable(RunStatus), ...FILTERS, ...PAGE }),
      reply: [200, "A page of runs", z.object({ runs: z.array(RunSummary), next: Next })],
    },
    async ({ query: { status, workflow, label, batch, ...page } }) => {
      const { runs, next } = await pageOfRuns(
        store,
        { status, workflow, batch, labels: labelsIn(label) },
        page,
      );
      return { runs: await withCosts(store, runs), next };
    },
  );

  router.add(
    {
      method: "get",
      path: "/runs/{id}",
      operationId: "getRun",
      summary: "Show a run",
      params: IdParams,
      reply: [200, "The run", Run],
    },
    async ({ params: { id } }) => {
      await requireRun(store, id);
      return presenter.present(shownRun(await showRun(store, id)));
    },
  );

  router.add(
    {
      method: "get",
      path: "/runs/{id}/takes",
      operationId: "listTakes",
      summary: "List the takes of one step of a run, or of all",
      params: IdParams,
      query: z.strictObject({ step: z.string().optional() }),
      reply: [200, "The takes, by path and then by number", z.object({ takes: z.array(Take) })],
    },
    async ({ params: { id }, query: { step } }) => {
      await requireRun(store, id);
      return presenter.present({ takes: await listTakes(store, id, step) });
    },
  );
}
