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
import type { ForecastScope, ForecastValue } from "../../compiler/forecast.js";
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
import { isolated } from "../position.js";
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

/**
 * Visits named states, each a sequence of steps, in the order that their transitions choose. A visit runs at `id[n]/`,
 * where n counts the earlier visits to that same state, so that adding or removing a state changes no other state's paths.
 */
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
        didYouMean(unknown, names) ||
        ` The states are: ${listOf(names)}. The step ends when a state has no transition that holds.`;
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
      let own = { ...context, reach, prefix: `${path}[0]/` };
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

  /**
   * Follows the visits for as long as their way is known. Which states come after that depends on answers that do not
   * exist yet, so their calls are listed, but the forecast is only marked as open-ended for them.
   */
  forecast({ children, parameters: { states, maxVisits } }, { path, scope, parametersEdited }) {
    const visits = new VisitCounter(path);
    const forecastVisit = (index: number, own: Partial<ForecastScope>): ForecastValue =>
      forecastGraph(children[index] as PlannedGraph, { ...scope, ...own, prefix: `${visits.begin(index)}/` });
    const hasRun = (index: number): boolean =>
      hasResults(children[index] as PlannedGraph, `${visits.next(index)}/`, scope);

    let { previous } = scope;
    let changed = false;
    let next: PossibleNext = { indexes: [0], isCertain: true };
    const mayStart = (): boolean => scope.mayStart || (visits.total > 0 && (changed || parametersEdited));
    const begun = new Set<number>();

    while (scope.change.past && visits.total < maxVisits) {
      const wayHolds = !changed && !parametersEdited;
      const index = next.isCertain ? next.indexes[0] : next.indexes.find((each) => wayHolds && hasRun(each));
      // A certain way that comes round to a new visit again never ends, so one round of it is enough.
      if (index === undefined || begun.has(index)) break;
      if (!hasRun(index)) begun.add(index);

      const visit = visits.next(index);
      previous = forecastVisit(index, { previous, mayStart: mayStart() });
      changed ||= previous.changed();
      next = possibleNext(states[index] as PlannedState, visit, { ...scope, previous });
    }

    const remaining = new Map(visits.total < maxVisits ? next.indexes.map((index) => [index, previous]) : []);
    for (const [index, arriving] of remaining) {
      const value = forecastVisit(index, {
        previous: arriving,
        mayStart: mayStart(),
        times: 0,
        openEnded: true,
      });
      changed ||= value.changed();
      for (const { to } of states[index]?.next ?? []) if (!remaining.has(to)) remaining.set(to, value);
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
    const visits = new VisitCounter(path);
    while (visits.total < maxVisits) {
      const [body, state] = [children[index] as PlannedGraph, states[index] as PlannedState];
      const visit = visits.begin(index);
      // Visits to different states can share a prefix, so the state's name tells their graphs apart.
      const own = isolated(
        position,
        visit,
        position.failureHandling,
        `${position.cancellation.name} ${visit} ${state.name}`,
      );
      const outcomes = await runGraph(own, body, scopeWith(previous));
      const nonSuccess = nonSuccessOf(own, outcomes);
      if (nonSuccess) return nonSuccess;

      latest[index] = outcomes;
      previous = finalValue(body, outcomes, previous);
      const next = await chooseNext(position.run, visit, state, scopeWith(previous));
      if (next === undefined) return { ...successOf(previous), inner: viewsOfLatest(children, latest) };
      index = next;
    }

    const message =
      `It reached its limit of ${maxVisits} visits, and was about to visit "${states[index]?.name}". ` +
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
  { name, next }: PlannedState,
  scope: ExpressionScope,
): Promise<number | undefined> {
  for (const [number, { to, condition }] of next.entries())
    if (!condition || (await holds(run, transitionPath(visit, name, number), condition, scope))) return to;
  return undefined;
}

/** Each transition journals its result under a path of its own, since functions from one factory have the same source. */
function transitionPath(visit: string, state: string, number: number): string {
  return `${visit}/${state}.next[${number}]`;
}

interface PossibleNext {
  readonly indexes: readonly number[];
  /** Exactly one state follows, whatever the values that are not known yet turn out to be. */
  readonly isCertain: boolean;
}

/** Gives the states that may follow a visit, leaving out those whose conditions are known to be false. */
function possibleNext({ name, next }: PlannedState, visit: string, scope: ForecastScope): PossibleNext {
  const indexes: number[] = [];
  for (const [number, { to, condition }] of next.entries()) {
    const result = condition ? knownResult(condition, transitionPath(visit, name, number), scope) : true;
    if (result !== false) indexes.push(to);
    if (result === true) return { indexes, isCertain: indexes.length === 1 };
  }
  return { indexes, isCertain: false };
}

/** Counts the visits to each state, and gives each visit its path. */
class VisitCounter {
  total = 0;
  private readonly counts: number[] = [];

  constructor(private readonly path: string) {}

  /** The path that the next visit to this state would have. */
  next(state: number): string {
    return `${this.path}[${this.counts[state] ?? 0}]`;
  }

  begin(state: number): string {
    const visit = this.next(state);
    this.counts[state] = (this.counts[state] ?? 0) + 1;
    this.total += 1;
    return visit;
  }
}
