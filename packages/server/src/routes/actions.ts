import { z } from "@hono/zod-openapi";
import { compact, MAX_SECONDS } from "@replicate-agent/engine";
import {
  continueRun,
  forecastRedo,
  forecastResume,
  planUse,
  redoRun,
} from "@replicate-agent/engine/internal";
import { withFiles } from "../files/references.js";
import type { Router } from "../router.js";
import {
  DRY_RUN,
  Forecast,
  forecastReply,
  IdempotencyHeaders,
  IdParams,
  MaxCalls,
} from "../schemas/common.js";
import { Accepted, RedoForecast, RunStatus } from "../schemas/runs.js";
import type { Service } from "../service.js";
import { requireRun } from "../service.js";
import { once } from "./once.js";

/** The options that every way of carrying a run on takes. */
export const RESUME = {
  budget: z.number().min(0).optional().describe("A new budget for the whole run, in US dollars."),
  maxCalls: MaxCalls,
  timeout: z
    .number()
    .positive()
    .max(MAX_SECONDS)
    .optional()
    .describe("Seconds for one attempt at a model call."),
  cache: z.boolean().optional(),
  input: z.unknown().optional().describe("The run's secret inputs, which are not stored."),
};

export const GOES_ON = [
  202,
  "The request is journalled, and the run goes on in the background",
  Accepted,
] as const;

const Redo = z.strictObject({
  step: z.string().describe("Such as `scenes[2]/picture`, or `scenes/picture` for every item."),
  set: z.record(z.string(), z.unknown()).optional().describe("Inputs to replace for this take."),
  note: z.string().optional(),
  take: z
    .int()
    .min(1)
    .optional()
    .describe("The number of the take to make. A step that has it already buys no other."),
  ...DRY_RUN,
  ...RESUME,
});

const Resume = z.strictObject({
  adopt: z.string().optional().describe("After `doubtful_job`: the job that the lost request made."),
  buyAgain: z
    .boolean()
    .optional()
    .describe("After `doubtful_job` or `damaged_file`: pays for that work again."),
  step: z.string().optional(),
  ...DRY_RUN,
  ...RESUME,
});

/** Takes a run further in the background, in a pass that is recovered if this process stops. */
export async function carryOn(
  { manager }: Service,
  id: string,
  { budget, maxCalls, timeout, cache, input }: z.infer<z.ZodObject<typeof RESUME>>,
  reason: Parameters<typeof continueRun>[4],
): Promise<{ id: string }> {
  const settings = compact({ budget, maxCalls, timeout, cache });
  await manager.submit((controls) =>
    continueRun(manager.services, id, settings, { ...controls, input }, { ...reason, isManaged: true }),
  );
  return { id };
}

export function actionRoutes(router: Router, service: Service): void {
  const { manager, runtime, store, presenter } = service;
  router.add(
    {
      method: "post",
      path: "/runs/{id}/redo",
      operationId: "redo",
      summary: "Buy a new take of a step, and of what reads it",
      params: IdParams,
      headers: IdempotencyHeaders,
      body: Redo,
      reply: GOES_ON,
      otherReplies: forecastReply(RedoForecast),
    },
    async ({ params: { id }, headers, body, context }) => {
      await requireRun(store, id);
      const { budget, maxCalls, timeout, cache, input, dryRun, ...asked } = body;
      const settings = compact({ budget, maxCalls, timeout, cache });
      const set = (await withFiles(service, asked.set, context.req.url)) as typeof asked.set;
      const options = { ...asked, set, input, noPaths: true };
      if (dryRun)
        return Response.json(
          await presenter.present(await forecastRedo(manager.services, id, settings, options)),
        );

      return once(store, id, headers["Idempotency-Key"], ["redo", asked], (request) =>
        manager.submit((controls) =>
          redoRun(manager.services, id, settings, { ...options, ...controls, request, isManaged: true }),
        ),
      );
    },
  );

  router.add(
    {
      method: "post",
      path: "/runs/{id}/use",
      operationId: "useTake",
      summary: "Go back to an earlier take, and to what was made from it",
      params: IdParams,
      body: z.strictObject({ step: z.string(), take: z.int().min(1), ...RESUME }),
      reply: GOES_ON,
    },
    async ({ params: { id }, body }) => {
      await requireRun(store, id);
      return carryOn(service, id, body, { request: (stopped) => planUse(stopped, body) });
    },
  );

  router.add(
    {
      method: "post",
      path: "/runs/{id}/resume",
      operationId: "resume",
      summary: "Carry a run on, paying only for what failed, changed or never ran",
      params: IdParams,
      body: Resume,
      reply: GOES_ON,
      otherReplies: forecastReply(Forecast),
    },
    async ({ params: { id }, body: { dryRun, ...body } }) => {
      await requireRun(store, id);
      if (dryRun) {
        const forecast = await forecastResume(
          manager.services,
          id,
          compact({ budget: body.budget }),
          body.input,
        );
        return Response.json(presenter.presentForecast(forecast));
      }
      return carryOn(service, id, body, { resolution: body });
    },
  );

  router.add(
    {
      method: "post",
      path: "/runs/{id}/cancel",
      operationId: "cancel",
      summary: "Cancel a run and its jobs, whichever process has it",
      params: IdParams,
      body: z.strictObject({}),
      reply: [
        200,
        "The run has stopped. One that had already ended keeps its status.",
        Accepted.extend({ status: RunStatus }),
      ],
    },
    async ({ params: { id } }) => {
      await requireRun(store, id);
      await runtime.cancel(id);
      return { id, status: (await requireRun(store, id)).status };
    },
  );
}
