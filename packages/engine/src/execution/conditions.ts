import type { RunScope } from "../calls/scopes.js";
import type { PlannedCondition, UserFunction } from "../compiler/conditions.js";
import { readingOf } from "../compiler/conditions.js";
import type { ExpressionScope } from "../compiler/expression-scope.js";
import { evaluate, isTrue } from "../compiler/expression-scope.js";
import type { PlannedStep } from "../compiler/plan.js";
import type { StepValue } from "../compiler/step-value.js";
import { mergeValues } from "../compiler/step-value.js";
import type { StepDecided } from "../journal/records.js";
import { toData } from "../values/data.js";
import { hashOf } from "../values/hash.js";
import type { Skipped } from "./outcomes.js";

/** What arrives at a step. */
export interface StepInputs {
  /** The value on each incoming edge, or `undefined` where the parent passed nothing on. */
  readonly edges: readonly (StepValue | undefined)[];
  /** What a step with no parents gets. */
  readonly start: StepValue;
  /** Makes the step's scope around a previous value. */
  scope(previous: StepValue): ExpressionScope;
}

/** A step that is to run. */
export interface Admitted {
  readonly status: "admitted";
  /** The previous value before any transform. Keys are made from it, since a transform may give something else each time. */
  readonly raw: StepValue;
  /** Gives the previous value after the edges' transforms, which run at most once. */
  transformed(): Promise<StepValue>;
}

/** A fast path that admits a step with no conditions or transforms. It gives nothing for any other step. */
export function admitUnconditionally(
  { incoming, conditions, transforms }: PlannedStep,
  { edges, start }: StepInputs,
): Admitted | undefined {
  if (conditions.length > 0 || transforms.length > 0 || edges.includes(undefined)) return undefined;
  const raw = incoming.length === 0 ? start : mergeValues(incoming, edges);
  return { status: "admitted", raw, transformed: async () => raw };
}

/**
 * Tests the conditions of a step and its edges. The decision is journalled, and a resume reuses it unless the values
 * that the conditions read have changed.
 */
export async function testConditions(
  { journal }: RunScope,
  path: string,
  step: PlannedStep,
  inputs: StepInputs,
): Promise<Admitted | Skipped> {
  const { incoming } = step;
  const key = step.conditions.length > 0 ? decisionKey(step, inputs) : undefined;
  const past = key === undefined ? undefined : journal.history.decision(path, key);
  const wasLive = past && new Set(past.live);

  const live: (StepValue | undefined)[] = [];
  let edgeReason: string | undefined;
  for (const [index, { condition, from }] of incoming.entries()) {
    const value = inputs.edges[index];
    const reason = value && condition && !past ? await skipReason(condition, inputs.scope(value)) : undefined;
    if (reason !== undefined) edgeReason ??= `on the edge from ${from}, ${reason}`;
    live.push(reason === undefined && wasLive?.has(from) !== false ? value : undefined);
  }

  const isUnreached = incoming.length > 0 && live.every((value) => value === undefined);
  const raw = incoming.length === 0 ? inputs.start : mergeValues(incoming, live);
  const hasTransforms = incoming.some((edge) => edge.transform);
  const transformEdges = async (): Promise<StepValue> => {
    if (!hasTransforms) return raw;
    const values = live.map(
      (value, index) => value && applyTransform(incoming[index]?.transform, inputs.scope(value)),
    );
    return mergeValues(incoming, await Promise.all(values));
  };
  let transforming: Promise<StepValue> | undefined;
  const transformed = (): Promise<StepValue> => {
    transforming ??= transformEdges();
    return transforming;
  };

  let decision: Pick<StepDecided, "skip" | "passes"> | undefined = past;
  if (!decision) {
    const own =
      step.condition && !isUnreached
        ? await skipReason(step.condition, inputs.scope(await transformed()))
        : undefined;
    decision = {
      skip: isUnreached ? (edgeReason ?? "no step before it ran") : own,
      passes: own !== undefined && hasTransforms ? journal.encode((await transformed()).value) : undefined,
    };
    if (key !== undefined || isUnreached) {
      const parents = incoming.flatMap(({ from }, index) => (live[index] ? [from] : []));
      journal.append({ type: "step.decided", step: path, key: key ?? "", live: parents, ...decision });
    }
  }

  const { skip: reason, passes } = decision;
  if (reason === undefined) return { status: "admitted", raw, transformed };
  if (isUnreached) return { status: "skipped", reason, passes: undefined };
  return {
    status: "skipped",
    reason,
    passes: passes === undefined ? raw : { value: journal.decode(passes), trusted: raw.trusted },
  };
}

/**
 * Tests a condition that belongs to a kind of step, such as a loop's `until`. A function's result is journalled, since
 * it might differ on a resume.
 */
export async function holds(
  { journal }: RunScope,
  path: string,
  condition: PlannedCondition,
  scope: ExpressionScope,
): Promise<boolean> {
  const key = condition.test && hashOf(readingOf(condition, scope));
  const past = key === undefined ? undefined : journal.recall(path, key);
  if (past) return past.value === true;

  const result = (await skipReason(condition, scope)) === undefined;
  if (key !== undefined) journal.note(path, key, result);
  return result;
}

export async function applyTransform(
  transform: UserFunction | undefined,
  scope: ExpressionScope,
): Promise<StepValue> {
  if (!transform) return scope.previous;
  const value = toData(await transform.call(scope), "The result of the transform");
  return { value, trusted: staysTrusted(transform, scope) };
}

/** A transform that can see earlier steps may have taken a model's text from them. */
export function staysTrusted({ readsSteps }: UserFunction, { previous, steps }: ExpressionScope): boolean {
  return previous.trusted && !(readsSteps && Object.keys(steps()).length > 0);
}

/** Says why the condition is false, and gives nothing if it is true. */
async function skipReason(
  { name, expression, test }: PlannedCondition,
  scope: ExpressionScope,
): Promise<string | undefined> {
  let detail = "";
  const explain = (reason: string): void => {
    detail = `: ${reason}`;
  };
  const passed = expression ? isTrue(evaluate(expression, scope)) : await test.call(scope, explain);
  return passed ? undefined : `${name} is false${detail}`;
}

/** An expression gives the same result for the same values, so its result can stand for all that it reads. */
function resultOrReading(condition: PlannedCondition, scope: ExpressionScope): unknown {
  return condition.expression
    ? [condition.name, isTrue(evaluate(condition.expression, scope))]
    : readingOf(condition, scope);
}

function decisionKey({ condition, incoming }: PlannedStep, { edges, start, scope }: StepInputs): string {
  const edgeParts = incoming.map((edge, index) => {
    const arriving = edges[index];
    if (!arriving) return undefined;
    const { from, transform } = edge;
    return [
      from,
      edge.condition && resultOrReading(edge.condition, scope(arriving)),
      transform && [transform.source, arriving.value],
    ];
  });

  // If an edge has a transform or a condition, or carries nothing, the step's own condition may see other values than
  // these, or may never be tested.
  const isUnsure = incoming.some((edge, index) => edge.transform ?? edge.condition ?? !edges[index]);
  const merged = scope(incoming.length === 0 ? start : mergeValues(incoming, edges));
  return hashOf([condition && (isUnsure ? readingOf : resultOrReading)(condition, merged), edgeParts]);
}
