import { DefinitionError, didYouMean, NameRegistry, shared } from "@replicate-agent/core";
import type { WorkflowDefinition } from "./graph.js";

export class WorkflowRegistry extends NameRegistry<WorkflowDefinition> {
  /** Replaces a workflow of the same name, so that a module can be imported twice. */
  register<W extends WorkflowDefinition>(workflow: W): W {
    assertBuilt(workflow);
    this.put(workflow.name, workflow);
    return workflow;
  }

  /** Like `get`, but an unknown name is an error with a suggestion. */
  require(name: string): WorkflowDefinition {
    const workflow = this.get(name);
    if (workflow) return workflow;
    const names = this.names();
    const known = names.length === 0 ? " None is defined." : ` Defined: ${names.slice(0, 20).join(", ")}.`;
    throw new DefinitionError(`Unknown workflow "${name}".${didYouMean(name, names) || known}`, {
      code: "unknown_workflow",
    });
  }
}

export const defaultWorkflowRegistry: WorkflowRegistry = shared("workflows", () => new WorkflowRegistry());

export function registerWorkflow<W extends WorkflowDefinition>(
  workflow: W,
  registry: WorkflowRegistry = defaultWorkflowRegistry,
): W {
  return registry.register(workflow);
}

export function assertBuilt(workflow: WorkflowDefinition): void {
  if (Array.isArray(workflow?.steps) && Array.isArray(workflow.edges)) return;
  throw new DefinitionError("This is not a workflow. If it is a WorkflowBuilder, call .build() on it.", {
    code: "not_built",
  });
}
