import { z } from "@hono/zod-openapi";
import type { Router } from "../router.js";
import { Model, Models } from "../schemas/models.js";
import type { Service } from "../service.js";

export function modelRoutes(router: Router, { runtime }: Service): void {
  router.add(
    {
      method: "get",
      path: "/models",
      operationId: "searchModels",
      summary: "Search the providers' models",
      query: z.strictObject({
        search: z.string().trim().min(1).max(200),
        provider: z.string().optional(),
        limit: z.coerce
          .number()
          .int()
          .min(1)
          .max(20)
          .optional()
          .describe("The most models from each provider. Default 5."),
      }),
      reply: [200, "The models that fit best", Models],
    },
    ({ query: { search, ...options } }) => runtime.searchModels(search, options),
  );

  router.add(
    {
      method: "get",
      path: "/model",
      operationId: "showModel",
      summary: "Show one model",
      query: z.strictObject({
        name: z.string().min(1).max(500).describe("`owner/name` or `provider:model`."),
      }),
      reply: [200, "The model", Model],
    },
    ({ query: { name } }) => runtime.showModel(name),
  );
}
