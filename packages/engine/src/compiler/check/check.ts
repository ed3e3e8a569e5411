import type { JsonSchema } from "@replicate-agent/core";
import { inputPaths } from "../../values/input-paths.js";
import type { Secrets } from "../../values/secrets.js";
import { isExpected } from "../../workflow/source-location.js";
import { type Flow, type Scope, type StepView, scopeWithin, startScope } from "../expression-scope.js";
import { mergeFlows } from "../merge.js";
import { calleesOf, type Plan, type PlannedEdge, type PlannedGraph, type PlannedStep } from "../plan.js";
import { pastEdge, pastGuard, pastTransform } from "./check-conditions.js";
import { assertNoVariablesInInput } from "./check-constants.js";
import { checkWork } from "./check-work.js";
import {
  atMost,
  attempt,
  type CheckOptions,
  type Forecast,
  forecastOf,
  type GraphForecast,
  surerOf,
  type Walk,
  walkAt,
} from "./context.js";
import { noteSecrets } from "./find-secrets.js";
import { Findings, type Reach } from "./findings.js";
import { preview } from "./preview.js";
import { ANY_INPUT, ANYTHING, either, SOME_TEXT, sampleOf } from "./samples.js";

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
  const { secrets, told } = findings;
  assertNoVariablesInInput(input);
  secrets.remember(input);
  noteSecrets(secrets, input, declared);
  const walk: Walk = {
    options,
    walkers: WALKERS,
    findings,
    read: new Set(),
    reach: "surely",
    prefix: "",
    parents: [],
  };
  try {
    walkWorkflow(
      walk,
      plan,
      startScope(
        input,
        inputPaths(options.inputDir ?? options.cwd, options.allowDirs),
        secrets.variable,
        options.blanks,
      ),
    );
  } catch (error) {
    await Promise.all(findings.searches);
    if (isExpected(error)) error.message = secrets.hide(error.message);
    throw error;
  }
  if (findings.searches.length > 0) await Promise.all(findings.searches);
  const warnings = secrets.hide([...findings.warnings]);
  return { warnings, inputSchema: declared ?? findings.inputSchema, secrets, told };
}

const WALKERS: Walk["walkers"] = { graph: walkGraph, step: walkStep, workflow: walkWorkflow };

/** Gives a sample of the workflow's value. */
function walkWorkflow(outer: Walk, plan: Plan, around: Scope): unknown {
  const { output, site } = plan;
  const walk = { ...outer, read: new Set<string>(), parents: [] };
  const { flow, views } = walkGraph(walk, plan, around, output === undefined);
  const value = output
    ? attempt({ ...walk, parents: lastOf(plan) }, site, "output", (observer) =>
        preview(output, { ...around, flow, steps: views }, observer),
      )
    : flow.value;
  warnOfUnread(walk, plan);
  return value;
}

interface StepForecast extends Forecast {
  /** What later steps will see as its output. */
  readonly output: unknown;
  readonly reach: Reach;
}

function walkGraph(
  walk: Walk,
  graph: PlannedGraph,
  around: Scope,
  lastIsRead: boolean = true,
): GraphForecast {
  const { steps, ancestry } = graph;
  const forecasts: (StepForecast | undefined)[] = steps.map(() => undefined);
  const view = (id: string, at: number): StepView => {
    const forecast = forecasts[at];
    if (forecast && steps[at]?.id === id) return { output: forecast.output, status: SOME_TEXT };
    return forecast?.views([id])[id] ?? UNKNOWN_STEP;
  };

  for (const position of ancestry.order) {
    const step = steps[position] as PlannedStep;
    const { incoming } = step;
    const scopeOf = (flow: Flow): Scope =>
      scopeWithin(around, flow, (ids) => ({ ...around.steps(ids), ...ancestry.views(position, ids, view) }));
    let reach: Reach = "never";
    const flows = incoming.map((edge) => {
      const parent = forecasts[edge.parent] as StepForecast;
      const beyond =
        edge.guard || edge.transform
          ? pastEdge(walkAt(walk, parent.reach, [edge.from]), edge, scopeOf(parent.flow))
          : parent;
      reach = surerOf(reach, beyond.reach);
      return beyond.flow;
    });
    forecasts[position] =
      incoming.length === 0
        ? walkStep(walk, step, scopeOf(around.flow))
        : walkStep(walkAt(walk, reach, incoming.map(parentOf)), step, scopeOf(mergeFlows(incoming, flows)));
  }

  if (lastIsRead) for (const id of lastOf(graph)) walk.read.add(id);
  const flow = graph.shape === "sequence" ? forecasts.at(-1)?.flow : undefined;
  return {
    flow: flow ?? ANY_FORECAST.flow,
    views: (ids) => ancestry.views(steps.length, ids, view),
    outputs: forecasts.map((forecast) => forecast?.output),
  };
}

function walkStep(walk: Walk, step: PlannedStep, arriving: Scope): StepForecast {
  const { id, site, guard, works } = step;
  const path = walk.prefix + id;
  const runs = pastGuard(walk, guard, site, arriving);
  const checked = walk.options.isDone?.(path) ? atMost(runs, "never") : runs;
  const scope = step.transform ? { ...arriving, flow: pastTransform(checked, step, arriving) } : arriving;
  const own = works[0];
  const fallback = works[1];
  const isCovered = fallback && own.target.unavailable?.code === "unreachable";
  const first = checkWork(isCovered ? atMost(checked, "perhaps") : checked, path, own, scope);
  const second = fallback && checkWork(atMost(checked, "perhaps"), path, fallback, scope);
  const { flow, views } = first ?? second ?? ANY_FORECAST;
  const other = first && second;
  const output = other ? either(flow.value, other.flow.value) : flow.value;
  const maySkip = guard !== undefined && runs.reach !== "surely";
  if (maySkip) for (const parent of walk.parents) walk.read.add(parent);
  const passed = maySkip ? either(output, arriving.flow.value) : output;
  return {
    flow:
      maySkip || other ? { value: passed, fromPerson: flow.fromPerson && arriving.flow.fromPerson } : flow,
    views,
    output,
    reach: walk.reach,
  };
}

const UNKNOWN_STEP: StepView = { output: ANYTHING, status: SOME_TEXT };
const ANY_FORECAST: Forecast = forecastOf({ value: ANYTHING, fromPerson: false });

function parentOf({ from }: PlannedEdge): string {
  return from;
}

function lastOf({ steps, topology }: PlannedGraph): string[] {
  return steps.filter(({ position }) => topology[position]?.children.length === 0).map(({ id }) => id);
}

function warnOfUnread(walk: Walk, { steps }: PlannedGraph): void {
  for (const { id, site, works } of steps) {
    const work = works[0];
    if ("body" in work) warnOfUnread(walk, work.body);
    // An agent with tools may be called for what they do.
    if (!walk.read.has(id) && calleesOf(work).some(({ model, toolbox }) => model && !toolbox))
      walk.findings.warn(site, "It is paid for, but nothing reads its result.");
  }
}
