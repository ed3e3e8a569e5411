import { setImmediate } from "node:timers/promises";
import { errorInfo, ReplicateAgentError } from "@replicate-agent/core";
import { findRuns, historyOf } from "../../journal/find-runs.js";
import type { History } from "../../journal/history.js";
import type { StoredRun } from "../../journal/store.js";
import { wasCutShort } from "../../journal/unfinished.js";
import { hasCode } from "../../values/errors.js";
import type { WorkflowDefinition } from "../../workflow/graph.js";
import { assertUnedited } from "../edits.js";
import { safeListener } from "../listeners.js";
import { inspectStopped, resumeStopped } from "../resume.js";
import type { RunManager } from "./run-manager.js";
import type { RecoverOptions, StartedRun } from "./types.js";

/** A run that has ended this many processes in a row, with nothing done, is assumed to end any process. */
const MAX_FRUITLESS_RECOVERIES = 3;

/** Finds the background runs that were cut short, and carries them on. It is cheap to do again and again. */
export class Recovery {
  /** The latest workflow of each name that `start()` was given, since it may not be registered. */
  readonly startedWorkflows: Map<string, WorkflowDefinition> = new Map();
  /** The stopped runs that need nothing, each with its state at the time, so that their journals are not read again. */
  private settled = new Map<string, string>();

  constructor(private readonly manager: RunManager) {}

  async recover(options: RecoverOptions): Promise<StartedRun[]> {
    const { store, catalog } = this.manager.services;
    const stopped = await findRuns(store, { status: ["interrupted", "paused"] });
    const settled = new Map<string, string>();
    const due: StoredRun[] = [];
    for (const run of stopped.filter(({ offline }) => offline === catalog.offline).reverse()) {
      const state = `${run.status} ${run.updatedAt}`;
      const need = this.settled.get(run.id) === state ? "nothing" : await this.needOf(run);
      if (need === "nothing") settled.set(run.id, state);
      else if (need === "resume") due.push(run);
    }
    this.settled = settled;

    const onLeft = safeListener("onLeft", ([id, error]: [string, unknown]) =>
      options.onLeft?.(id, errorInfo(error)),
    );
    const resumed = due.map((run) =>
      this.carryOn(run, options).catch((error) => {
        if (!hasCode(error, "run_held", "unknown_run", "row_replaced", "shutting_down"))
          onLeft([run.id, error]);
        return [];
      }),
    );
    return (await Promise.all(resumed)).flat();
  }

  private async needOf({ id, status, batch }: StoredRun): Promise<"resume" | "nothing" | "unknown"> {
    // The rows of a large batch are many journals to read, so other work gets a turn in between.
    await setImmediate();
    const history = await historyOf(this.manager.services.store, id);
    const { passes, isManaged, ending } = history;
    if (passes === 0) return batch === undefined ? "unknown" : "nothing";
    // A run that is paused with no end in its journal is one that the workers have refused.
    if (!isManaged || (status === "paused" && !ending)) return "nothing";
    if (wasCutShort(history)) return "resume";
    if (status === "paused") return "nothing";
    await this.saveStatus(id).catch(
      (error) => hasCode(error, "run_held", "unknown_run") || Promise.reject(error),
    );
    return "unknown";
  }

  /** Gives a run the status that its journal ends on, which a kill has kept from being saved. */
  private async saveStatus(id: string): Promise<void> {
    const { store } = this.manager.services;
    const hold = await store.hold(id);
    const history = await historyOf(store, id).catch(() => undefined);
    await hold.release(history?.ending?.status);
  }

  private async carryOn(
    run: StoredRun,
    { workflows = [], detach, drain, onEvent }: RecoverOptions,
  ): Promise<StartedRun[]> {
    const { id } = run;
    const { manager } = this;
    const named = [...workflows, this.startedWorkflows.get(run.workflow) ?? []].flat();
    const workflow = await this.unchangedWorkflow(
      id,
      named.filter(({ name }) => name === run.workflow),
    );
    const execution = manager.execute(
      (controls) => resumeStopped(manager.services, id, {}, { ...controls, workflow }, { isRecovery: true }),
      { detach, drain, onEvent },
    );
    await execution.started;
    return [{ id, result: execution.result }];
  }

  /** Gives the one of these workflows that the run was last run with, or nothing if that is the registered one. */
  private async unchangedWorkflow(
    id: string,
    candidates: readonly WorkflowDefinition[],
  ): Promise<WorkflowDefinition | undefined> {
    let firstError: unknown;
    for (const workflow of [...candidates, undefined]) {
      try {
        const stopped = await inspectStopped(this.manager.services, id, {}, { workflow });
        assertMakesProgress(id, stopped.history);
        await assertUnedited(stopped);
        return workflow;
      } catch (error) {
        firstError ??= error;
      }
    }
    throw firstError;
  }
}

function assertMakesProgress(id: string, { fruitlessRecoveries }: History): void {
  if (fruitlessRecoveries < MAX_FRUITLESS_RECOVERIES) return;
  throw new ReplicateAgentError(
    `Run ${id} was recovered ${fruitlessRecoveries} times, and each time its process died before any step had finished. Resume it to try again.`,
    { code: "crash_loop" },
  );
}
