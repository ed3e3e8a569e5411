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
  type Untyped,
} from "@replicate-agent/core";
import { compileExpression } from "../expressions.js";
import type { WorkflowDefinition } from "../graph.js";
import type { RunResultOf } from "../running/result.js";
import { at, describeLocation } from "../source-location.js";
import type { RunArguments } from "./types/run-arguments.js";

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

export interface Workflow<Input = Untyped, Output = Untyped> extends WorkflowDefinition<Input, Output> {
  /** Runs on the runtime given to `setDefaultRuntime()`, else on the registered providers and a memory store. */
  run<const Given = Untyped>(...given: RunArguments<Input, Given>): Promise<RunResultOf<Output>>;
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
