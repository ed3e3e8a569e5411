import { isText } from "@replicate-agent/core/internal";
import { lookUpFor } from "../../compiler/planner.js";
import { toolTarget } from "../../compiler/target.js";
import { TOOL_SETTINGS } from "../../workflow/common-options.js";
import type { DefinedOptions } from "../../workflow/kind.js";
import type { StepKind } from "../kind.js";
import { ONE_CALL } from "./shared/call.js";

/** Calls a registered tool. */
export const toolKind: StepKind<"tool"> = {
  ...ONE_CALL,
  options: { tool: { form: "tool", description: "Calls a registered tool." } },
  settings: TOOL_SETTINGS,
  nameOf,
  draw: (options) => ({ label: nameOf(options) }),

  plan({ tool }, planner, settings) {
    const found = isText(tool)
      ? lookUpFor(settings, "tool", () => planner.registries.tools.require(tool))
      : tool;
    const target = toolTarget(found, settings);
    return { target, callees: [target], parameters: {} };
  },
};

function nameOf({ tool }: DefinedOptions<"tool">): string {
  return isText(tool) ? tool : tool.name;
}
