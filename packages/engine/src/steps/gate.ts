import { mergeFlows } from "../dataflow/merge.js";
import { evaluate, type Flow, isTrue, type Scope, valuesRead } from "../dataflow/scope.js";
import type { TransformFunction } from "../definition/transforms.js";
import type { StepDecided } from "../journal/records.js";
import type { Guard, PlannedStep } from "../plan/plan.js";
import { toData } from "../values/data.js";
import { hashOf } from "../values/hash.js";
import { once, type RunContext } from "./context.js";

/** What comes to a step. */
export interface Arrival {
  /** One for each incoming edge; `undefined` where the parent passed nothing on. */
  readonly flows: readonly (Flow | undefined)[];
  /** What a step with no parents gets. */
  readonly start: Flow;
  scope(flow: Flow): Scope;
}

export type Entry =
  | { readonly skip: string; readonly passes: Flow | undefined }
  | {
      readonly skip?: undefined;
      /** Before any transform. Keys are made from it, since a transform may give something else each time. */
      readonly raw: Flow;
      /** After the edges' transforms, which run at most once. */
      readonly flow: () => Promise<Flow>;
    };

/** Decides whether a step runs. A decision is journalled, and stands on a resume while what it read is unchanged. */
export async function enter(run: RunContext, step: PlannedStep, arrival: Arrival): Promise<Entry> {
  const { journal } = run;
  const { incoming } = step;
  const gated = step.guard !== undefined || incoming.some((edge) => edge.guard);
  const key = gated ? decisionKey(step, arrival) : undefined;
  const past = key === undefined ? undefined : journal.history.decision(step.id, key);

  const wasLive = past && new Set(past.live);
  const flows: (Flow | undefined)[] = [];
  let refusal: string | undefined;
  for (const [index, { guard, from }] of incoming.entries()) {
    const flow = arrival.flows[index];
    const reason = flow && guard && !past ? await refusalOf(guard, arrival.scope(flow)) : undefined;
    if (reason !== undefined) refusal ??= `on the edge from ${from}, ${reason}`;
    flows.push(reason === undefined && wasLive?.has(from) !== false ? flow : undefined);
  }
  const dead = incoming.length > 0 && flows.every((flow) => flow === undefined);
  const raw = incoming.length === 0 ? arrival.start : mergeFlows(incoming, flows);
  const transforms = incoming.some((edge) => edge.transform);
  const flow = once(async () => {
    if (!transforms) return raw;
    const transformed = incoming.map(
      ({ transform }, index) => flows[index] && applyTransform(transform, flows[index]),
    );
    return mergeFlows(incoming, await Promise.all(transformed));
  });

  let decision: Pick<StepDecided, "skip" | "passes"> | undefined = past;
  if (!decision) {
    const own = step.guard && !dead ? await refusalOf(step.guard, arrival.scope(await flow())) : undefined;
    decision = {
      skip: dead ? (refusal ?? "no step before it ran") : own,
      passes: own !== undefined && transforms ? journal.store((await flow()).value) : undefined,
    };
    const live = incoming.flatMap(({ from }, index) => (flows[index] ? [from] : []));
    if (key !== undefined) journal.append({ type: "step.decided", step: step.id, key, live, ...decision });
  }
  const { skip, passes } = decision;
  if (skip === undefined) return { raw, flow };
  if (dead) return { skip, passes: undefined };
  return {
    skip,
    passes: passes === undefined ? raw : { value: journal.load(passes), fromPerson: raw.fromPerson },
  };
}

export async function applyTransform(transform: TransformFunction | undefined, flow: Flow): Promise<Flow> {
  if (!transform) return flow;
  // It gets a copy, so that it cannot change what other steps see.
  const value = toData(await transform(toData(flow.value, "The value")), "The result of the transform");
  return { value, fromPerson: flow.fromPerson };
}

/** Why the condition is false, or `undefined` if it is true. */
async function refusalOf({ name, expression, test }: Guard, scope: Scope): Promise<string | undefined> {
  let detail = "";
  const explain = (reason: string): void => {
    detail = `: ${reason}`;
  };
  const passed = expression
    ? isTrue(evaluate(expression, scope))
    : await test(toData(scope.flow.value, "The value"), explain);
  return passed ? undefined : `${name} is false${detail}`;
}

function decisionKey({ guard, incoming }: PlannedStep, { flows, start, scope }: Arrival): string {
  const reads = (condition: Guard | undefined, flow: Flow | undefined): unknown => {
    if (!condition || !flow) return flow !== undefined;
    const { name, expression, test } = condition;
    return expression ? [name, valuesRead([expression], scope(flow))] : [test, flow.value];
  };
  const merged = incoming.length === 0 ? start : mergeFlows(incoming, flows);
  const edges = incoming.map((edge, index) => [
    edge.from,
    reads(edge.guard, flows[index]),
    edge.transform && [edge.transform, flows[index]?.value],
  ]);
  return hashOf([reads(guard, merged), edges]);
}
