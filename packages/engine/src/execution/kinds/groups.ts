import { InputError } from "@replicate-agent/core";
import { evaluate, readOnlyInput, type Scope } from "../../compiler/expression-scope.js";
import { keyedById, type WorkOf } from "../../compiler/plan.js";
import { describeValue } from "../../values/text.js";
import type { GroupSettings } from "../../workflow/graph.js";
import { finalFlow, membersOf, stopOf, successOf } from "../outcomes.js";
import { isolated, isStop, type RunContext, type StepOutcome, type Stop, type Success } from "../position.js";
import { type Outcomes, runGraph, viewsAt } from "../run-graph.js";
import { numberItems } from "./item-numbers.js";

export const MAX_ITEMS: number = 100_000;

/** Runs each step on the same input. The value is keyed by id, with `None` for a step that failed or was skipped. */
export async function runParallel(
  run: RunContext,
  path: string,
  work: WorkOf<"parallel">,
  scope: Scope,
): Promise<Success | Stop> {
  const { body, errorPolicy, maxConcurrency: limit } = work;
  const collects = errorPolicy === "collect_errors";
  const contextOf = collects
    ? (from: RunContext, position: number) => memberContext(from, path, work, `${path} ${position}`)
    : undefined;
  const outcomes = await runGraph(run, body, scope, { limit, contextOf });
  const stop = collects ? groupStop(run, outcomes, work, "steps") : stopOf(run, outcomes);
  if (stop) return stop;
  return {
    status: "succeeded",
    value: keyedById(body, outcomes.map(resultOf)),
    members: allMembers(outcomes),
    inner: viewsAt(body, outcomes, outcomes.length),
  };
}

/** Runs the body once for each item. The value is the list of results, in order. */
export async function runForeach(
  run: RunContext,
  path: string,
  work: WorkOf<"foreach">,
  scope: Scope,
): Promise<Success | Stop> {
  const { body } = work;
  const items = listFrom(evaluate(work.items, scope), work.items.source, "foreach");
  const fromPerson = readOnlyInput([work.items], scope);
  const numbers = numberItems(run.journal, path, items);
  const outcomes: (StepOutcome | undefined)[] = items.map(() => undefined);
  const unconnected = items.map(() => ({ parents: [], children: [] }));
  const runItem = async (from: RunContext, index: number): Promise<"settled"> => {
    const own = memberContext(from, `${path}[${numbers[index]}]`, work);
    const flow = { value: items[index], fromPerson };
    const locals = { ...scope.locals, item: flow, index: { value: index, fromPerson: true } };
    const steps = await runGraph(own, body, { ...scope, flow, locals });
    outcomes[index] = stopOf(own, steps) ?? successOf(finalFlow(body, steps, flow));
    return "settled";
  };
  const { maxConcurrency: limit } = work;
  await run.conduct({
    run,
    topology: unconnected,
    limit,
    chain: body.steps.length,
    outcomes,
    runNode: runItem,
  });
  const stop = groupStop(run, outcomes, work, "items");
  return stop ?? { status: "succeeded", value: outcomes.map(resultOf), members: allMembers(outcomes) };
}

export function listFrom(items: unknown, source: string, key: string): unknown[] {
  if (Array.isArray(items) && items.length <= MAX_ITEMS) return items;
  const got = Array.isArray(items)
    ? `has ${items.length} items, and the limit is ${MAX_ITEMS}`
    : `is ${describeValue(items)}`;
  throw new InputError(`${key} needs a list, but ${source} ${got}.`, { code: "type_mismatch" });
}

function memberContext(
  run: RunContext,
  path: string,
  { errorPolicy }: GroupSettings,
  name?: string,
): RunContext {
  return isolated(
    run,
    path,
    run.tolerance ?? (errorPolicy === "collect_errors" ? "until_retried" : undefined),
    name,
  );
}

/** The others finish before a member's failure counts. With `collect_errors` it counts only if all have failed. */
function groupStop(
  run: RunContext,
  outcomes: Outcomes,
  { errorPolicy }: GroupSettings,
  noun: string,
): Stop | undefined {
  const stop = stopOf(run, outcomes, true);
  if (stop?.status !== "failed") return stop;
  const failures = outcomes.filter(isStop);
  const ran = outcomes.filter((outcome) => outcome?.status !== "skipped").length;
  const counted = `${failures.length} of ${ran} ${noun} failed`;
  const { error } = stop;
  if (errorPolicy === "collect_errors" && failures.length < ran) {
    run.notice(
      `${counted}, and give None. The first was ${error.step}: ${error.message}`,
      run.prefix.slice(0, -1),
    );
    return undefined;
  }
  const retryable = failures.some((failure) => failure.error.retryable);
  return {
    status: "failed",
    error: { ...error, retryable, message: `${counted}. The first was ${error.step}: ${error.message}` },
  };
}

function resultOf(outcome: StepOutcome | undefined): unknown {
  return outcome?.status === "succeeded" ? outcome.value : null;
}

function allMembers(outcomes: Outcomes): unknown[] {
  return outcomes.flatMap((outcome) => (outcome?.status === "succeeded" ? membersOf(outcome) : []));
}
