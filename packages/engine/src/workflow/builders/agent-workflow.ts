import {
  type Access,
  DefinitionError,
  didYouMean,
  type JsonSchema,
  type Origin,
} from "@replicate-agent/core";
import { AcyclicGraph } from "../acyclic.js";
import type { ActionDeclaration, StepDeclaration, StepLike, StepOptions } from "../declaration.js";
import { defineEdge, defineSteps } from "../define-steps.js";
import type { Edge, Step } from "../graph.js";
import { bindings } from "../kind.js";
import type { RunOptions } from "../running/options.js";
import type { RunResult } from "../running/result.js";
import { at, describeLocation, edgeLocation, stepLocation } from "../source-location.js";
import { StepIds } from "../step-ids.js";
import { executionLevels } from "../topology.js";
import { defineHeader, type Workflow, type WorkflowHeader } from "./header.js";

export type AgentNode = Omit<StepOptions, "id"> &
  (
    | { readonly modelId: string; readonly agent?: never }
    | (ActionDeclaration<readonly StepLike[]> & { readonly modelId?: never })
  );

/** A workflow as a directed acyclic graph. Each node starts as soon as its own parents have settled. */
export class AgentWorkflow implements Workflow {
  declare readonly name: string;
  declare readonly description?: string;
  declare readonly inputSchema?: JsonSchema;
  declare readonly output?: string;
  declare readonly access?: Access;
  declare readonly origin?: Origin;
  readonly shape = "dag" as const;
  readonly #steps: Step[] = [];
  readonly #edges: Edge[] = [];
  readonly #ids = new StepIds();
  readonly #graph = new AcyclicGraph();

  constructor(header: WorkflowHeader) {
    Object.assign(this, defineHeader(header));
  }

  get steps(): readonly Step[] {
    return this.#steps;
  }

  get edges(): readonly Edge[] {
    return this.#edges;
  }

  /** Adds a node: a model, a registered agent, or any other kind of step. */
  addAgent(id: string, { modelId, ...node }: AgentNode): this {
    if (modelId !== undefined && node.agent !== undefined) {
      throw new DefinitionError(
        `${describeLocation(stepLocation({ id, origin: node.origin }))} has both a model and an agent.`,
        {
          code: "invalid_option",
        },
      );
    }
    this.#steps.push(
      ...defineSteps([{ ...node, id, agent: modelId ?? node.agent } as StepDeclaration], this.#ids),
    );
    this.#graph.add(id);
    return this;
  }

  /** @throws CycleDetectedError, and leaves the workflow as it was. */
  addEdge(given: Edge): this {
    const edge = defineEdge(given);
    const location = edgeLocation(edge);

    for (const end of ["from", "to"] as const) {
      if (this.#graph.has(edge[end])) continue;
      const hint = didYouMean(
        String(edge[end]),
        this.#steps.map(({ id }) => id),
      );
      throw new DefinitionError(
        `${describeLocation(location, end)}: this workflow has no agent "${edge[end]}".${hint}`,
        {
          code: "unknown_step",
        },
      );
    }

    if (this.#graph.hasEdge(edge.from, edge.to)) {
      throw new DefinitionError(`${describeLocation(location)} is declared twice.`, {
        code: "duplicate_edge",
      });
    }

    at(location, "from", () => this.#graph.connect(edge.from, edge.to));
    this.#edges.push(edge);
    return this;
  }

  /** Ids by level, each level sorted. */
  executionLevels(): string[][] {
    return executionLevels(this);
  }

  run(input?: unknown, options?: RunOptions): Promise<RunResult> {
    return bindings().run(this, input, options);
  }
}
