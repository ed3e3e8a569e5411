import type { JsonSchema } from "@replicate-agent/core";
import { isExpected } from "../../values/errors.js";
import { inputPaths } from "../../values/input-paths.js";
import type { Secrets } from "../../values/secrets.js";
import type { ExpressionScope, StepView } from "../expression-scope.js";
import { startScope } from "../expression-scope.js";
import type { Plan, PlannedGraph, PlannedStep, ResolvedPlan } from "../plan.js";
import type { StepValue } from "../step-value.js";
import { mergeValues } from "../step-value.js";
import { unpricedError } from "../unpriced.js";
import { pastCondition, pastTransform } from "./check-conditions.js";
import { assertNoVariablesInInput } from "./check-constants.js";
import { warnOfMisnamedPrices } from "./check-prices.js";
import { checkSaveAs } from "./check-save-as.js";
import type { CheckContext, CheckOptions, GraphPreview, Preview } from "./context.js";
import { atMost, checkPart, previewOf, readPrevious, surerOf } from "./context.js";
import { noteSecrets } from "./find-secrets.js";
import type { Reach } from "./findings.js";
import { Findings } from "./findings.js";
import { preview } from "./preview.js";
import { ANY_INPUT, ANYTHING, either, SOME_TEXT, sampleOf } from "./samples.js";

export interface CheckResult {
  readonly warnings: readonly string[];
  /** The declared schema, or else the one inferred from what the workflow reads. */
  readonly inputSchema: JsonSchema;
  readonly secrets: Secrets;
  readonly seenNotices: Set<string>;
  readonly savedNames: Findings["savedNames"];
}

/** Follows the whole workflow with samples for values, and throws the first problem that a run would surely meet. */
export async function checkPlan(plan: ResolvedPlan, options: CheckOptions): Promise<CheckResult> {
  const declared = plan.workflow.inputSchema;
  const input = "input" in options ? options.input : declared ? sampleOf(declared) : ANY_INPUT;
  const findings = new Findings();
  const { secrets, seenNotices, savedNames } = findings;

  assertNoVariablesInInput(input);
  secrets.remember(input);
  noteSecrets(secrets, input, declared);

  const pathOf = inputPaths(options.inputDir ?? options.cwd, options.allowDirs);
  const context: CheckContext = {
    options,
    outline: plan.outline,
    findings,
    read: new Set(),
    reach: "surely",
    prefix: "",
    parents: [],
  };
  try {
    checkWorkflow(context, plan, startScope(input, pathOf, secrets.variable, options.blanks));
    warnOfMisnamedPrices(plan.callees, findings);
    const [unpriced] = findings.unpriced;
    if (unpriced) findings.problem(unpricedError(findings.unpriced), unpriced.location, "surely", []);
    // They run together, and the first in the workflow's order is the one that is reported.
    const checks = await Promise.allSettled(findings.toolChecks.map((check) => check()));
    for (const check of checks) if (check.status === "rejected") throw check.reason;
  } catch (error) {
    await Promise.all(findings.searches);
    if (isExpected(error)) error.message = secrets.hide(error.message);
    throw error;
  }

  await Promise.all(findings.searches);
  const warnings = secrets.hide([...findings.warnings]);
  return { warnings, inputSchema: declared ?? findings.inputSchema, secrets, seenNotices, savedNames };
}

/** Gives a sample of the workflow's value. */
export function checkWorkflow(outer: CheckContext, plan: Plan, around: ExpressionScope): unknown {
  const { output, location } = plan;
  const context = { ...outer, read: new Set<string>(), parents: [] };
  const { result, views } = checkGraph(context, plan, around, output === undefined);
  const value = output
    ? checkPart({ ...context, parents: lastIdsOf(plan) }, location, "output", (observer) =>
        preview(output, { ...around, previous: result, steps: views }, observer),
      )
    : result.value;

  warnOfUnread(context, plan);
  return value;
}

interface StepPreview extends Preview {
  /** What later steps will see as the step's output. It differs from `result` if the step may be skipped. */
  readonly output: unknown;
  readonly reach: Reach;
}

/** The view of a step about which the check knows nothing. */
export const UNKNOWN_STEP: StepView = { output: ANYTHING, status: SOME_TEXT };

