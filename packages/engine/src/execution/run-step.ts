import { isDeepStrictEqual } from "node:util";
import type { NonSuccess } from "../calls/outcome.js";
import type { RunScope } from "../calls/scopes.js";
import { startScope } from "../compiler/expression-scope.js";
import type { PlannedStep } from "../compiler/plan.js";
import { calledAgentWasEdited, digestOfAgent } from "../compiler/resolve.js";
import type { Target } from "../compiler/target.js";
import type { StepRestored, StepSucceeded } from "../journal/records.js";
import type { StoredTake } from "../journal/take-history.js";
import { decode } from "../values/codec.js";
import { hashOf } from "../values/hash.js";
import { filesUnchanged } from "../values/local-file.js";
import { textOfGroup } from "../values/text.js";
import type { Reuse } from "../workflow/running/events.js";
import { attemptAll } from "./attempts.js";
import { TakeChooser } from "./choose-take.js";
import type { StepInputs } from "./conditions.js";
import { admitUnconditionally, testConditions } from "./conditions.js";
import { definitionError } from "./definition-error.js";
import { recallFallback } from "./fallback.js";
import { fingerprintOfTool } from "./fingerprint.js";
import type { Skipped, StepOutcome, Success } from "./outcomes.js";
import type { Position } from "./position.js";
import { StepExecution } from "./step-execution.js";

/** Tests a step's conditions, and then replays or runs it. It journals the outcome and tells the listener. */
export async function runStep(
  position: Position,
  step: PlannedStep,
  inputs: StepInputs,
): Promise<StepOutcome> {
  const { run, tracer } = position;
  const path = position.prefix + step.id;
  const work = (from: Position): Promise<StepOutcome> =>
    executeStep(from, path, step, inputs).catch((error) =>
      endWithout(from, path, { status: "failed", error: definitionError(error, step.location) }, undefined),
    );
  return tracer
    ? tracer.step(run, path, step, (inner) => work({ ...position, tracer: inner }))
    : work(position);
}

/** Runs a step that is in no graph, on this input. None of the input's text may name a local file. */
export async function runStandalone(
  position: Position,
  step: PlannedStep,
  input: unknown,
): Promise<Success | NonSuccess> {
  const around = startScope(input, () => undefined, position.run.journal.secrets.variable);
  const inputs: StepInputs = {
    edges: [],
    start: { value: input, trusted: false },
    scope: (previous) => ({ ...around, previous }),
  };
  return (await runStep(position, step, inputs)) as Success | NonSuccess;
}

/** @param finishesCall Whether a call in flight is finished before a take that has since been asked for is begun. */
async function executeStep(
  position: Position,
  path: string,
  step: PlannedStep,
  inputs: StepInputs,
  finishesCall: boolean = true,
): Promise<StepOutcome> {
  const { run } = position;
  const { journal } = run;
  run.visitedSteps.set(path, false);

  const restored = journal.history.restored.get(path);
  if (restored) return restore(run, step, inputs, restored);

  const decision = admitUnconditionally(step, inputs) ?? (await testConditions(run, path, step, inputs));
  if (decision.status === "skipped") return skip(run, path, decision);

  const execution = new StepExecution(run, path, step, decision, inputs, position.retake);
  const { takes } = journal.history;
  const mayHaveRetake = takes.hasChoices(path) || takes.waitingRequest(path) || !takes.retakes.isEmpty;
  if (step.callees.length > 0 && mayHaveRetake)
    await new TakeChooser(run, step, execution).choose(finishesCall);
  const [own, fallback] = step.actions;
  if (fallback) execution.fallback = await recallFallback(run, own, fallback, execution);
  const replayed = execution.isReplaced ? undefined : await replay(position, step, execution);
  if (replayed) return replayed;

  run.emit?.({ type: "step.started", step: path, kind: own.kind.name, agent: own.target.agent.safeName });
  const startedAt = performance.now();
  const within = execution.retake ? { ...position, retake: execution.retake.id } : position;
  const { outcome, target } = await attemptAll(within, execution, step.actions);
  if (execution.isReplaced && outcome.status === "failed")
    return executeStep(position, path, step, inputs, false);
  if (outcome.status !== "succeeded") return endWithout(position, path, outcome, execution.failureKey);

  const record = await recordOf(
    run,
    step,
    execution,
    target,
    outcome,
    Math.round(performance.now() - startedAt),
  );
  // A tool may have changed the world, so its result is on disk before anything follows. If that fails, the next call pauses.
  if (target.tool) await journal.commit(record).catch(() => {});
  else if (
    record.key !== "" ||
    !isDeepStrictEqual(journal.history.currentResults.get(path)?.value, record.value)
  )
    journal.append(record);

  if (execution.isReplaced) return executeStep(position, path, step, inputs, false);
  if (execution.retake) reportEqualTake(run, path);
  // If a file was changed while the call was in flight, the step runs again with the new content.
  if (!filesUnchanged(run.openFile, record.files)) return executeStep(position, path, step, inputs);
  return succeed(run, step, path, outcome, record.ms, outcome.cached ? "cache" : undefined);
}

/** A model with a fixed seed may give the same result again, and the user would wonder why nothing has changed. */
function reportEqualTake({ journal: { history }, notice }: RunScope, path: string): void {
  const take = history.currentTake(path);
  const hash = (each: StoredTake): string => hashOf(decode(each.success.value));
  const first = take && history.takes.of(path).find((other) => hash(other) === hash(take));
  if (!take || first === take) return;
  notice(
    `Take ${take.number} of ${path} is the same as take ${first?.number}, so nothing is made from it again.`,
    path,
  );
}

