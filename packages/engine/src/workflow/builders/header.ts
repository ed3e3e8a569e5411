import {
  type Access,
  assertAccess,
  assertName,
  assertOptions,
  compact,
  type Origin,
  rules,
  type Schema,
  toJsonSchema,
} from "@replicate-agent/core";
import { compileExpression } from "../expressions.js";
import type { WorkflowDefinition } from "../graph.js";
import type { RunOptions } from "../running/options.js";
import type { RunResult } from "../running/result.js";
import { at, describeLocation } from "../source-location.js";

/** The fields of a workflow other than its steps. */
export interface WorkflowHeader {
  readonly name: string;
  readonly description?: string;
  /** The schema of the run's input. If it is absent, the check infers a schema. */
  readonly inputSchema?: Schema;
  /** An expression for the run's value. */
  readonly output?: string;
  /** Narrows the access of every tool and handler that the workflow calls. */
  readonly access?: Access;
  readonly origin?: Origin;
}

export interface Workflow extends WorkflowDefinition {
  /** Runs on the runtime given to `setDefaultRuntime()`, else on the registered providers and a memory store. */
  run(input?: unknown, options?: RunOptions): Promise<RunResult>;
}

export function defineHeader(header: WorkflowHeader): Omit<WorkflowDefinition, "shape" | "steps" | "edges"> {
  const { name, inputSchema, output, origin } = header;
  const location = { label: `workflow "${name}"`, origin };
  at(location, "name", () => assertName("workflow", name));
  assertAccess(describeLocation(location, "access"), header);
  assertOptions(location.label, header, {
    name: rules.text,
    description: rules.text,
    inputSchema: rules.any,
    output: rules.text,
    access: rules.object,
    origin: rules.object,
  });
  if (output !== undefined) at(location, "output", () => compileExpression(output));
  return compact({
    ...header,
    inputSchema: inputSchema && toJsonSchema(inputSchema, `${location.label}: inputSchema`),
  });
}
