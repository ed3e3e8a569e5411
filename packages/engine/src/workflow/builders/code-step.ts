import type { AgentMetadata, ToolMetadata, Untyped } from "@replicate-agent/core";
import type { ActionDeclaration, Only, StepDeclaration, StepOptions } from "../declaration.js";
import type { StepCallback, WorkflowDefinition } from "../graph.js";
import type { Workflow } from "./header.js";

export const GROUP: unique symbol = Symbol.for("replicate-agent.group");

/** What `parallel()` gives: a step of a workflow, or a workflow on its own. */
export interface Group<Input = Untyped, Output = Untyped>
  extends Pick<Workflow<Input, Output>, "run" | "~types"> {
  readonly [GROUP]: StepDeclaration;
}

export type StepTarget = string | AgentMetadata | ToolMetadata | WorkflowDefinition | Group;

interface CodeOptions<Previous, Input, Steps> extends Omit<StepOptions, "condition" | "transform"> {
  /** The step is skipped unless this holds. */
  readonly when?: StepCallback<boolean, Previous, Input, Steps> | string;
  /** Makes the step's input from the result before it: text, an object, or a list of texts and files. */
  readonly transform?: StepCallback<NonNullable<unknown>, Previous, Input, Steps> | string;
}

/**
 * A step of `workflow([...])`: the thing to call, with or without options, or a declaration of any other kind of step.
 */
export type WorkflowStep = StepTarget | CodeStep;

/** A step with options. The parameters are the types of what its callbacks can read. */
export type CodeStep<Previous = Untyped, Input = Untyped, Steps = unknown> = CodeOptions<
  Previous,
  Input,
  Steps
> &
  CodeAction;

type CodeAction =
  ({ readonly agent: StepTarget } & Only<"agent">) | ActionDeclaration<readonly WorkflowStep[]>;
