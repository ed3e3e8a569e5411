import { type AgentDefinition, type AgentMetadata, defineAgent, isPlainObject } from "@replicate-agent/core";
import { type AgentNode, AgentWorkflow } from "../builders/agent-workflow.js";
import type { Workflow, WorkflowHeader } from "../builders/header.js";
import { sequence } from "../builders/sequence.js";
import { at } from "../definition/site.js";
import type { StepOptions } from "../definition/steps.js";
import { SourceFile } from "./document.js";
import { type CatalogFile, catalogFile, type DagFile, dagFile } from "./format.js";
import { parseFile } from "./parse.js";

export interface Definitions {
  readonly agents: readonly AgentMetadata[];
  readonly workflows: readonly Workflow[];
}

/** Builds what a file defines through the same builders that code uses. */
export function readDefinitions(name: string, text: string): Definitions {
  const source = new SourceFile(name, text);
  const { data } = source;
  if (data === null)
    throw source.error([], "The file is empty. It should hold agents or workflows.", "empty_file");
  const has = (key: string): boolean => isPlainObject(data) && key in data;
  if (has("steps")) {
    throw source.error(
      ["steps"],
      'A workflow with "steps" goes in a list under the key "workflows".',
      "unknown_key",
    );
  }
  const isDag = !has("workflows") && (has("name") || has("edges"));
  if (isDag) return { agents: [], workflows: [readDag(source, parseFile(source, dagFile))] };
  return readCatalog(source, parseFile(source, catalogFile));
}

function readCatalog(source: SourceFile, file: CatalogFile): Definitions {
  const agents = (file.agents ?? []).map(({ id, streaming, price, ...fields }, index) => {
    const origin = source.origin(["agents", index]);
    const definition = {
      ...camelKeys(fields),
      name: id,
      supportsStreaming: streaming,
      price: price && camelKeys(price),
      origin,
    };
    return at({ label: `agent "${id}"`, origin }, "id", () => defineAgent(definition as AgentDefinition));
  });
  const workflows = (file.workflows ?? []).map(({ steps, ...header }, index) => {
    const path = ["workflows", index];
    return sequence(
      { ...camelKeys<WorkflowHeader>(header), origin: source.origin(path) },
      steps.map(({ agent, ...options }, position) => [
        agent,
        { ...stepOptions(options), origin: source.origin([...path, "steps", position]) },
      ]),
    );
  });
  return { agents, workflows };
}

function readDag(source: SourceFile, { agents, edges = [], ...header }: DagFile): Workflow {
  const workflow = new AgentWorkflow({ ...camelKeys<WorkflowHeader>(header), origin: source.origin([]) });
  agents.forEach(({ id, model, ...options }, index) => {
    workflow.addAgent(id, {
      ...stepOptions(options),
      modelId: model,
      origin: source.origin(["agents", index]),
    } as AgentNode);
  });
  edges.forEach((edge, index) => {
    workflow.addEdge({ ...edge, origin: source.origin(["edges", index]) });
  });
  return workflow;
}

function stepOptions(options: { readonly fallback?: string | object | undefined }): StepOptions {
  const { fallback } = options;
  return camelKeys({ ...options, fallback: typeof fallback === "object" ? camelKeys(fallback) : fallback });
}

/** YAML's snake_case as TypeScript's camelCase, at the top level only: deeper keys are the user's own. */
function camelKeys<T extends object = object>(fields: object): T {
  const camel = (key: string): string => key.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [camel(key), value])) as T;
}
