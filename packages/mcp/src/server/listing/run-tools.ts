import type { Tool } from "@modelcontextprotocol/server";

const DESCRIPTIONS = {
  runs_wait:
    "Waits for an unfinished run and gives its result. Call it again for as long as the run is still going.",
  runs_resume: "Carries on a paused or failed run. Steps that have succeeded are not paid for again.",
  runs_cancel: "Cancels a run and its jobs. Work that is already done is still charged.",
};

export type RunTool = keyof typeof DESCRIPTIONS;

export function isRunTool(name: string): name is RunTool {
  return Object.hasOwn(DESCRIPTIONS, name);
}

export const RUN_TOOLS: readonly Tool[] = Object.entries(DESCRIPTIONS).map(([name, description]) => ({
  name,
  description,
  inputSchema: {
    type: "object",
    properties: { id: { type: "string", description: "The run's id, from an earlier reply." } },
    required: ["id"],
  },
}));
