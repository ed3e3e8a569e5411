import type { JsonSchema } from "@replicate-agent/core";
import { mergeFlows } from "../dataflow/merge.js";
import { type Scope, type StepView, startScope } from "../dataflow/scope.js";
import { levelsOf } from "../definition/topology.js";
import { calleesOf, type Plan, type PlannedGraph, type PlannedStep } from "../plan/types.js";
import { inputPaths } from "../tools/input-paths.js";
import type { Secrets } from "../values/secrets.js";
import { checkWork } from "./check-work.js";
import { Findings, type Reach } from "./findings.js";
import { pastGuard, pastTransform } from "./passages.js";
import { preview } from "./preview.js";
import { ANY_INPUT, ANYTHING, either, SOME_TEXT, sampleOf } from "./samples.js";
import { atMost, attempt, type CheckOptions, type Forecast, mostOf, type Walk } from "./walk.js";

export interface CheckResult {
  readonly warnings: readonly string[];
  /** The declared schema, or else the one inferred from what the workflow reads. */
  readonly inputSchema: JsonSchema;
  readonly secrets: Secrets;
  readonly told: Set<string>;
}

/** Walks the whole workflow with samples for values, and throws the first problem that a run would surely meet. */
export async function checkPlan(plan: Plan, options: CheckOptions): Promise<CheckResult> {
  const declared = plan.workflow.inputSchema;
  const input = "input" in options ? options.input : declared ? sampleOf(declared) : ANY_INPUT;
  const findings = new Findings();
  const walkers = { graph: walkGraph, step: walkStep, workflow: walkWorkflow };
  const walk: Walk = {
    ...options,
    ...walkers,
    findings,
    read: new Set(),
    reach: "surely",
    prefix: "",
    parents: [],
  };
  await walkWorkflow(
    walk,
    plan,
    startScope(input, inputPaths(options.inputDir ?? options.cwd, options.allowDirs)),
  );
  const { warnings, inputSchema, secrets, told } = findings;
  return { warnings: [...warnings], inputSchema: declared ?? inputSchema, secrets, told };
}

/** Gives a sample of the workflow's value. */
async function walkWorkflow(outer: Walk, plan: Plan, around: Scope): Promise<unknown> {
  const { output, site } = plan;
  const walk = { ...outer, read: new Set<string>(), parents: [] };
  const { flow, views } = await walkGraph(walk, plan, around, output === undefined);
  const scope: Scope = { ...around, flow, steps: (ids) => pick(views, ids) };
  const parents = lastOf(plan).map(({ id }) => id);
  const value = output
    ? attempt({ ...walk, parents }, site, "output", (observer) => preview(output, scope, observer))
    : flow.value;
  warnOfUnread(walk, plan);
  return value;
}

async function walkGraph(
  walk: Walk,
  graph: PlannedGraph,
  around: Scope,
  lastIsRead: boolean = true,
): Promise<Forecast> {
  const forecasts: (Forecast & { readonly reach: Reach })[] = [];
  const viewsAt = (position: number, ids?: readonly string[]): Record<string, StepView> =>
    Object.fromEntries(
      graph.ancestry.visible(position, ids).map(([id, at]) => [id, forecasts[at]?.views[id] ?? UNKNOWN_STEP]),
    );

  for (const position of levelsOf(graph.topology).flat()) {
    const step = graph.steps[position] as PlannedStep;
    const { incoming } = step;
    const scope: Scope = { ...around, steps: (ids) => ({ ...around.steps(ids), ...viewsAt(position, ids) }) };
    const arrivals = incoming.map((edge) => {
      const { flow, reach } = forecasts[edge.parent] as (typeof forecasts)[number];
      const beyond = pastGuard({ ...walk, reach, parents: [edge.from] }, edge.guard, edge.site, {
        ...scope,
        flow,
      });
      return { reach: beyond.reach, flow: pastTransform(beyond, edge, { ...scope, flow }) };
    });
    const isRoot = incoming.length === 0;
    const here = isRoot
      ? walk
      : {
          ...walk,
          reach: mostOf(arrivals.map(({ reach }) => reach)),
          parents: incoming.map(({ from }) => from),
        };
    const flow = isRoot
      ? around.flow
      : mergeFlows(
          incoming,
          arrivals.map((arrival) => arrival.flow),
        );
    forecasts[position] = { ...(await walkStep(here, step, { ...scope, flow })), reach: here.reach };
  }

  if (lastIsRead) for (const { id } of lastOf(graph)) walk.read.add(id);
  const flow = graph.shape === "sequence" ? forecasts.at(-1)?.flow : undefined;
  return { flow: flow ?? { value: ANYTHING, fromPerson: false }, views: viewsAt(graph.steps.length) };
}

async function walkStep(walk: Walk, step: PlannedStep, arriving: Scope): Promise<Forecast> {
  const { id, site, guard } = step;
  const path = walk.prefix + id;
  const runs = pastGuard(walk, guard, site, arriving);
  const checked = walk.isDone?.(path) ? atMost(runs, "never") : runs;
  const scope = { ...arriving, flow: pastTransform(checked, step, arriving) };
  const [own, fallback] = step.works;
  const isCovered = fallback && own.target.unavailable?.code === "unreachable";
  const first = await checkWork(isCovered ? atMost(checked, "perhaps") : checked, path, own, scope);
  const second = fallback && (await checkWork(atMost(checked, "perhaps"), path, fallback, scope));
  const [{ flow, views } = ANY_FORECAST, other] = [first, second].filter(
    (forecast) => forecast !== undefined,
  );
  const output = other ? either(flow.value, other.flow.value) : flow.value;
  const maySkip = guard !== undefined && runs.reach !== "surely";
  if (maySkip) for (const parent of walk.parents) walk.read.add(parent);
  const passed = maySkip ? either(output, arriving.flow.value) : output;
  return {
    flow:
      maySkip || other ? { value: passed, fromPerson: flow.fromPerson && arriving.flow.fromPerson } : flow,
    views: { ...views, [id]: { output, status: SOME_TEXT } },
  };
}

const UNKNOWN_STEP: StepView = { output: ANYTHING, status: SOME_TEXT };
const ANY_FORECAST: Forecast = { flow: { value: ANYTHING, fromPerson: false }, views: {} };

function lastOf({ steps, topology }: PlannedGraph): PlannedStep[] {
  return steps.filter(({ position }) => topology[position]?.children.length === 0);
}

function pick(views: Forecast["views"], ids: readonly string[] | undefined): Forecast["views"] {
  return ids
    ? Object.fromEntries(ids.flatMap((id) => (Object.hasOwn(views, id) ? [[id, views[id] as StepView]] : [])))
    : views;
}

function warnOfUnread(walk: Walk, { steps }: PlannedGraph): void {
  for (const {
    id,
    site,
    works: [work],
  } of steps) {
    if ("body" in work) warnOfUnread(walk, work.body);
    // An agent with tools may be called for what they do.
    const paid = calleesOf(work).some(({ model, toolbox }) => model && !toolbox);
    if (paid && !walk.read.has(id)) walk.findings.warn(site, "It is paid for, but nothing reads its result.");
  }
}
