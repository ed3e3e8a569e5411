import type { FileValue } from "@replicate-agent/core";
import { type CheckResult, checkPlan } from "../compiler/check/check.js";
import type { CheckOptions } from "../compiler/check/context.js";
import type { Plan } from "../compiler/plan.js";
import type { Pins } from "../compiler/resolve.js";
import { resolveAgent } from "../compiler/target.js";
import type { LoneCall, RunSettings } from "../journal/records.js";
import { nameOfAction } from "../workflow/graph.js";
import { defaultId } from "../workflow/step-ids.js";
import { Checkpoints } from "./checkpoints.js";
import { fileOpener, type Services } from "./open-run.js";

// What a new run and a resume both do before they spend.

export interface Checked extends CheckResult {
  /** Equipped. */
  readonly plan: Plan;
  /** The local files that have been read, by path. */
  readonly opened: Map<string, FileValue>;
}

/** A workflow of one step, which takes the keys of an object input as its inputs. */
export function planLoneCall(services: Services, action: LoneCall): Plan {
  // Looked up first, so that the error for an unknown name speaks of no step.
  if (action.kind === "agent") resolveAgent(action.agent, services.agents);
  else services.tools.require(action.tool);
  const name = nameOfAction(action);
  return services.plans.of({
    name,
    shape: "sequence",
    steps: [{ id: defaultId(name), action, spreadsInput: true }],
    edges: [],
  });
}

type CheckRequest = Pick<CheckOptions, "input" | "cwd" | "allowDirs" | "inputDir" | "blanks" | "isDone"> & {
  readonly budget?: number | undefined;
  readonly opened?: Checked["opened"];
};

export async function equipAndCheck(
  services: Services,
  plan: Plan,
  { pins, ...request }: CheckRequest & { readonly pins?: Pins | undefined },
): Promise<Checked> {
  return checkEquipped(services, await services.plans.equipped(plan, pins), request);
}

/** A plan is equipped once, and can then be checked with any number of inputs. */
export async function checkEquipped(
  { totals, transforms }: Services,
  plan: Plan,
  { budget, opened = new Map(), ...options }: CheckRequest,
): Promise<Checked> {
  const budgeted = budget !== undefined || totals.length > 0;
  const conditionNames = transforms.conditionNames();
  const result = await checkPlan(plan, {
    budgeted,
    openFile: fileOpener(opened),
    conditionNames,
    ...options,
  });
  return { plan, opened, ...result };
}

export function checkpointsFor(
  { catalog }: Services,
  plan: Plan,
  input: unknown,
  { checkpointDir }: RunSettings,
): Checkpoints | undefined {
  return checkpointDir === undefined
    ? undefined
    : new Checkpoints(checkpointDir, plan, input, catalog.offline);
}
