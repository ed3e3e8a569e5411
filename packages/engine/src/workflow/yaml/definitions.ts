import {
  type AgentDefinition,
  type AgentMetadata,
  defineAgent,
  isPlainObject,
  type Origin,
} from "@replicate-agent/core";
import { type AgentNode, AgentWorkflow } from "../builders/agent-workflow.js";
import type { Workflow, WorkflowHeader } from "../builders/header.js";
import { sequence } from "../builders/sequence.js";
import type { StepDeclaration } from "../declaration.js";
import { mapNestedSteps } from "../kind.js";
import type { McpServerSettings } from "../mcp-servers.js";
import type { WrittenPrices } from "../prices.js";
import { at } from "../source-location.js";
import { type Path, SourceFile } from "./document.js";
import {
  type CatalogFile,
  camelKeys,
  catalogFile,
  type DagFile,
  dagFile,
  type StepFields,
} from "./format.js";
import { parseFile } from "./parse.js";

export interface Definitions {
  readonly agents: readonly AgentMetadata[];
  readonly workflows: readonly Workflow[];
  readonly providers: readonly ProviderSettings[];
  readonly prices: WrittenPrices;
  readonly mcpServers: readonly (McpServerSettings & { readonly origin: Origin })[];
}

/** An entry under `providers`. */
export interface ProviderSettings {
  readonly name: string;
  readonly type: string;
  readonly origin: Origin;
  /** Its other keys, as they are written. They are also here in camelCase. */
  readonly written: Readonly<Record<string, unknown>>;
  readonly [setting: string]: unknown;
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
  if (!isDag) return readCatalog(source, parseFile(source, catalogFile));
  const { prices, ...dag } = parseFile(source, dagFile);
  return {
    agents: [],
    providers: [],
    mcpServers: [],
    prices: readPrices(source, prices),
    workflows: [readDag(source, dag)],
  };
}

function readPrices(source: SourceFile, written: CatalogFile["prices"] = {}): WrittenPrices {
  const prices = Object.fromEntries(
    Object.entries(written).map(([name, fields]) => [name, camelKeys(fields)]),
  );
  return { prices, origin: source.origin(["prices"]) };
}

function readCatalog(source: SourceFile, file: CatalogFile): Definitions {
  const agents = (file.agents ?? []).map((written, index) => {
    const { id, streaming, price, ...fields }: typeof written & { streaming?: boolean } = written;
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
    const origin = source.origin(path);
    return sequence(
      { ...camelKeys<WorkflowHeader>(header), origin },
      declarations(source, [...path, "steps"], steps),
    );
  });

  const providers = Object.entries(file.providers ?? {}).map(([name, { type, ...written }]) => ({
    ...camelKeys(written),
    name,
    type,
    written,
    origin: source.origin(["providers", name]),
  }));

  const mcpServers = Object.entries(file.mcp_servers ?? {}).map(([name, fields]) => ({
    ...fields,
    name,
    origin: source.origin(["mcp_servers", name]),
  }));

  return { agents, workflows, providers, mcpServers, prices: readPrices(source, file.prices) };
}

function readDag(source: SourceFile, { $schema: _schema, agents, edges = [], ...header }: DagFile): Workflow {
  const workflow = new AgentWorkflow({ ...camelKeys<WorkflowHeader>(header), origin: source.origin([]) });
  agents.forEach(({ id, model, ...fields }, index) => {
    workflow.addAgent(id, { ...declaration(source, ["agents", index], fields), modelId: model } as AgentNode);
  });
  edges.forEach((edge, index) => {
    workflow.addEdge({ ...edge, origin: source.origin(["edges", index]) });
  });
  return workflow;
}

function declarations(source: SourceFile, path: Path, steps: unknown): StepDeclaration[] {
  return (steps as StepFields[]).map((fields, index) => declaration(source, [...path, index], fields));
}

function declaration(source: SourceFile, path: Path, fields: StepFields): StepDeclaration {
  const declared = mapNestedSteps(camelKeys<StepDeclaration>(fields), (steps, inner) =>
    declarations(source, [...path, ...inner], steps),
  );
  return { ...declared, origin: source.origin(path) };
}
