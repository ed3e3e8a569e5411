import { DefinitionError, didYouMean } from "@replicate-agent/core";
import { isText, listOf } from "@replicate-agent/core/internal";
import type { RunScope } from "../../calls/scopes.js";
import { checkGraph, checkStep, UNKNOWN_STEP } from "../../compiler/check/check.js";
import { pastCondition } from "../../compiler/check/check-conditions.js";
import type { Preview } from "../../compiler/check/context.js";
import { atMost, onAnyRound, previewOf } from "../../compiler/check/context.js";
import { ANYTHING, either } from "../../compiler/check/samples.js";
import type { PlannedCondition } from "../../compiler/conditions.js";
import type { ExpressionScope, StepView } from "../../compiler/expression-scope.js";
import type { ForecastScope } from "../../compiler/forecast.js";
import { forecastGraph, hasResults, knownResult } from "../../compiler/forecast.js";
import type { PlannedGraph, PlannedStep } from "../../compiler/plan.js";
import type { StepValue } from "../../compiler/step-value.js";
import { NESTING_SETTINGS } from "../../workflow/common-options.js";
import type { State } from "../../workflow/declaration.js";
import { invalidOption } from "../../workflow/define-steps.js";
import type { Condition, Graph } from "../../workflow/graph.js";
import { linkBetween, nameOfCallback } from "../../workflow/graph.js";
import type { OptionType } from "../../workflow/options.js";
import { describeLocation } from "../../workflow/source-location.js";
import { holds } from "../conditions.js";
import type { StepKind } from "../kind.js";
import type { Outcomes } from "../outcomes.js";
import { finalValue, nonSuccessOf, successOf, viewsAt } from "../outcomes.js";
import { runGraph } from "../run-graph.js";
import { controlFlowKind } from "./shared/control-flow.js";

interface Transition {
  /** The index of the state that it leads to. */
  readonly to: number;
  readonly condition: PlannedCondition | undefined;
}

/** A state's steps are the child of the action that has the same index. */
interface PlannedState {
  readonly name: string;
  readonly next: readonly Transition[];
}

interface StatesParameters {
  readonly states: readonly PlannedState[];
  readonly maxVisits: number;
}

const DEFAULT_VISITS = 25;
/** A name that is a number would move to the front of a JavaScript object, and so become the start. */
const STATE_NAME = /^\p{L}[\p{L}\p{N}_-]*$/u;

const TRANSITION: OptionType = {
  form: "fields",
  fields: {
    to: { form: "text", required: true, description: "The state to visit." },
    condition: { form: "condition", description: "Without a condition, the transition is always taken." },
  },
};

const STATE: OptionType = {
  form: "fields",
  fields: {
    steps: { form: "steps", shape: "sequence", required: true },
    next: {
      form: "either",
      of: [{ form: "text" }, { form: "list", of: TRANSITION, expected: "a list of one or more transitions" }],
      description:
        "The next state, or transitions of which the first that holds is taken. With none, the step ends.",
    },
  },
};

