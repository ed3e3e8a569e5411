import { z } from "@hono/zod-openapi";
import { Time } from "./common.js";

export const ReviewLink = z
  .object({
    id: z.string(),
    run: z.string().optional(),
    batch: z.string().optional(),
    createdAt: Time,
    expiresAt: Time,
    maxTakes: z.int(),
    budget: z.number().optional(),
    revoked: z.boolean(),
    used: z
      .object({ takes: z.int(), usd: z.number() })
      .describe("What its rejections have asked for, at the forecast price."),
  })
  .openapi("ReviewLink");
