import type { Guard, Hook } from "../compiler/conditions.js";
import { evaluate, type Flow, isTrue, type Scope, valuesRead } from "../compiler/expression-scope.js";
import { mergeFlows } from "../compiler/merge.js";
import type { PlannedStep } from "../compiler/plan.js";
import type { StepDecided } from "../journal/records.js";
import { toData } from "../values/data.js";
import { hashOf } from "../values/hash.js";
import { type Arrival, once, type RunContext } from "./position.js";

export type Entry =
  | { readonly skip: string; readonly passes: Flow | undefined }
  | {
      readonly skip?: undefined;
      /** Before any transform. Keys are made from it, since a transform may give something else each time. */
      readonly raw: Flow;
      /** After the edges' transforms, which run at most once. */
      readonly flow?: () => Promise<Flow>;
    };

/** The entry of a step that has nothing to decide and nothing to transform, as most have not. */
export function plainEntry(
  { incoming, isGated, transforms }: PlannedStep,
  { flows, start }: Arrival,
): Entry | undefined {
  if (isGated || transforms.length > 0 || flows.includes(undefined)) return undefined;
  return { raw: incoming.length === 0 ? start : mergeFlows(incoming, flows) };
}

/** Decides whether a step runs. A decision is journalled, and stands on a resume while what it read is unchanged. */
export async function enter(
  run: RunContext,
  path: string,
  step: PlannedStep,
  arrival: Arrival,
): Promise<Entry> {
  const { journal } = run;
  const { incoming } = step;
  const key = step.isGated ? decisionKey(step, arrival) : undefined;
  const past = key === undefined ? undefined : journal.history.decision(path, key);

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
    const transformed = flows.map(
      (each, index) => each && applyTransform(incoming[index]?.transform, arrival.scope(each)),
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
    if (key !== undefined || dead) {
      const live = incoming.flatMap(({ from }, index) => (flows[index] ? [from] : []));
      journal.append({ type: "step.decided", step: path, key: key ?? "", live, ...decision });
    }
  }
  const { skip, passes } = decision;
  if (skip === undefined) return { raw, flow };
  if (dead) return { skip, passes: undefined };
  return {
    skip,
    passes: passes === undefined ? raw : { value: journal.load(passes), fromPerson: raw.fromPerson },
  };
}

export async function applyTransform(transform: Hook | undefined, scope: Scope): Promise<Flow> {
  if (!transform) return scope.flow;
  const value = toData(await transform.call(scope), "The result of the transform");
  return { value, fromPerson: staysFromPerson(transform, scope) };
}

/** A transform that can see earlier steps may have taken a model's text from them. */
export function staysFromPerson({ readsSteps }: Hook, { flow, steps }: Scope): boolean {
  return flow.fromPerson && !(readsSteps && Object.keys(steps()).length > 0);
}

/** Why the condition is false, or `undefined` if it is true. */
export async function refusalOf(
  { name, expression, hook }: Guard,
  scope: Scope,
): Promise<string | undefined> {
  let detail = "";
  const explain = (reason: string): void => {
    detail = `: ${reason}`;
  };
  const passed = expression ? isTrue(evaluate(expression, scope)) : await hook.call(scope, explain);
  return passed ? undefined : `${name} is false${detail}`;
}

/** A condition and the values that it reads. */
export function readingOf({ name, expression, hook }: Guard, scope: Scope): unknown {
  return expression ? [name, valuesRead([expression], scope)] : [hook.source, hook.reads(scope)];
}

/** An expression gives the same for the same values, so its verdict can stand for all that it reads. */
function verdictOf(guard: Guard, scope: Scope): unknown {
  return guard.expression ? [guard.name, isTrue(evaluate(guard.expression, scope))] : readingOf(guard, scope);
}

function decisionKey({ guard, incoming }: PlannedStep, { flows, start, scope }: Arrival): string {
  const merged = incoming.length === 0 ? start : mergeFlows(incoming, flows);
  const edges = incoming.map(({ from, guard: edgeGuard, transform }, index) => {
    const flow = flows[index];
    return (
      flow && [
        from,
        edgeGuard && verdictOf(edgeGuard, scope(flow)),
        transform && [transform.source, flow.value],
      ]
    );
  });
  // The step's own condition may see other values than these, or never be tested.
  const isUnsure = incoming.some((edge, index) => edge.transform ?? edge.guard ?? !flows[index]);
  return hashOf([guard && (isUnsure ? readingOf : verdictOf)(guard, scope(merged)), edges]);
}
