import { DefinitionError, ReplicateAgentError } from "@replicate-agent/core";
import { describeSite } from "../definition/site.js";
import type { Catalog } from "./catalog.js";
import type { Plan } from "./plan.js";
import type { Target } from "./target.js";

/** From the model that an agent names to the reference that the run calls. */
export type Pins = ReadonlyMap<string, string>;

export function pinKey({ agent }: Target): string {
  return `${agent.provider} ${agent.model}`;
}

/** Gives each target its model. An unknown model is left for the check to weigh; any other failure is thrown. */
export async function describeModels(plan: Plan, catalog: Catalog, pins?: Pins): Promise<void> {
  const describe = async (target: Target, model: string): Promise<void> => {
    try {
      target.model = await catalog.model(target.agent, pins?.get(pinKey(target)) ?? model);
    } catch (cause) {
      if (!ReplicateAgentError.isInstance(cause)) throw cause;
      const { code, message } = cause;
      if (code === "unknown_provider") {
        const site = { label: `agent "${target.agent.safeName}"`, origin: target.agent.origin };
        throw new DefinitionError(`${describeSite(site, "provider")}: ${message}`, { code, cause });
      }
      if (code !== "unknown_model") throw cause;
      target.unavailable = new DefinitionError(message, { code, cause });
    }
  };
  const targets = plan.steps.flatMap((step) => step.targets);
  await Promise.all(
    targets.flatMap((target) => (target.agent.model ? [describe(target, target.agent.model)] : [])),
  );
}
