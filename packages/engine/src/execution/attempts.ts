import { outcomeOfError } from "../calls/outcome.js";
import type { RunScope } from "../calls/scopes.js";
import type { PlannedAction, PlannedStep } from "../compiler/plan.js";
import type { Target } from "../compiler/target.js";
import { sleep } from "../values/abort.js";
import { hasCode } from "../values/errors.js";
import { fallbackRecord } from "./fallback.js";
import type { AttemptResult } from "./kind.js";
import { runAction } from "./kind.js";
import type { Position } from "./position.js";
import type { StepExecution } from "./step-execution.js";

/** After these errors no retry or fallback may spend anything, since the user has to hear of them first. */
const FINAL = ["output_expired", "unauthenticated"];

/** Tries a step's own action as often as it may, and then its fallback. */
export async function attemptAll(
  position: Position,
  execution: StepExecution,
  actions: PlannedStep["actions"],
): Promise<AttemptResult> {
  const { run, cancellation } = position;
  const { path } = execution;
  const failed: Target[] = [];
  let { index, number } = resumePoint(run, execution, actions);
  let earlierMessage = "";

  for (;;) {
    const action = actions[index] as PlannedAction;
    const { retries, retryDelay } = action.target;
    // While another attempt may follow, a failure inside this one must not halt the steps around it.
    const mayFollow = number < retries || index + 1 < actions.length;
    const own = mayFollow
      ? { ...position, cancellation: cancellation.child(`${path} ${index}.${number}`) }
      : position;
    const result = await runAction(action, { position: own, execution, number, failed });
    const { outcome, target } = result;
    if (outcome.status !== "failed") return result;

    const error = { ...outcome.error, message: earlierMessage + outcome.error.message };
    const failure = { outcome: { status: "failed", error }, target } as const;
    // A retry of the same model would meet the same open breaker.
    const isRetry =
      number < retries && error.retryable && (error.code !== "circuit_open" || action.kind.name !== "call");
    const next = isRetry ? action : actions[index + 1];
    if (!next || execution.isReplaced || result.final || FINAL.includes(error.code)) return failure;
    if (cancellation.halted.aborted) return cutShort(position, failure);

    failed.push(target);
    [index, number] = isRetry ? [index, number + 1] : [index + 1, 0];
    const agent = next.target.agent.safeName;
    if (!isRetry) earlierMessage = `${error.message}\nThe fallback ${agent} failed too: `;
    run.journal.append(
      isRetry
        ? {
            type: "step.retrying",
            step: path,
            key: execution.keyOf(next.target),
            work: index,
            attempt: number,
          }
        : await fallbackRecord(run, action, next, execution),
    );
    run.emit?.({ type: "step.retrying", step: path, agent, error });

    try {
      if (isRetry) await sleep(retryDelay * 1000, cancellation.halted);
    } catch {
      return cutShort(position, failure);
    }
  }
}

/**
 * Ends a step that was halted while it had attempts left. A handled failure would be replayed on every resume, so such
 * a step is reported as stopped instead, and a resume uses the remaining attempts.
 */
function cutShort({ cancellation, failureHandling }: Position, failure: AttemptResult): AttemptResult {
  const { halted, interrupted } = cancellation;
  const isStopped = failureHandling || interrupted.aborted || hasCode(halted.reason, "drained");
  return isStopped ? { ...failure, outcome: outcomeOfError(halted.reason) } : failure;
}

/** A resume carries on with the attempt that the step had come to, or with a call that the step has in the journal. */
function resumePoint(
  { journal: { history } }: RunScope,
  execution: StepExecution,
  actions: readonly PlannedAction[],
): { index: number; number: number } {
  const reached = history.attempts.retrying(execution.path);
  const hasBegun = reached !== undefined || history.calls.hasAny(execution.path);
  const first = execution.fallback === "chosen" ? 1 : 0;
  const possible = [...actions.entries()].slice(first, execution.fallback === "unused" ? 1 : undefined);
  for (const [index, action] of hasBegun ? possible.reverse() : []) {
    const numbers = action.callees.flatMap((target) =>
      history.calls.of(execution.path, execution.keyOf(target)).map(({ intent }) => intent.attempt),
    );
    if (reached?.work === index && reached.key === execution.keyOf(action.target))
      numbers.push(reached.attempt);
    if (numbers.length > 0) return { index, number: Math.max(...numbers) };
  }
  return { index: first, number: 0 };
}