/** Visits named states, each a sequence of steps, in the order that their transitions choose. The visit numbered n runs at `id[n]/`. */
export const statesKind: StepKind<"states", StatesParameters> = controlFlowKind({
  name: "states",
  options: {
    states: {
      form: "map",
      of: STATE,
      expected: "an object with a state for each name",
      description: "Stages that can send work back to an earlier stage. The first is the start.",
    },
    maxVisits: { form: "positive", description: "With states: the most visits in all. Default 25." },
  },
  settings: NESTING_SETTINGS,
  exposesSteps: true,

  validate({ states }, location) {
    const names = Object.keys(states);
    if (names.length === 0)
      throw invalidOption(`${describeLocation(location, "states")}: states needs at least one state.`);

    for (const [name, state] of Object.entries(states)) {
      const where = describeLocation(location, `states.${name}.next`, `states.${name}`);
      if (!STATE_NAME.test(name))
        throw invalidOption(
          `${where}: the name of the state "${name}" must start with a letter, and have only letters, digits, "_" and "-".`,
        );

      const unknown = transitionsOf(state).find(({ to }) => !names.includes(to))?.to;
      if (unknown === undefined) continue;
      const hint =
        didYouMean(unknown, names) || ` The states are: ${listOf(names)}. To end the step, leave next out.`;
      throw new DefinitionError(
        `${where}: the state "${name}" leads to "${unknown}", which is no state.${hint}`,
        { code: "unknown_state" },
      );
    }
  },

  draw: ({ states, maxVisits = DEFAULT_VISITS }) => ({
    label: `up to ${maxVisits} visits`,
    links: Object.values(states).flatMap((state) =>
      transitionsOf(state).map(({ to, condition }) =>
        linkBetween(
          state.steps,
          states[to]?.steps as Graph,
          condition ? `if ${nameOfCallback(condition)}` : "",
        ),
      ),
    ),
  }),

  plan({ states, maxVisits = DEFAULT_VISITS }, planner) {
    const names = Object.keys(states);
    const planned = Object.entries(states).map(([name, state]) => ({
      name,
      next: transitionsOf(state).map(({ to, condition }) => ({
        to: names.indexOf(to),
        condition: planner.condition(condition),
      })),
    }));
    return {
      children: Object.values(states).map(({ steps }) => planner.graph(steps)),
      parameters: { states: planned, maxVisits },
    };
  },

  /** Each state is checked on the first way that leads to it. On every other way, its first step is checked again. */
  check({ target: { location }, children, parameters: { states } }, { path, scope, context }) {
    const previews = new Map<number, Preview>();
    const views: ExpressionScope["steps"] = (ids) =>
      Object.assign(
        {},
        ...children.map((body, index) =>
          body.ancestry.views(
            body.steps.length,
            ids,
            (id) => previews.get(index)?.views()[id] ?? UNKNOWN_STEP,
          ),
        ),
      );
    const scopeWith = (previous: StepValue): ExpressionScope => ({
      ...scope,
      previous,
      steps: (ids) => ({ ...scope.steps(ids), ...views(ids) }),
    });

    // On the first visit no step of any state has run yet, so one that cannot do with `None` is surely wrong.
    const notYet: ExpressionScope["steps"] = (ids) => ({
      ...scope.steps(ids),
      ...viewsOfLatest(children, [], ids),
    });
    checkGraph({ ...context, prefix: `${path}[0]/` }, children[0] as PlannedGraph, {
      ...scope,
      steps: notYet,
    });

    const endings: unknown[] = [];
    const arrivals = [{ index: 0, previous: scope.previous, reach: context.reach }];
    for (const { index, previous, reach } of arrivals) {
      const [body, { name, next }] = [children[index] as PlannedGraph, states[index] as PlannedState];
      let own = { ...context, reach, prefix: `${path}[${previews.size}]/` };
      if (previews.has(index)) {
        const first = body.steps[0] as PlannedStep;
        if (first.actions[0].callees.length > 0)
          checkStep(atMost(own, "perhaps"), first, scopeWith(previous));
        continue;
      }

      const visited = onAnyRound(checkGraph(own, body, scopeWith(previous)));
      previews.set(index, visited);
      for (const { to, condition } of next) {
        const taken = pastCondition(
          own,
          condition,
          location,
          scopeWith(visited.result),
          `states.${name}.next`,
        );
        arrivals.push({ index: to, previous: visited.result, reach: taken.reach });
        own = atMost(own, condition ? "perhaps" : "never");
      }
      if (next.every(({ condition }) => condition)) endings.push(visited.result.value);
    }

    for (const [index, { name }] of states.entries())
      if (!previews.has(index))
        context.findings.warn(location, `Nothing leads to the state "${name}".`, `states.${name}`);
    if (endings.length === 0)
      context.findings.warn(
        location,
        "Every state always has a next one, so the step will fail when it reaches max_visits.",
        "states",
      );
    return { ...previewOf(endings.length > 0 ? endings.reduce((a, b) => either(a, b)) : ANYTHING), views };
  },

  /** The visits that have run are followed for as long as their way is known. From there, each state within reach counts once. */
  forecast({ children, parameters: { states, maxVisits } }, { path, scope, parametersEdited }) {
    const bodyOf = (index: number): PlannedGraph => children[index] as PlannedGraph;
    let { previous } = scope;
    let changed = false;
    let visit = 0;
    let candidates = [0];

    while (candidates.length > 0 && visit < maxVisits) {
      const prefix = `${path}[${visit}]/`;
      const isWayKnown = candidates.length === 1 || !(changed || parametersEdited);
      const index = isWayKnown
        ? candidates.find((each) => hasResults(bodyOf(each), prefix, scope))
        : undefined;
      if (index === undefined) break;

      previous = forecastGraph(bodyOf(index), { ...scope, prefix, previous });
      changed ||= previous.changed();
      candidates = possibleNext(states[index] as PlannedState, `${path}[${visit}]`, { ...scope, previous });
      visit += 1;
    }

    const mayStart = scope.mayStart || (visit > 0 && (changed || parametersEdited));
    const remaining = new Map(visit < maxVisits ? candidates.map((index) => [index, previous]) : []);
    for (const [index, arriving] of remaining) {
      const value = forecastGraph(bodyOf(index), {
        ...scope,
        prefix: `${path}[${visit}]/`,
        previous: arriving,
        mayStart,
        openEnded: true,
      });
      changed ||= value.changed();
      for (const { to } of states[index]?.next ?? []) if (!remaining.has(to)) remaining.set(to, value);
      visit += 1;
    }
    return { changed };
  },

  async run({ children, parameters: { states, maxVisits } }, { path, scope, position }) {
    const latest: Outcomes[] = [];
    const scopeWith = (previous: StepValue): ExpressionScope => ({
      ...scope,
      previous,
      steps: (ids) => ({ ...scope.steps(ids), ...viewsOfLatest(children, latest, ids) }),
    });

    let { previous } = scope;
    let index = 0;
    for (let visit = 0; visit < maxVisits; visit += 1) {
      const body = children[index] as PlannedGraph;
      const outcomes = await runGraph(
        { ...position, prefix: `${path}[${visit}]/` },
        body,
        scopeWith(previous),
      );
      const nonSuccess = nonSuccessOf(position, outcomes);
      if (nonSuccess) return nonSuccess;

      latest[index] = outcomes;
      previous = finalValue(body, outcomes, previous);
      const next = await chooseNext(
        position.run,
        `${path}[${visit}]`,
        states[index] as PlannedState,
        scopeWith(previous),
      );
      if (next === undefined) return { ...successOf(previous), inner: viewsOfLatest(children, latest) };
      index = next;
    }

    const message =
      `${path} reached its limit of ${maxVisits} visits, and was about to visit "${states[index]?.name}". ` +
      "Raise max_visits and resume to go on. The visits so far are not bought again.";
    return { status: "failed", error: { code: "max_visits", message, retryable: false } };
  },
});

function transitionsOf({
  next = [],
}: State<Graph>): readonly { readonly to: string; readonly condition?: Condition }[] {
  return isText(next) ? [{ to: next }] : next;
}

/** Shows each state's steps as of its latest visit. Before its first visit, they have no output. */
function viewsOfLatest(
  bodies: readonly PlannedGraph[],
  latest: readonly Outcomes[],
  ids?: readonly string[],
): Record<string, StepView> {
  return Object.assign(
    {},
    ...bodies.map((body, index) => viewsAt(body, latest[index] ?? [], body.steps.length, ids)),
  );
}

async function chooseNext(
  run: RunScope,
  visit: string,
  { next }: PlannedState,
  scope: ExpressionScope,
): Promise<number | undefined> {
  for (const { to, condition } of next)
    if (!condition || (await holds(run, visit, condition, scope))) return to;
  return undefined;
}

/** Gives the states that may follow a visit, leaving out those whose conditions are known to be false. */
function possibleNext({ next }: PlannedState, visit: string, scope: ForecastScope): number[] {
  const possible: number[] = [];
  for (const { to, condition } of next) {
    const result = condition ? knownResult(condition, visit, scope) : true;
    if (result !== false) possible.push(to);
    if (result === true) break;
  }
  return possible;
}
