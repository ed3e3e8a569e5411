import { DefinitionError, type Schema } from "@replicate-agent/core";
import type { StepDeclaration, StepLike, StepOptions } from "../declaration.js";
import { type Group, toDeclaration } from "./code-first.js";
import type { Workflow, WorkflowHeader } from "./header.js";
import { sequence } from "./sequence.js";

/** Builds a sequential workflow, in which each step gets the value of the one before. */
export class WorkflowBuilder {
  private header: WorkflowHeader;
  private readonly steps: StepDeclaration[] = [];

  constructor(name: string) {
    this.header = { name };
  }

  description(description: string): this {
    return this.set({ description });
  }

  inputSchema(inputSchema: Schema): this {
    return this.set({ inputSchema });
  }

  /** An expression for the run's value, in place of the last step's. */
  output(output: string): this {
    return this.set({ output });
  }

  /** Appends a step: an agent, a model, a tool, a workflow, a group, or a declaration such as `{ loop }`. */
  // biome-ignore lint/suspicious/noThenProperty: the public name. An `await` is refused below.
  then(step: StepLike | Group, options: StepOptions = {}): this {
    if (typeof step === "function") {
      // `await` calls `then(resolve, reject)`, and would wait for ever. It turns this throw into a rejection.
      throw new DefinitionError(
        `The WorkflowBuilder of "${this.header.name}" was awaited, or given a function as a step. ` +
          "Call .build() to get the workflow, and name each step's agent.",
        { code: "not_built" },
      );
    }
    this.steps.push({ ...toDeclaration(step), ...options });
    return this;
  }

  build(): Workflow {
    return sequence(this.header, this.steps);
  }

  private set(fields: Partial<WorkflowHeader>): this {
    this.header = { ...this.header, ...fields };
    return this;
  }
}
