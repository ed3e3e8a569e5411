import { z } from "@hono/zod-openapi";
import { ErrorInfo } from "./common.js";

const JsonSchema = z.record(z.string(), z.unknown());

export const Model = z
  .object({
    name: z.string().describe("As a step names it."),
    provider: z.string(),
    description: z.string().optional(),
    page: z.string().optional(),
    inputSchema: JsonSchema.optional(),
    outputSchema: JsonSchema.optional(),
    outputType: z.string().optional(),
    price: z
      .object({
        source: z.enum(["user", "provider", "dataset"]),
        summary: z.string(),
        asOf: z.string().optional(),
      })
      .optional()
      .describe("It is absent if the model is unpriced."),
    step: z.string().describe("A step in YAML that calls it."),
  })
  .openapi("Model");

export const Models = z.object({
  models: z.array(Model).readonly(),
  failures: z
    .array(z.object({ provider: z.string(), error: ErrorInfo }))
    .readonly()
    .describe("The providers that could not be searched."),
});
