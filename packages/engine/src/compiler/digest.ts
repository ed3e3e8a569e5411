import type { AgentMetadata, ToolMetadata } from "@replicate-agent/core";
import { isPlainObject } from "@replicate-agent/core";
import { hashOf } from "../values/hash.js";
import type { CallSpec } from "../workflow/graph.js";
import { builtInName } from "../workflow/transforms.js";
import type { PlannedAction, PlannedStep } from "./plan.js";
import type { Target } from "./target.js";
import type { Toolbox } from "./toolbox.js";

// Whether something has been edited is decided here alone. Step keys, handlers, forecasts, `--redo` and workers all
// compare the digests of these definitions.

/** The parts of something that a user has defined, as data in which a function stands for its source. */
export type Definition = readonly object[];

/** Many steps share one agent, whose functions and schemas can be long, so each part is built and hashed once. */
const agentParts = new WeakMap<AgentMetadata, object>();
const partHashes = new WeakMap<object, string>();

/** Each part is hashed on its own, because the keys in stored runs were made that way. */
export function digestOf(definition: Definition, hashPart: (part: object) => string = hashOfPart): string {
  return definition.map((part) => hashPart(part)).join("");
}

/** Gives a shorter digest, for an outline. It gives nothing for a definition with no parts. */
export function shortDigestOf(definition: Definition): string | undefined {
  return digestOf(definition, (part) => hashOfPart(part).slice(0, 12)) || undefined;
}

function hashOfPart(part: object): string {
  const hash = partHashes.get(part) ?? hashOf(part);
  partHashes.set(part, hash);
  return hash;
}

/**
 * Gives all that determines an agent's answer to an input: the agent, the step's mapping if it has one, the agent's
 * tools, and the model that its model's name stands for.
 *
 * @param own What stands for the agent itself.
 */
export function definitionOfAgent(
  agent: AgentMetadata,
  { toolbox, aliasOf }: { readonly toolbox?: Toolbox | undefined; readonly aliasOf?: string | undefined },
  { inputMap, with: constants, outputSchema }: Pick<CallSpec, "inputMap" | "with" | "outputSchema"> = {},
  own: object = partOfAgent(agent),
): Definition {
  const parts = [own];

  if (inputMap ?? constants ?? outputSchema) parts.push([inputMap, constants, outputSchema]);
  if (toolbox) {
    const tools = toolbox.tools.map(
      (tool) => versionOfTool(tool) ?? [tool.name, tool.description, tool.inputSchema, tool.handler],
    );
    parts.push([tools, toolbox.skillTexts]);
  }
  if (aliasOf !== undefined) parts.push({ aliasOf });
  return parts;
}

/** A tool that declares a version is known by that and its name alone. */
export function versionOfTool({ name, version }: ToolMetadata): object | undefined {
  return version === undefined ? undefined : { name, version };
}

function partOfAgent(agent: AgentMetadata): object {
  const { provider, model, objective, defaults, systemPrompt, inputSchema, buildPayload, handler } = agent;
  // Handlers made by one factory share their source, and only their names tell them apart.
  const name = handler && agent.safeName;
  const part = agentParts.get(agent) ?? [
    name,
    provider,
    model,
    objective,
    defaults,
    systemPrompt,
    inputSchema,
    buildPayload,
    handler,
  ];
  agentParts.set(agent, part);
  return part;
}

/** A step's definition, divided by what an edit of each part means. The steps inside it have definitions of their own. */
export interface StepDefinition {
  /** What it calls and how its input is made. An edit can change what it sends. */
  readonly calls: Definition;
  /** The options of its kind, such as a loop's limit. An edit changes how often the steps inside it run. */
  readonly parameters: Definition;
  /** Its own condition and those of its edges. An edit changes whether it runs. */
  readonly conditions: Definition;
}

/** @param describeTarget Gives the definition of each agent or tool. The default is all that determines its answer. */
export function definitionOfStep(
  step: PlannedStep,
  describeTarget: (target: Target) => Definition = (target) => target.definition,
): StepDefinition {
  const calls: object[] = [];
  const parameters: object[] = [];
  for (const action of step.actions) {
    for (const target of new Set([action.target, ...action.callees])) calls.push(...describeTarget(target));
    if (Object.keys(action.parameters).length > 0) parameters.push([asWritten(action.parameters)]);
  }
  for (const transform of step.transforms) calls.push([asWritten(transform)]);
  return { calls, parameters, conditions: step.conditions.map((condition) => [asWritten(condition)]) };
}

/** Gives an action's options, and the whole definitions of the steps inside it at any depth, without their ids. */
export function definitionWithin({ parameters, children }: PlannedAction): Definition {
  const inner = children.flatMap(({ steps }) => steps);
  return [
    [asWritten(parameters)],
    ...inner.flatMap((step) => [
      ...Object.values(definitionOfStep(step)).flat(),
      ...step.actions.flatMap(definitionWithin),
    ]),
  ];
}

/** Replaces each compiled expression, condition and transform with what the user wrote. */
function asWritten(part: unknown): unknown {
  if (Array.isArray(part)) return part.map(asWritten);
  if (part instanceof Object && "source" in part) return builtInName(part.source) ?? part.source;
  if (!isPlainObject(part)) return part;
  return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, asWritten(value)]));
}
