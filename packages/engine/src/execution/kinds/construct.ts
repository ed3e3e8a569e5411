import { stopped } from "../../calls/call.js";
import { hasCode } from "../../calls/cancellation.js";
import { accept } from "../../calls/replies/accept.js";
import { evaluate, readOnlyInput, type Scope, startScope } from "../../compiler/expression-scope.js";
import type { Construct, WorkOf } from "../../compiler/plan.js";
import type { Attempt } from "../attempts.js";
import { mistake } from "../definition-error.js";
import { inside, withGrant } from "../nesting.js";
import { concludeWorkflow } from "../outcomes.js";
import type { RunContext, Stop, Success } from "../position.js";
import { runGraph } from "../run-graph.js";
import type { Visit } from "../step-execution.js";
import { runApproval } from "./approval.js";
import { runForeach, runParallel } from "./groups.js";
import { runLoop } from "./loop.js";

/** One attempt at a step that calls nothing itself. What it throws is a mistake in the workflow. */
export async function attemptConstruct(run: RunContext, visit: Visit, work: Construct): Promise<Attempt> {
  const { target } = work;
  try {
    const outcome = await runConstruct(inside(run, visit.path, target), visit, work);
    if (outcome.status !== "succeeded" || !target.outputSchema) return { outcome, target };
    const held = accept(target, outcome.value);
    // The steps inside would only replay the same value.
    if (held.status !== "succeeded")
      return { outcome: { ...held, error: { ...held.error, retryable: false } }, target };
    return { outcome: held.value === outcome.value ? outcome : { ...held, inner: outcome.inner }, target };
  } catch (error) {
    const outcome = stopped(error) as Stop;
    if (outcome.status !== "failed" || hasCode(error, "rejected_by_person")) return { outcome, target };
    return {
      outcome: { status: "failed", error: mistake(error, target.site) },
      target,
      final: true,
    };
  }
}

async function runConstruct(run: RunContext, visit: Visit, work: Construct): Promise<Success | Stop> {
  const { path } = visit;
  await visit.fix(work.target);
  if (work.kind === "workflow") return runWorkflow(run, visit, work);
  const scope = await mappedScope(visit, work);
  switch (work.kind) {
    case "value":
      return {
        status: "succeeded",
        value: evaluate(work.expression, scope),
        fromPerson: readOnlyInput([work.expression], scope),
      };
    case "approval":
      return runApproval(run, path, work, scope);
    case "parallel":
      return runParallel(run, path, work, scope);
    case "foreach":
      return runForeach(run, path, work, scope);
    case "loop":
      return runLoop(run, path, work, scope);
  }
}

/** A group's mapping makes the `output` that the steps inside it start from. */
async function mappedScope(visit: Visit, { target }: Construct): Promise<Scope> {
  const scope = await visit.scope();
  if (target.mapping.inputs.length === 0) return scope;
  const { value, fromPerson } = await visit.given(target);
  return { ...scope, flow: { value, fromPerson } };
}

async function runWorkflow(
  run: RunContext,
  visit: Visit,
  { plan, target }: WorkOf<"workflow">,
): Promise<Success | Stop> {
  const { pathOf } = await visit.given(target);
  const { blanks } = await visit.scope();
  const around = startScope(await visit.input(target), pathOf, run.journal.secrets.variable, blanks);
  const own = withGrant(run, plan.site, plan.workflow.access);
  return concludeWorkflow(own, plan, await runGraph(own, plan, around), around);
}
