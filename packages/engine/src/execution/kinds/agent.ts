import { isText } from "@replicate-agent/core/internal";
import { lookUpFor } from "../../compiler/planner.js";
import { resolveAgent } from "../../compiler/target.js";
import { MODEL_SETTINGS } from "../../workflow/common-options.js";
import type { DefinedOptions } from "../../workflow/kind.js";
import type { StepKind } from "../kind.js";
import { planObjective } from "./route.js";
import { ONE_CALL } from "./shared/call.js";

/** Calls a registered agent or a model. An agent that leaves its model to the router is planned as a route. */
export const agentKind: StepKind<"agent"> = {
  ...ONE_CALL,
  options: {
    agent: { form: "agent", description: "Calls a registered agent, or a model such as owner/name." },
  },
  settings: MODEL_SETTINGS,
  nameOf,
  draw: (options) => ({ label: nameOf(options) }),

  plan(options, planner, settings) {
    const agent = lookUpFor(settings, "agent", () => resolveAgent(options.agent, planner.registries.agents));
    if (!agent.handler && !agent.model && agent.objective !== undefined)
      return planObjective(agent, agent.objective, planner, settings);

    const target = planner.target(agent, settings);
    return { target, callees: [target], parameters: {} };
  },
};

function nameOf({ agent }: DefinedOptions<"agent">): string {
  return isText(agent) ? agent : agent.safeName;
}
