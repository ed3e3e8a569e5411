import { isDeepStrictEqual } from "node:util";
import { errorInfo, messageOf } from "@replicate-agent/core";
import { runOnCluster } from "../cluster/hand-over.js";
import { startScope } from "../compiler/expression-scope.js";
import { outlineOf } from "../compiler/outline.js";
import type { GraphOptions } from "../execution/run-graph.js";
import type { ApprovalAnswered } from "../journal/records.js";
import type { RunHold } from "../journal/store.js";
import { inputPaths } from "../values/input-paths.js";
import type { Checkpoints } from "./checkpoints.js";
import { listen } from "./listen.js";
import { type LiveRun, pinModels, type Services } from "./open-run.js";
import type { Checked } from "./prepare.js";
import { finishPass } from "./run-locally.js";
import { traced, traceRun } from "./tracing/tracing.js";
import type { InnerControls, RunResult } from "./types.js";

/** A run that has passed its check. */
export interface Execution {
  readonly checked: Checked;
  readonly input: unknown;
  readonly checkpoints: Checkpoints | undefined;
  readonly resumed: boolean;
  /** What a person has said, if that is why the run goes on. */
  readonly answer?: ApprovalAnswered | undefined;
}

/** Takes a held run as far as it will go, and releases it. */
export async function execute(
  services: Services,
  run: LiveRun,
  hold: RunHold,
  execution: Execution,
  controls: InnerControls,
): Promise<RunResult> {
  const { catalog, cluster } = services;
  const { checked, input, resumed, answer } = execution;
  const { plan, warnings } = checked;
  const { journal } = run;
  if (answer && !cluster) await releasingOnError(hold, () => journal.commit(answer));
  if (resumed) await run.files.removeTemp(true);
  journal.append({ type: "run.started", settings: run.settings });
  const outline = outlineOf(plan);
  if (!resumed || !isDeepStrictEqual(outline, journal.history.outline))
    journal.append({ type: "run.outlined", steps: outline });
  pinModels(journal, plan.callees);
  for (const [name, marks] of journal.secrets.variableMarks) {
    const isNew = !journal.history.secretsRead.some(
      (read) => read.name === name && read.marks[0] === marks[0],
    );
    if (isNew) journal.append({ type: "secret.read", name, marks });
  }
  const announce = (): void => {
    if (!run.isWatched) return;
    const steps = plan.steps.map(({ id }) => id);
    run.emit({
      type: "run.started",
      workflow: plan.workflow.name,
      input: journal.secrets.hideInput(input),
      steps,
      offline: catalog.offline,
      resumed,
    });
    for (const warning of warnings) run.notice(warning);
  };
  const result = await traceRun(run.id, plan.workflow.name, (tracing) =>
    cluster
      ? runOnCluster(services, cluster, { run, hold, execution, controls, announce, parent: tracing?.parent })
      : runHere({ run: tracing ? traced(run, tracing) : run, hold, execution, controls, announce }),
  );
  run.emit({ type: "run.finished", ...result });
  return result;
}

/** A pass that is ready to begin. */
export interface Launch {
  readonly run: LiveRun;
  readonly hold: RunHold;
  readonly execution: Execution;
  readonly controls: InnerControls;
  /** Tells the listener that it has begun. */
  announce(): void;
}

async function runHere({ run, hold, execution, controls, announce }: Launch): Promise<RunResult> {
  const { checked, input, checkpoints } = execution;
  const { history } = run.journal;
  const stopListening = listen(run.stops, hold, controls);
  announce();
  let result: RunResult;
  try {
    result = await finishPass(run, {
      plan: checked.plan,
      around: startScope(
        input,
        inputPaths(history.created?.inputDir ?? run.cwd, run.settings.allowDirs),
        run.journal.secrets.variable,
        history.created?.blanks,
      ),

      afterStep: checkpoints && checkpointer(run, checkpoints),
    });
  } catch (error) {
    await hold.release();
    throw error;
  } finally {
    stopListening();
  }
  await hold
    .release(result.status)
    .catch((cause) => run.notice(`The end of the run was not saved: ${messageOf(cause)}`));
  return result;
}

export async function releasingOnError<T>(hold: RunHold, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    await hold.release();
    throw error;
  }
}

function checkpointer(run: LiveRun, checkpoints: Checkpoints): GraphOptions["afterStep"] {
  return async ({ id, position }, outcome) => {
    try {
      await checkpoints.write(run.id, position, outcome, run.journal.secrets);
      return outcome;
    } catch (thrown) {
      const error = errorInfo(thrown);
      run.emit({ type: "step.paused", step: id, error });
      return { status: "paused", error };
    }
  };
}
