import { type AgentMetadata, DefinitionError, type Schema } from "@replicate-agent/core";
import type { StepOptions } from "../definition/steps.js";
import type { Workflow, WorkflowHeader } from "./header.js";
import { type SequenceEntry, sequence } from "./sequence.js";

/** Builds a sequential workflow, in which each step gets the value of the one before. */
export class WorkflowBuilder {
  private header: WorkflowHeader;
  private readonly entries: SequenceEntry[] = [];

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

  /** Appends a step that calls a registered agent or a Replicate model. */
  // biome-ignore lint/suspicious/noThenProperty: the public name. An `await` is refused below.
  then(agent: string | AgentMetadata, options: StepOptions = {}): this {
    if (typeof agent === "function") {
      // `await` calls `then(resolve, reject)`, and would wait for ever. It turns this throw into a rejection.
      throw new DefinitionError(
        `The WorkflowBuilder of "${this.header.name}" was awaited, or given a function as a step. ` +
          "Call .build() to get the workflow, and name each step's agent.",
        { code: "not_built" },
      );
    }
    this.entries.push([nameOf(agent), options]);
    return this;
  }

  build(): Workflow {
    return sequence(this.header, this.entries);
  }

  private set(fields: Partial<WorkflowHeader>): this {
    this.header = { ...this.header, ...fields };
    return this;
  }
}

export function nameOf(agent: string | AgentMetadata): string {
  const name = typeof agent === "string" ? agent : agent?.safeName;
  if (typeof name === "string") return name;
  throw new DefinitionError("A step needs an agent, an agent's name or a model.", { code: "invalid_option" });
}
