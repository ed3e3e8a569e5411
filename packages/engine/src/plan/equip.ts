import { DefinitionError, hasJobs, ReplicateAgentError } from "@replicate-agent/core";
import { describeSite } from "../definition/site.js";
import { type ToolSources, toolboxFor, usesTools } from "../tools/toolbox.js";
import type { Catalog } from "./catalog.js";
import type { Target } from "./target.js";

/** From the model that an agent names to the reference that the run calls. */
export type Pins = ReadonlyMap<string, string>;

export interface Equipment extends ToolSources {
  readonly catalog: Catalog;
}

export function pinKey({ agent }: Target): string {
  return `${agent.provider} ${agent.model}`;
}

/** Gives each target its model and its tools. An unknown model is left for the check to weigh; any other failure is thrown. */
export async function equip(targets: readonly Target[], equipment: Equipment, pins?: Pins): Promise<void> {
  const needy = targets.filter(({ agent }) => agent.model !== undefined || usesTools(agent));
  await Promise.all(
    needy.map(async (target) => {
      if (usesTools(target.agent)) {
        target.toolbox = await toolboxFor(target.agent, equipment);
        target.definition += target.toolbox.definition;
      }
      if (target.agent.model !== undefined)
        await describe(target, equipment.catalog, pins?.get(pinKey(target)) ?? target.agent.model);
    }),
  );
}

async function describe(target: Target, catalog: Catalog, reference: string): Promise<void> {
  const { agent } = target;
  try {
    const model = await catalog.model(agent, reference);
    // A handler's model is described only to learn that it exists: the handler takes the step's input.
    if (!agent.handler) target.model = model;
  } catch (cause) {
    if (!ReplicateAgentError.isInstance(cause)) throw cause;
    const { code, message } = cause;
    if (code === "unknown_provider") {
      const site = { label: `agent "${agent.safeName}"`, origin: agent.origin };
      throw new DefinitionError(`${describeSite(site, "provider")}: ${message}`, { code, cause });
    }
    // A server without jobs that is down costs nothing to do without, if a condition or a fallback allows it.
    const isDown = code === "unreachable" && !hasJobs(catalog.provider(agent.provider));
    if (code !== "unknown_model" && !isDown) throw cause;
    target.unavailable = new DefinitionError(message, { code, cause });
  }
}