/** Gives the outcome that a checkpoint had for the step. */
function restore(run: RunScope, step: PlannedStep, inputs: StepInputs, restored: StepRestored): StepOutcome {
  const { step: path, value = null, group = {}, skip: reason } = restored;
  if (reason !== undefined)
    return skip(run, path, { status: "skipped", reason, passes: inputs.edges[0] ?? inputs.start });

  const members = run.journal.decode(group) as Pick<Success, "members" | "inner">;
  return succeed(
    run,
    step,
    path,
    { status: "succeeded", value: run.journal.decode(value), ...members },
    0,
    "checkpoint",
  );
}

/** Gives the outcome that the journal has for the step, if it still holds. */
async function replay(
  position: Position,
  step: PlannedStep,
  execution: StepExecution,
): Promise<StepOutcome | undefined> {
  const { run } = position;
  const { journal } = run;
  const { history } = journal;
  const { path } = execution;

  const { callees } = execution.fallback === "unused" ? step.actions[0] : step;
  for (const target of history.hasSucceeded(path) ? callees : []) {
    const successUnder = (key: string): StepSucceeded | undefined => history.success(path, key);
    const formerSuccess = (): StepSucceeded | undefined =>
      execution.retakeId ? undefined : execution.formerKeysOf(target).map(successUnder).find(Boolean);
    const past =
      successUnder(execution.keyOf(target)) ??
      formerSuccess() ??
      (target.tool && (await successWithSameInput(run, execution, target)));
    if (!past || !filesUnchanged(run.openFile, past.files) || (await calledAgentWasEdited(run.runtime, past)))
      continue;

    run.visitedSteps.set(path, true);
    for (const name of Object.keys({ ...past.agents, ...past.calledAgents })) position.onAgentCall?.(name);
    // After an edit that was undone, the journal must end on the value that is in use.
    if (history.currentResults.get(path) !== past) journal.append(past);
    return succeed(
      run,
      step,
      path,
      { status: "succeeded", value: journal.decode(past.value) },
      past.ms,
      "journal",
    );
  }

  const { failureKey } = execution;
  // Outside a group's member, a failure would halt the steps that the pass is for.
  const isMember = position.cancellation !== run.cancellation;
  const failure =
    failureKey &&
    ((position.failureHandling && history.attempts.handledFailure(path, failureKey)) ||
      (isMember && history.heldFailure(path, failureKey)) ||
      history.expiredFailure(path, failureKey));
  if (!failure) return undefined;
  run.emit?.({ type: "step.failed", step: path, error: failure });
  return { status: "failed", error: journal.secrets.reveal(failure) };
}

/** A tool has no entry in the table of calls, so after an edit its result is found by the input that it was given. */
async function successWithSameInput(
  run: RunScope,
  execution: StepExecution,
  target: Target,
): Promise<StepSucceeded | undefined> {
  const fingerprint = await fingerprintOfTool(run, execution, target);
  const successes = fingerprint ? run.journal.history.successesOf(execution.path) : [];
  const past = successes.findLast((success) => success.fingerprint === fingerprint);
  return past && { ...past, key: execution.keyOf(target) };
}

/** A step that calls nothing itself is worked out again on every pass, so its record has no key and is never replayed. */
async function recordOf(
  run: RunScope,
  step: PlannedStep,
  execution: StepExecution,
  target: Target,
  { value }: Success,
  ms: number,
): Promise<StepSucceeded> {
  const isCall = step.callees.includes(target);
  let calledAgents: Record<string, string> | undefined;
  for (const name of execution.calledAgents) {
    const digest = await digestOfAgent(run.runtime, name);
    if (digest !== undefined) calledAgents = { ...calledAgents, [name]: digest };
  }
  return {
    type: "step.succeeded",
    step: execution.path,
    key: isCall ? execution.keyOf(target) : "",
    value: run.journal.encode(value),
    ms,
    files: isCall ? execution.filesOf(target) : undefined,
    calledAgents,
    fingerprint: target.tool && (await fingerprintOfTool(run, execution, target)),
  };
}

function succeed(
  run: RunScope,
  { actions: [{ kind }] }: PlannedStep,
  step: string,
  success: Success,
  durationMs: number,
  reused: Reuse | undefined,
): Success {
  const { value } = success;
  run.emit?.({
    type: "step.succeeded",
    step,
    kind: kind.name,
    value,
    text: textOfGroup(success),
    durationMs,
    reused,
  });
  return success;
}

function skip(run: RunScope, step: string, skipped: Skipped): Skipped {
  // A decision that is replayed adds no record, but the journal must not end on a result that is no longer in use.
  if (run.journal.history.currentResults.has(step))
    run.journal.append({ type: "step.decided", step, key: "", live: [], skip: skipped.reason });
  run.emit?.({ type: "step.skipped", step, reason: skipped.reason });
  return skipped;
}

/** Ends a step that has no value. */
function endWithout(
  { run, failureHandling }: Position,
  path: string,
  outcome: NonSuccess,
  key: string | undefined,
): NonSuccess {
  const { journal } = run;
  const { status } = outcome;
  const error = { ...outcome.error, step: outcome.error.step ?? path };
  if (status === "failed")
    journal.append({
      type: "step.failed",
      step: path,
      error: journal.encodeError(error),
      key,
      tolerance: failureHandling,
    });
  else if (journal.history.currentResults.has(path)) journal.append({ type: "step.outdated", step: path });
  run.emit?.({ type: `step.${status}`, step: path, error });
  return { status, error };
}
