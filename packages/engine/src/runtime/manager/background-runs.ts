import { assertOptions, rules } from "@replicate-agent/core";
import type { WorkflowDefinition } from "../../workflow/graph.js";
import type { StartOptions } from "../../workflow/running/options.js";
import type { Services } from "../executor.js";
import { eventsOf } from "../following/events.js";
import { CONTROLS, START, settingsOf } from "../options.js";
import { startRun } from "../start.js";
import type { StartRun } from "./execution.js";
import { Recovery } from "./recovery.js";
import type { RunManager } from "./run-manager.js";
import type { BackgroundRuns, StartedRun } from "./types.js";

const MANAGER: unique symbol = Symbol.for("replicate-agent.run-manager");

/** Gives the run manager behind a runtime. */
export function managerOf(runtime: BackgroundRuns): RunManager {
  return (runtime as BackgroundRuns & { [MANAGER]: RunManager })[MANAGER];
}

/** Checks the options of a run that is to go on in the background, and gives the function that starts it. */
export function managedStart(
  services: Services,
  workflow: WorkflowDefinition | string,
  given: unknown,
  options: StartOptions,
): StartRun {
  const draft = services.plans.get(workflow);
  const settings = settingsOf("start", options, START);
  return (controls) =>
    startRun(services, { draft, given, settings, options: { ...options, ...controls }, managed: true });
}

/** Makes a runtime's methods for runs in the background. */
export function backgroundRuns(manager: RunManager): BackgroundRuns {
  const { services } = manager;
  const recovery = new Recovery(manager);
  const start = async (
    workflow: WorkflowDefinition | string,
    given?: unknown,
    options: StartOptions = {},
  ): Promise<StartedRun> => {
    const begin = managedStart(services, workflow, given, options);
    if (typeof workflow !== "string") recovery.startedWorkflows.set(workflow.name, workflow);
    const execution = manager.execute(begin, options);
    return { id: await execution.started, result: execution.result };
  };

  const methods: BackgroundRuns = {
    start: start as BackgroundRuns["start"],
    events(id, options = {}) {
      assertOptions("events", options, { after: rules.count, signal: CONTROLS.signal });
      return eventsOf(services, id, options);
    },
    async recover(options = {}) {
      const { detach, drain, onEvent } = CONTROLS;
      const workflows = ["a list of workflows", Array.isArray] as const;
      assertOptions("recover", options, { workflows, detach, drain, onEvent, onLeft: rules.function });
      return recovery.recover(options);
    },
    shutdown: () => manager.shutDown(),
  };
  return Object.assign(methods, { [MANAGER]: manager });
}
