import { isDeepStrictEqual } from "node:util";
import { DefinitionError, hasJobs, ReplicateAgentError } from "@replicate-agent/core";
import { describeSite } from "../workflow/source-location.js";
import type { Catalog } from "./catalog.js";
import type { Target } from "./target.js";
import { type ToolSources, toolboxFor, usesTools } from "./toolbox.js";

/** From the model that an agent names to the reference that the run calls. */
export type Pins = Pick<ReadonlyMap<string, string>, "get">;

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
        Object.assign(target, await modelFor(target, equipment.catalog, pins));
    }),
  );
}

/** Whether targets without tools have the models that they would be given now. */
export async function haveModels(
  targets: readonly Target[],
  catalog: Catalog,
  pins?: Pins,
): Promise<boolean> {
  const isCurrent = async (target: Target): Promise<boolean> => {
    const { model, unavailable } = await modelFor(target, catalog, pins);
    return !unavailable && !target.unavailable && isDeepStrictEqual(model, target.model);
  };
  const modelled = targets.filter(({ agent }) => agent.model !== undefined);
  return modelled.length === 0 || (await Promise.all(modelled.map(isCurrent))).every(Boolean);
}

async function modelFor(
  target: Target,
  catalog: Catalog,
  pins: Pins | undefined,
): Promise<Pick<Target, "model" | "unavailable">> {
  const { agent } = target;
  try {
    const model = await catalog.model(agent, pins?.get(pinKey(target)) ?? (agent.model as string));
    // A handler's model is described only to learn that it exists: the handler takes the step's input.
    return agent.handler ? {} : { model };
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
    return { unavailable: new DefinitionError(message, { code, cause }) };
  }
}
