import { stopped } from "../calls/call.js";
import { hasCode } from "../calls/cancellation.js";
import { calleesOf, type PlannedStep, type Work } from "../compiler/plan.js";
import type { Target } from "../compiler/target.js";
import { sleep } from "../values/abort.js";
import { attemptTarget } from "./agents/attempt-target.js";
import { attemptRoute } from "./agents/route.js";
import { attemptConstruct } from "./kinds/construct.js";
import type { RunContext, Stop, Success } from "./position.js";
import type { Visit } from "./step-execution.js";

export interface Attempt {
  readonly outcome: Success | Stop;
  readonly target: Target;
  /** The fault is in the workflow and not in the agent, so no retry or fallback follows. */
  readonly final?: boolean;
}

/** Which of a step's works, and which attempt at it. */
interface Point {
  readonly index: number;
  readonly attempt: number;
}

/** After these, no retry or fallback may spend: the user has to hear of them first. */
const FINAL = ["output_expired", "unauthenticated"];

/** Tries the step's own work as often as it may, then its fallback. */
export function attemptAll(run: RunContext, visit: Visit, works: PlannedStep["works"]): Promise<Attempt> {
  const point = resumePoint(run, visit, works);
  return works.length === 1 && works[0].target.retries === 0
    ? attemptOnce(run, visit, works[0], point.attempt, [])
    : attemptInTurn(run, visit, works, point);
}

async function attemptInTurn(
  run: RunContext,
  visit: Visit,
  works: PlannedStep["works"],
  { index, attempt }: Point,
): Promise<Attempt> {
  const { journal, stops } = run;
  const { path } = visit;
  const failed: Target[] = [];
  let before = "";
  for (;;) {
    const work = works[index] as Work;
    const { retries, retryDelay } = work.target;
    const mayFollow = attempt < retries || index + 1 < works.length;
    // While another attempt may follow, a failure inside this one must not halt the steps around it.
    const result = await attemptOnce(
      mayFollow ? { ...run, stops: stops.scoped(`${path} ${index}.${attempt}`) } : run,
      visit,
      work,
      attempt,
      failed,
    );
    const { outcome, target } = result;
    if (outcome.status !== "failed") return result;
    const error = { ...outcome.error, message: before + outcome.error.message };
    const failure = { outcome: { status: "failed", error }, target } as const;
    const again =
      attempt < retries && error.retryable && (error.code !== "circuit_open" || work.kind !== "call");
    const next = again ? work : works[index + 1];
    if (!next || result.final || FINAL.includes(error.code)) return failure;
    // A failure that the run goes on from would stand for good, so with attempts left it is not one yet.
    const cutShort = (): Attempt =>
      run.tolerance || stops.interrupted.aborted || hasCode(stops.halted.reason, "drained")
        ? { ...failure, outcome: stopped(stops.halted.reason) }
        : failure;
    if (stops.isHalted) return cutShort();

    failed.push(target);
    [index, attempt] = again ? [index, attempt + 1] : [index + 1, 0];
    const agent = next.target.agent.safeName;
    if (!again) before = `${error.message}\nThe fallback ${agent} failed too: `;
    journal.append({
      type: "step.retrying",
      step: path,
      key: visit.keyOf(next.target),
      work: index,
      attempt,
    });
    run.emit({ type: "step.retrying", step: path, agent, error });
    try {
      if (again) await sleep(retryDelay * 1000, stops.halted);
    } catch {
      return cutShort();
    }
  }
}

function attemptOnce(
  run: RunContext,
  visit: Visit,
  work: Work,
  attempt: number,
  failed: readonly Target[],
): Promise<Attempt> {
  if (work.kind === "call") return attemptTarget(run, visit, work.target, attempt);
  return work.kind === "route"
    ? attemptRoute(run, visit, work, attempt, failed)
    : attemptConstruct(run, visit, work);
}

/** A resume carries on with the attempt that the step had come to, or with a call that it has in the journal. */
function resumePoint({ journal: { history } }: RunContext, visit: Visit, works: readonly Work[]): Point {
  const reached = history.retrying(visit.path);
  if (!reached && !history.calls.hasAny(visit.path)) return { index: 0, attempt: 0 };
  for (let index = works.length - 1; index >= 0; index -= 1) {
    const work = works[index] as Work;
    const attempts = calleesOf(work).flatMap((target) =>
      history.calls.of(visit.path, visit.keyOf(target)).map(({ intent }) => intent.attempt),
    );
    if (reached?.work === index && reached.key === visit.keyOf(work.target)) attempts.push(reached.attempt);
    if (attempts.length > 0) return { index, attempt: Math.max(...attempts) };
  }
  return { index: 0, attempt: 0 };
}
