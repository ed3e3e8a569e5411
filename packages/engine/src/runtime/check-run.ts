import type { FileValue } from "@replicate-agent/core";
import type { RuntimeScope } from "../calls/scopes.js";
import type { CheckResult } from "../compiler/check/check.js";
import { checkPlan } from "../compiler/check/check.js";
import type { CheckOptions } from "../compiler/check/context.js";
import type { Plan, ResolvedPlan } from "../compiler/plan.js";
import { resolveAgent } from "../compiler/target.js";
import type { LoneCall } from "../journal/records.js";
import { fileOpener } from "../values/local-file.js";
import { defineSteps } from "../workflow/define-steps.js";
import type { Step } from "../workflow/graph.js";
import { chainOf } from "../workflow/graph.js";
import type { RunSettings } from "../workflow/running/options.js";
import { Checkpoints } from "./checkpoints.js";
import type { RunSetup } from "./open-run.js";

// This module has what a new run, a resume and a row of a batch all do before they spend anything.

export interface CheckedRun extends CheckResult, RunSetup {
  readonly plan: ResolvedPlan;
  readonly checkpoints?: Checkpoints | undefined;
}

export type CheckRequest = Pick<
  CheckOptions,
  "input" | "cwd" | "inputDir" | "blanks" | "isDone" | "history"
> & {
  readonly settings: RunSettings;
  readonly openedFiles?: Map<string, FileValue>;
};

/** Plans a workflow of one step, which takes the keys of an object input as its inputs. */
export function draftLoneCall(runtime: RuntimeScope, call: LoneCall): Plan {
  // The name is looked up first, so that the error for an unknown one speaks of no step.
  if (call.kind === "agent") resolveAgent(call.agent, runtime.agents);
  else runtime.tools.require(call.tool);

  const [step] = defineSteps([call.kind === "agent" ? { agent: call.agent } : { tool: call.tool }]) as [Step];
  return runtime.plans.get({ name: step.action.name, ...chainOf([{ ...step, spreadsInput: true }]) });
}

/** Checks one input. A plan is resolved once, and can then be checked with any number of inputs. */
export async function checkRun(
  { sharedBudgets, transforms }: RuntimeScope,
  plan: ResolvedPlan,
  { settings, openedFiles = new Map(), ...options }: CheckRequest,
): Promise<CheckedRun> {
  const result = await checkPlan(plan, {
    ...options,
    allowDirs: settings.allowDirs,
    budgeted: settings.budget !== undefined || sharedBudgets.some(({ unit }) => unit !== "calls"),
    openFile: fileOpener(openedFiles),
    conditionNames: transforms.conditionNames(),
  });
  return { ...result, plan, settings, cwd: options.cwd, openedFiles };
}

export function checkpointsFor(
  { catalog }: RuntimeScope,
  plan: Plan,
  input: unknown,
  { checkpointDir }: RunSettings,
): Checkpoints | undefined {
  return checkpointDir === undefined
    ? undefined
    : new Checkpoints(checkpointDir, plan, input, catalog.offline);
}
