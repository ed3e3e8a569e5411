import { isText } from "@replicate-agent/core/internal";
import { agentNamedBy, isAgentTemplate } from "../../compiler/agent-template.js";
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
  nameOf: (options) => (isAgentTemplate(options.agent) ? "agent" : nameOf(options)),
  draw: (options) => ({ label: nameOf(options) }),

  plan(options, planner, given) {
    const agentTemplate = isAgentTemplate(options.agent) ? options.agent : undefined;
    const settings = { ...given, agentTemplate };
    const agent = lookUpFor(settings, "agent", () =>
      resolveAgent(
        agentTemplate ? agentNamedBy(agentTemplate, planner.cell) : options.agent,
        planner.registries.agents,
      ),
    );
    if (!agent.handler && !agent.model && agent.objective !== undefined)
      return planObjective(agent, agent.objective, planner, settings);

    const target = planner.target(agent, settings);
    return { target, callees: [target], parameters: {} };
  },
};

function nameOf({ agent }: DefinedOptions<"agent">): string {
  return isText(agent) ? agent : agent.safeName;
}
