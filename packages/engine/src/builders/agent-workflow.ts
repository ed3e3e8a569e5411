import {
  type AgentMetadata,
  DefinitionError,
  didYouMean,
  type JsonSchema,
  type Origin,
} from "@replicate-agent/core";
import { AcyclicGraph } from "../definition/acyclic.js";
import { at, describeSite } from "../definition/site.js";
import {
  defineEdge,
  defineStep,
  duplicateStep,
  edgeSite,
  type StepOptions,
  stepSite,
} from "../definition/steps.js";
import { executionLevels } from "../definition/topology.js";
import type { Edge, Step } from "../definition/workflow.js";
import { defaultRuntime } from "../runtime/default-runtime.js";
import type { RunOptions, RunResult } from "../runtime/types.js";
import { defineHeader, type Workflow, type WorkflowHeader } from "./header.js";
import { nameOf } from "./workflow-builder.js";

export type AgentNode = Omit<StepOptions, "id"> &
  (
    | { readonly modelId: string; readonly agent?: undefined }
    | { readonly agent: string | AgentMetadata; readonly modelId?: undefined }
  );

/** A workflow as a directed acyclic graph. Each node starts as soon as its own parents have settled. */
export class AgentWorkflow implements Workflow {
  declare readonly name: string;
  declare readonly description?: string;
  declare readonly inputSchema?: JsonSchema;
  declare readonly output?: string;
  declare readonly origin?: Origin;
  readonly shape = "dag" as const;
  readonly #steps: Step[] = [];
  readonly #edges: Edge[] = [];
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

  addAgent(id: string, { modelId, agent, ...options }: AgentNode): this {
    const site = { id, origin: options.origin };
    if (this.#graph.has(id)) throw duplicateStep(site);
    const target = modelId ?? agent;
    if (target === undefined || (modelId !== undefined && agent !== undefined)) {
      throw new DefinitionError(
        `${describeSite(stepSite(site))} needs either a model or an agent, and not both.`,
        {
          code: "invalid_option",
        },
      );
    }
    this.#steps.push(defineStep(id, nameOf(target), options));
    this.#graph.add(id);
    return this;
  }

  /** @throws CycleDetectedError, and leaves the workflow as it was. */
  addEdge(given: Edge): this {
    const edge = defineEdge(given);
    const site = edgeSite(edge);
    for (const end of ["from", "to"] as const) {
      if (this.#graph.has(edge[end])) continue;
      const hint = didYouMean(
        String(edge[end]),
        this.#steps.map(({ id }) => id),
      );
      throw new DefinitionError(
        `${describeSite(site, end)}: this workflow has no agent "${edge[end]}".${hint}`,
        {
          code: "unknown_step",
        },
      );
    }
    if (this.#graph.hasEdge(edge.from, edge.to)) {
      throw new DefinitionError(`${describeSite(site)} is declared twice.`, { code: "duplicate_edge" });
    }
    at(site, "from", () => this.#graph.connect(edge.from, edge.to));
    this.#edges.push(edge);
    return this;
  }

  /** Ids by level, each level sorted. */
  executionLevels(): string[][] {
    return executionLevels(this);
  }

  run(input?: unknown, options?: RunOptions): Promise<RunResult> {
    return defaultRuntime().run(this, input, options);
  }
}