export function checkGraph(
  context: CheckContext,
  graph: PlannedGraph,
  around: ExpressionScope,
  lastIsRead: boolean = true,
): GraphPreview {
  const { steps, ancestry } = graph;
  const previews: (StepPreview | undefined)[] = steps.map(() => undefined);
  const view = (id: string, index: number): StepView => {
    const expected = previews[index];
    if (expected && steps[index]?.id === id) return { output: expected.output, status: SOME_TEXT };
    return expected?.views([id])[id] ?? UNKNOWN_STEP;
  };

  for (const index of ancestry.order) {
    const step = steps[index] as PlannedStep;
    const { incoming } = step;
    const scopeOf = (previous: StepValue): ExpressionScope => ({
      ...around,
      previous,
      steps: (ids) => ({ ...around.steps(ids), ...ancestry.views(index, ids, view) }),
    });
    if (incoming.length === 0) {
      previews[index] = checkStep(context, step, scopeOf(around.previous));
      continue;
    }

    let reach: Reach = "never";
    const arriving = incoming.map((edge) => {
      const parent = previews[edge.parent] as StepPreview;
      const scope = scopeOf(parent.result);
      const beyond = pastCondition(
        { ...context, reach: parent.reach, parents: [edge.from] },
        edge.condition,
        edge.location,
        scope,
      );
      reach = surerOf(reach, beyond.reach);
      return pastTransform(beyond, edge, scope);
    });
    const parents = incoming.map(({ from }) => from);
    previews[index] = checkStep(
      { ...context, reach, parents },
      step,
      scopeOf(mergeValues(incoming, arriving)),
    );
  }

  if (lastIsRead) for (const id of lastIdsOf(graph)) context.read.add(id);
  const last = graph.shape === "sequence" ? previews.at(-1) : undefined;
  return {
    result: (last ?? previewOf(ANYTHING)).result,
    views: (ids) => ancestry.views(steps.length, ids, view),
    outputs: previews.map((expected) => expected?.output),
  };
}

export function checkStep(context: CheckContext, step: PlannedStep, arriving: ExpressionScope): StepPreview {
  const { id, location, condition } = step;
  const [own, fallback] = step.actions;
  const path = context.prefix + id;
  const runs = pastCondition(context, condition, location, arriving);
  const checked = context.options.isDone?.(path) && !holdsMatrix(step) ? atMost(runs, "never") : runs;
  const scope = step.transform ? { ...arriving, previous: pastTransform(checked, step, arriving) } : arriving;

  const fallbackTakesOver = fallback && own.target.unavailable?.code === "unreachable";
  const first = own.kind.check(own, path, scope, fallbackTakesOver ? atMost(checked, "perhaps") : checked);
  const second = fallback?.kind.check(fallback, path, scope, atMost(checked, "perhaps"));
  const { result, views } = first ?? second ?? previewOf(ANYTHING);
  const other = first && second;
  const output = other ? either(result.value, other.result.value) : result.value;
  checkSaveAs(runs, step, arriving, output);

  // A step that is skipped passes on the value that it got.
  const maySkip = condition !== undefined && runs.reach !== "surely";
  if (maySkip) readPrevious(context);
  const passed = maySkip ? either(output, arriving.previous.value) : output;
  return {
    result:
      maySkip || other ? { value: passed, trusted: result.trusted && arriving.previous.trusted } : result,
    views,
    output,
    reach: context.reach,
  };
}

/** A matrix that has finished may since have gained cells, whose models have to be checked. */
function holdsMatrix({ actions }: PlannedStep): boolean {
  return actions.some(
    ({ kind, children }) => kind.hasVariants || children.some(({ steps }) => steps.some(holdsMatrix)),
  );
}

function lastIdsOf({ steps, topology }: PlannedGraph): string[] {
  return steps.filter(({ index }) => topology[index]?.children.length === 0).map(({ id }) => id);
}

function warnOfUnread(context: CheckContext, { steps }: PlannedGraph): void {
  for (const { id, location, actions } of steps) {
    const [{ children, callees }] = actions;
    // A called workflow has ids of its own, and its warnings have already been given.
    for (const child of children) if (!("workflow" in child)) warnOfUnread(context, child);
    // An agent with tools may be called for what the tools do.
    if (!context.read.has(id) && callees.some(({ model, toolbox }) => model && !toolbox))
      context.findings.warn(location, "It is paid for, but nothing reads its result.");
  }
}
