import { z } from "@hono/zod-openapi";
import { reportCosts } from "@replicate-agent/engine";
import type { Router } from "../router.js";
import { Costs, FILTERS, labelsIn } from "../schemas/common.js";
import type { Service } from "../service.js";

const BY =
  "`model`, `step`, `day` (in UTC), `workflow`, or the name of a label. `label:NAME` always means a label.";

export function costRoutes(router: Router, { store }: Service): void {
  router.add(
    {
      method: "get",
      path: "/costs",
      operationId: "getCosts",
      summary: "Add up what was spent",
      query: z.strictObject({ by: z.string().min(1).optional().describe(BY), ...FILTERS }),
      reply: [200, "The costs, with the calls in flight and without offline runs", Costs],
    },
    ({ query: { label, ...query } }) => reportCosts(store, { ...query, labels: labelsIn(label) }),
  );
}
