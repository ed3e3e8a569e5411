import { errorInfo, messageOf } from "@replicate-agent/core";
import { AWAITING_APPROVAL } from "../calls/approvals.js";
import type { RunScope } from "../calls/scopes.js";
import { startScope } from "../compiler/expression-scope.js";
import { rootPosition } from "../execution/position.js";
import type { GraphOptions } from "../execution/run-graph.js";
import { questionId } from "../journal/questions.js";
import type { RunCreated } from "../journal/records.js";
import { inputPaths } from "../values/input-paths.js";
import type { RunResult } from "../workflow/running/result.js";
import type { Checkpoints } from "./checkpoints.js";
import { runToCompletion } from "./completion.js";
import type { Executor, Pass } from "./executor.js";
import { announceStart } from "./executor.js";
import { answerCollector, postAnswers } from "./following/mailbox.js";
import { listen } from "./listen.js";
import { releasingOnError } from "./open-run.js";

/** The default executor, which runs every step in this process. */
export const LOCAL_EXECUTOR: Executor = {
  isRemote: false,
  execute: runHere,
  attach: async () => undefined,
  async deliver(store, id, answers, until) {
    await postAnswers(store, id, answers, until);
    return true;
  },
  ended: async () => {},
};

async function runHere(pass: Pass): Promise<RunResult> {
  const { run, hold, checked, input, answer, controls, tracer } = pass;
  const { plan, checkpoints } = checked;
  const { history, secrets } = run.journal;
  const { inputDir = run.cwd, blanks } = history.created as RunCreated;

  const result = await releasingOnError(hold, async () => {
    if (answer) await run.journal.commit(answer);
    let isGoing = true;
    // A run that asks a person itself takes its answers only from that person.
    const collectAnswers = controls.onApproval ? undefined : answerCollector(run, () => isGoing);
    const stopListening = listen(run.cancellation, hold, controls, collectAnswers);
    announceStart(pass);
    const around = startScope(input, inputPaths(inputDir, run.settings.allowDirs), secrets.variable, blanks);
    const afterStep = checkpoints && checkpointWriter(run, checkpoints);
    const runOnce = (scope: RunScope): Promise<RunResult> =>
      runToCompletion(rootPosition(scope, tracer), plan, around, afterStep);
    return untilNoAnswerIsLeft(run, runOnce).finally(() => {
      isGoing = false;
      stopListening();
    });
  });

  await hold
    .release(result.status)
    .catch((cause) => run.notice(`The end of the run was not saved: ${messageOf(cause)}`));
  return result;
}

/**
 * Runs the workflow, and runs it again for as long as a person has answered a question that it has paused for, or
 * has asked for a new take. On workers, the run's workflow does the same.
 */
async function untilNoAnswerIsLeft(
  run: RunScope,
  runOnce: (run: RunScope) => Promise<RunResult>,
): Promise<RunResult> {
  const { journal, emit } = run;
  const withoutReplays: RunScope["emit"] = (event) => {
    if (event.type !== "step.succeeded" || event.reused !== "journal") emit?.(event);
  };

  for (let scope = run; ; scope = { ...run, emit: emit && withoutReplays }) {
    const { approvals = [], ...result } = await runOnce(scope);
    const openIds = new Set(journal.history.questions.open().map(questionId));
    const open = approvals.filter(({ question }) => openIds.has(question));
    if (open.length === approvals.length || result.error?.code !== AWAITING_APPROVAL)
      return { ...result, ...(open.length > 0 && { approvals: open }) };

    journal.append({ type: "run.started", settings: run.settings });
    run.approvals.waiting.length = 0;
    run.visitedSteps.clear();
    run.attendedCalls.clear();
  }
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
