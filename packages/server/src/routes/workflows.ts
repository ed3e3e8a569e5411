import type { WorkflowDefinition } from "@replicate-agent/engine";
import { errorInfo, toMermaid } from "@replicate-agent/engine";
import { isExpected } from "@replicate-agent/engine/internal";
import type { Router } from "../router.js";
import { Workflows } from "../schemas/workflows.js";
import type { Service } from "../service.js";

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
    return { ...described, ...presenter.presentForecast(await runtime.check(workflow)) };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { ...described, error: errorInfo(error) };
  }
}
