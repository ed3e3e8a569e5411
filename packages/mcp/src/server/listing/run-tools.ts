import type { Tool } from "@modelcontextprotocol/server";

const ID = { id: { type: "string", description: "The run's id, from an earlier reply." } };

const REDO_SCHEMA: Tool["inputSchema"] = {
  type: "object",
  properties: {
    ...ID,
    step: {
      type: "string",
      description:
        "The step's path, such as scenes[2]/picture, or scenes/picture for every item. Items count from 0.",
    },
    note: { type: "string", description: "What should change. It is added to the step's prompt." },
    set: { type: "object", description: "Inputs of the step to replace for this take, by name." },
    dryRun: { type: "boolean", description: "Only say what would be redone and what it would cost." },
  },
  required: ["id", "step"],
};

const DESCRIPTIONS = {
  runs_wait:
    "Waits for an unfinished run and gives its result. Call it again for as long as the run is still going.",
  runs_resume: "Carries on a paused or failed run. Steps that have succeeded are not paid for again.",
  runs_redo:
    "Buys a new take of one step of a run, and of the steps that read it. The other steps and the earlier takes are " +
    "kept. Each call costs money, so call it only when the person wants another take, and never to continue a run.",
  runs_cancel: "Cancels a run and its jobs. Work that is already done is still charged.",
};

export type RunTool = keyof typeof DESCRIPTIONS;

export function isRunTool(name: string): name is RunTool {
  return Object.hasOwn(DESCRIPTIONS, name);
}

export const RUN_TOOLS: readonly Tool[] = Object.entries(DESCRIPTIONS).map(([name, description]) => ({
  name,
  description,
  inputSchema: name === "runs_redo" ? REDO_SCHEMA : { type: "object", properties: ID, required: ["id"] },
}));
