import { InputError } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import type { Guard } from "../../compiler/conditions.js";
import { evaluate, type Scope } from "../../compiler/expression-scope.js";
import type { WorkOf } from "../../compiler/plan.js";
import { hashOf } from "../../values/hash.js";
import { describeValue } from "../../values/text.js";
import { readingOf, refusalOf } from "../conditions.js";
import { finalFlow, stopOf, successOf } from "../outcomes.js";
import type { RunContext, Stop, Success } from "../position.js";
import { type Outcomes, runGraph, scopeAt, viewsAt } from "../run-graph.js";

/** Runs rounds until the condition holds or the limit is reached. Each round starts from the value of the one before. */
export async function runLoop(
  run: RunContext,
  path: string,
  { body, until, maxIterations, best }: WorkOf<"loop">,
  scope: Scope,
): Promise<Success | Stop> {
  const end = body.steps.length;
  let previous: Outcomes = [];
  let flow = scope.flow;
  let kept: { readonly success: Success; readonly score: number } | undefined;
  for (let iteration = 0; iteration < maxIterations; iteration += 1) {
    const round = `${path}[${iteration}]`;
    const locals = { ...scope.locals, iteration: { value: iteration, fromPerson: true } };
    const around = scopeAt(body, previous, end, { ...scope, locals }, flow);
    const outcomes = await runGraph({ ...run, prefix: `${round}/` }, body, around);
    const stop = stopOf(run, outcomes);
    if (stop) return stop;
    previous = outcomes;
    flow = finalFlow(body, outcomes, flow);

    const after = scopeAt(body, outcomes, end, around, flow);
    const score = best ? scoreOf(best, after) : 0;
    // Of equal rounds, the later has had more advice.
    if (!kept || score >= kept.score)
      kept = { score, success: { ...successOf(flow), inner: viewsAt(body, outcomes, end) } };
    if (until && (await holds(run, round, until, after))) return kept.success;
  }
  if (until)
    run.notice(`${path} reached its limit of ${maxIterations} rounds with ${until.name} still false.`, path);
  return kept?.success as Success;
}

/** A function's verdict is journalled, since it might come out otherwise on a resume. */
async function holds({ journal }: RunContext, round: string, until: Guard, scope: Scope): Promise<boolean> {
  const key = until.hook && hashOf(readingOf(until, scope));
  const past = key === undefined ? undefined : journal.recall(round, key);
  if (past) return past.value === true;
  const verdict = (await refusalOf(until, scope)) === undefined;
  if (key !== undefined) journal.note(round, key, verdict);
  return verdict;
}

function scoreOf(best: CompiledExpression, scope: Scope): number {
  const score = evaluate(best, scope);
  if (typeof score === "number") return score;
  throw new InputError(`best needs a number, but ${best.source} is ${describeValue(score)}.`, {
    code: "type_mismatch",
  });
}
