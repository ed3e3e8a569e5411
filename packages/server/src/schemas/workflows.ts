import { z } from "@hono/zod-openapi";
import { ErrorInfo } from "./common.js";
import { GraphStep } from "./runs.js";

const Workflow = z
  .object({
    name: z.string(),
    description: z.string().optional(),
    inputSchema: z
      .record(z.string(), z.unknown())
      .describe("The declared JSON Schema, or else the one inferred from what the workflow reads."),
    graph: z.array(GraphStep),
    mermaid: z.string(),
    warnings: z.array(z.string()),
    error: ErrorInfo.optional().describe("Why the workflow does not pass its check."),
  })
  .openapi("Workflow");

export const Workflows = z.object({
  workflows: z.array(Workflow),
  offline: z.boolean().describe("Whether this server's models give placeholders."),
  error: ErrorInfo.optional().describe("Why the latest edit of the definitions was not loaded."),
});
