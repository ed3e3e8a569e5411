import { errorInfo, messageOf } from "@replicate-agent/core";
import type { RunScope } from "../calls/scopes.js";
import { startScope } from "../compiler/expression-scope.js";
import { rootPosition } from "../execution/position.js";
import type { GraphOptions } from "../execution/run-graph.js";
import type { RunCreated } from "../journal/records.js";
import { inputPaths } from "../values/input-paths.js";
import type { RunResult } from "../workflow/running/result.js";
import type { Checkpoints } from "./checkpoints.js";
import { runToCompletion } from "./completion.js";
import type { Executor, Pass } from "./executor.js";
import { announceStart } from "./executor.js";
import { listen } from "./listen.js";
import { releasingOnError } from "./open-run.js";

/** The default executor, which runs every step in this process. */
export const LOCAL_EXECUTOR: Executor = {
  isRemote: false,
  execute: runHere,
  attach: async () => undefined,
  ended: async () => {},
};

async function runHere(pass: Pass): Promise<RunResult> {
  const { run, hold, checked, input, answer, controls, tracer } = pass;
  const { plan, checkpoints } = checked;
  const { history, secrets } = run.journal;
  const { inputDir = run.cwd, blanks } = history.created as RunCreated;

  const result = await releasingOnError(hold, async () => {
    if (answer) await run.journal.commit(answer);
    const stopListening = listen(run.cancellation, hold, controls);
    announceStart(pass);
    const around = startScope(input, inputPaths(inputDir, run.settings.allowDirs), secrets.variable, blanks);
    const afterStep = checkpoints && checkpointWriter(run, checkpoints);
    return runToCompletion(rootPosition(run, tracer), plan, around, afterStep).finally(stopListening);
  });

  await hold
    .release(result.status)
    .catch((cause) => run.notice(`The end of the run was not saved: ${messageOf(cause)}`));
  return result;
}

/** A checkpoint that cannot be written pauses the run. */
function checkpointWriter(run: RunScope, checkpoints: Checkpoints): GraphOptions["afterStep"] {
  return async ({ id, index }, outcome) => {
    try {
      await checkpoints.write(run.id, index, outcome, run.journal.secrets);
      return outcome;
    } catch (thrown) {
      const error = errorInfo(thrown);
      run.emit?.({ type: "step.paused", step: id, error });
      return { status: "paused", error };
    }
  };
}
