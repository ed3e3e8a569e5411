import { z } from "@hono/zod-openapi";
import type { WorkflowDefinition } from "@replicate-agent/engine";
import { errorInfo, toMermaid } from "@replicate-agent/engine";
import { isExpected } from "@replicate-agent/engine/internal";
import type { Router } from "../router.js";
import { ErrorInfo } from "../schemas/common.js";
import { GraphStep } from "../schemas/runs.js";
import type { Service } from "../service.js";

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

const Workflows = z.object({
  workflows: z.array(Workflow),
  offline: z.boolean().describe("Whether this server's models give placeholders."),
  error: ErrorInfo.optional().describe("Why the latest edit of the definitions was not loaded."),
});

export function workflowRoutes(router: Router, service: Service): void {
  const { manager, runtime, presenter, options } = service;
  router.add(
    {
      method: "get",
      path: "/workflows",
      operationId: "listWorkflows",
      summary: "List the workflows",
      reply: [200, "The workflows", Workflows],
    },
    async () => {
      const workflows = await Promise.all(
        manager.services.workflows.list().map((each) => describe(service, each)),
      );
      const error = options.definitionsError?.();
      return presenter.present({
        workflows,
        offline: runtime.offline,
        error: error === undefined ? undefined : errorInfo(error),
      });
    },
  );
}

async function describe(
  { manager, runtime, presenter }: Service,
  workflow: WorkflowDefinition,
): Promise<unknown> {
  const { name, description, inputSchema = {} } = workflow;
  const described = {
    name,
    description,
    inputSchema,
    graph: [] as unknown,
    mermaid: toMermaid(workflow),
    warnings: [],
  };
  try {
    described.graph = manager.services.plans.get(workflow).outline;
    const report = await runtime.check(workflow);
    return {
      ...described,
      ...report,
      warnings: report.warnings.map((warning) => presenter.withoutFolders(warning)),
    };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { ...described, error: errorInfo(error) };
  }
}
