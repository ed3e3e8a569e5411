import { isRecord } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import { levelsOf } from "../workflow/topology.js";
import { evaluate, hasKey, startScope } from "./expression-scope.js";
import { partBound } from "./inputs/bind-input.js";
import { bodyOf } from "./outline.js";
import { isConstruct, type Passage, type PlannedGraph, type PlannedStep, type Work } from "./plan.js";
import type { Target } from "./target.js";

export interface Change {
  readonly input: unknown;
  /** The keys of the input that have changed. */
  readonly keys: ReadonlySet<string>;
  /** Whether a step counts when only what its conditions read has changed, since it may now run for the first time. */
  readonly followsConditions?: boolean;
  /** Whether the step at this place, which runs `times` times, has to run whatever it reads. */
  touches(place: string, times: number): boolean;
}

export interface Affected {
  readonly place: string;
  readonly work: Work;
  readonly times: number;
  /** It is in a list whose length is not known, and was counted once for that. */
  readonly openEnded: boolean;
}

/** Whether a value has changed, or with a key, that part of it. */
type Changed = (key?: string) => boolean;

interface Around extends Omit<Affected, "place" | "work"> {
  readonly prefix: string;
  /** The workflow's input, where it is known. */
  readonly values: unknown;
  readonly input: Changed;
  readonly flow: Changed;
  readonly item: boolean;
  /** A condition on the step, or on one around it, may have come out otherwise. */
  readonly regated: boolean;
  /** The ids of the steps whose values change. */
  readonly steps: Set<string>;
}

/** The calls that a change reaches, by what each step reads and not only by its position. */
export function affectedBy(plan: PlannedGraph, change: Change): Affected[] {
  const affected: Affected[] = [];

  const walkGraph = (graph: PlannedGraph, around: Around): boolean => {
    const changed: boolean[] = [];
    for (const position of levelsOf(graph.topology).flat()) {
      const step = graph.steps[position] as PlannedStep;
      const flow =
        step.incoming.length === 0 ? around.flow : () => step.incoming.some(({ parent }) => changed[parent]);
      const rereads = ({ guard }: Passage): boolean =>
        guard !== undefined && (guard.expression ? reads([guard.expression], { ...around, flow }) : flow());
      const regated =
        around.regated || (change.followsConditions === true && [step, ...step.incoming].some(rereads));
      changed[position] = step.works
        .map((work) => walkWork(step, work, { ...around, flow, regated }))
        .includes(true);
      if (changed[position]) around.steps.add(step.id);
    }
    return changed.some((is, position) => is && graph.topology[position]?.children.length === 0);
  };

  const walkWork = (step: PlannedStep, work: Work, around: Around): boolean => {
    const { times, openEnded } = around;
    const place = around.prefix + step.id;
    const { expressions } = work.target.mapping;
    const isTransformed = [step, ...step.incoming].some(({ transform }) => transform);
    const isMapped = expressions.length > 0 || isTransformed;
    const intake = isMapped
      ? reads(expressions, around) || (isTransformed && around.flow())
      : binds(work.target, around);
    const inner = { ...around, prefix: `${place}/`, flow: isMapped ? () => intake : around.flow };
    const body = bodyOf(work);
    if (!body) {
      const sources =
        work.kind === "value" ? [work.expression] : work.kind === "approval" && work.choose && [work.choose];
      const changes =
        around.regated || change.touches(place, times) || (sources ? reads(sources, inner) : intake);
      if (changes && !isConstruct(work)) affected.push({ place, work, times, openEnded });
      return changes;
    }
    if (work.kind === "loop") return walkGraph(body, { ...inner, times: times * work.maxIterations });
    if (work.kind === "foreach") {
      const item = reads([work.items], inner);
      const length = lengthOf(work.items, around.values);
      const repeats = { times: times * (length ?? 1), openEnded: openEnded || length === undefined };
      return walkGraph(body, { ...inner, ...repeats, item, flow: () => item });
    }
    if (work.kind !== "workflow") return walkGraph(body, inner);
    const own = { ...inner, values: undefined, input: inner.flow, item: false, steps: new Set<string>() };
    const last = walkGraph(body, own);
    return work.plan.output ? reads([work.plan.output], { ...own, flow: () => last }) : last;
  };

  const input: Changed = (key) => (key === undefined ? change.keys.size > 0 : change.keys.has(key));
  walkGraph(plan, {
    prefix: "",
    values: change.input,
    input,
    flow: input,
    item: false,
    regated: false,
    steps: new Set(),
    times: 1,
    openEnded: false,
  });
  return affected;
}

function reads(
  expressions: readonly CompiledExpression[],
  { values, input, flow, item, steps }: Around,
): boolean {
  return expressions.some(({ references }) =>
    references.some(([name = "", key]) => {
      if (name === "steps") return key === undefined ? steps.size > 0 : steps.has(key);
      if (name === "input") return input(key);
      if (name === "output") return flow(key);
      if (name === "item") return item;
      if (name === "secrets" && !hasKey(values, name)) return false;
      if (name === "index" || name === "iteration") return false;
      return hasKey(values, name) ? input(name) : flow(name) || (values === undefined && input(name));
    }),
  );
}

function binds(target: Target, { values, flow }: Around): boolean {
  const part = partBound(target, { value: values });
  return part !== values && isRecord(part) ? Object.keys(part).some((key) => flow(key)) : flow();
}

/** Known only for a list that comes from the input. */
function lengthOf(items: CompiledExpression, input: unknown): number | undefined {
  if (!items.references.every(([name = ""]) => name === "input" || hasKey(input, name))) return undefined;
  try {
    const list = evaluate(
      items,
      startScope(
        input,
        () => undefined,
        () => "",
      ),
    );
    return Array.isArray(list) ? list.length : undefined;
  } catch {
    return undefined;
  }
}
