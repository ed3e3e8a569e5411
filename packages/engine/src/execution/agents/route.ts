import { messageOf } from "@replicate-agent/core";
import { circuitOf } from "../../calls/breakers.js";
import type { WorkOf } from "../../compiler/plan.js";
import { isEstimated } from "../../compiler/pricing.js";
import type { Target } from "../../compiler/target.js";
import type { Attempt } from "../attempts.js";
import type { RunContext } from "../position.js";
import type { Visit } from "../step-execution.js";
import { attemptTarget } from "./attempt-target.js";

/** One attempt at the agent that the router picks. A retry goes to one that has not failed this step, if there is one. */
export async function attemptRoute(
  run: RunContext,
  visit: Visit,
  work: WorkOf<"route">,
  attempt: number,
  failed: readonly Target[],
): Promise<Attempt> {
  const { journal } = run;
  const { path: step } = visit;
  const chosen = journal.history.routed(step, attempt);
  const hasCall = (target: Target): boolean =>
    journal.history.calls.of(step, visit.keyOf(target)).some(({ intent }) => intent.attempt === attempt);
  const past =
    work.candidates.find(hasCall) ?? work.candidates.find((target) => visit.keyOf(target) === chosen?.key);
  if (past) return attemptTarget(run, visit, past, attempt);

  const objections = await Promise.all(work.candidates.map((target) => objectionTo(run, visit, target)));
  const able = work.candidates.filter((_, index) => objections[index] === undefined);
  const healthy = able.filter(({ model }) => !model || !run.breakers.isOpen(circuitOf(model)));
  if (healthy.length === 0) {
    const reasons = work.candidates.map(
      (target, index) => `${nameOf(target)}: ${objections[index] ?? "its breaker is open."}`,
    );
    const message = `No agent tagged ${work.tags.join(", ")} can take this step. ${reasons.join(" ")}`;
    const error = { code: "no_route", message, retryable: able.length > 0 };
    return { outcome: { status: "failed", error }, target: work.target, final: able.length === 0 };
  }
  const untried = healthy.filter((target) => !failed.includes(target));
  const open = untried.length > 0 ? untried : healthy;
  const { index, reason } = await run.router.choose(
    open.map(({ learnsAs, agent }) => learnsAs ?? agent),
    work.optimize,
    step,
  );
  const target = open[index] as Target;
  const agent = nameOf(target);
  journal.append({ type: "step.routed", step, key: visit.keyOf(target), attempt, agent, reason });
  run.emit({ type: "step.routed", step, agent, reason });
  return attemptTarget(run, visit, target, attempt);
}

async function objectionTo(
  { budget }: RunContext,
  visit: Visit,
  target: Target,
): Promise<string | undefined> {
  if (target.unavailable) return target.unavailable.message;
  if (budget.limited && !isEstimated(target)) {
    return "it has no estimate, which a budget needs.";
  }
  try {
    await visit.input(target);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function nameOf({ learnsAs, agent }: Target): string {
  return (learnsAs ?? agent).safeName;
}
