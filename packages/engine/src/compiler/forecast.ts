import { isRecord } from "@replicate-agent/core";
import type { CompiledExpression, Reference } from "@replicate-agent/dsl";
import type { History } from "../journal/history.js";
import type { StepOutline } from "../journal/outline.js";
import { isEdited } from "../journal/outline.js";
import { withoutIndexes } from "../journal/step-path.js";
import { decode } from "../values/codec.js";
import { isExpected } from "../values/errors.js";
import { hashOf } from "../values/hash.js";
import { mainPartOf } from "../values/main-file.js";
import { ANYTHING, isPending, SOME_TEXT } from "./check/samples.js";
import type { PlannedCondition } from "./conditions.js";
import { readingOf } from "./conditions.js";
import type { ExpressionScope, StepView } from "./expression-scope.js";
import { evaluate, isTrue, startScope, valuesRead } from "./expression-scope.js";
import { mappedValue, partBound } from "./inputs/bind-input.js";
import { readsTake } from "./inputs/take-changes.js";
import { resolveName } from "./names.js";
import type { PlannedAction, PlannedGraph, PlannedStep } from "./plan.js";
import { pricesInput } from "./pricing.js";
import type { StepValue } from "./step-value.js";
import type { Target } from "./target.js";

// Works out which calls an edit makes due, by following what each step reads. It calls no user code and no model.
// A batch and a redo use it to forecast their cost. What is really replayed is decided by the run, from its keys.

export interface Change {
  readonly input: unknown;
  /** The keys of the input whose values have changed. */
  readonly keys?: ReadonlySet<string>;
  /** Whether a step is due when only what its conditions read has changed, since it may now run for the first time. */
  readonly followsConditions?: boolean;
  /** The paths of the steps that are to have another take. They are due whatever they read. */
  readonly redone?: ReadonlySet<string> | undefined;
  /** It is called with the path of each step whose value may change. */
  readonly onChange?: ((path: string) => void) | undefined;
  /** Without it, the forecast gives every call that the change can reach, once. */
  readonly past?: PastRun;
}

/** What a run has done so far, beside today's definitions. */
export interface PastRun {
  readonly history: History;
  readonly hasSucceeded: boolean;
  /** Today's steps, by static path. */
  readonly steps: ReadonlyMap<string, StepOutline>;
  /** The paths of results that no longer hold, because a file that they read or an agent that they called has changed. */
  readonly stale: ReadonlySet<string>;
}

export interface DueCall {
  readonly path: string;
  readonly staticPath: string;
  /** The item that the step is run for, or `ANYTHING` if that is not known. Outside a list it is unset. */
  readonly item: unknown;
  /** Whether what the step sends may have changed. */
  readonly inputChanged: boolean;
  readonly action: PlannedAction;
  /** The inputs that its price depends on and that are not constants. One that is not known yet is `ANYTHING`. */
  readonly inputs: Readonly<Record<string, unknown>>;
  readonly times: number;
  /** It may be made more often than that, as in a list whose length is not known yet. */
  readonly openEnded: boolean;
}

/** A value as a forecast sees it. `value` is `ANYTHING` unless it is known. */
export interface ForecastValue {
  readonly value: unknown;
  /** Whether the value differs from the last pass, or with a key, that part of it. */
  changed(key?: string): boolean;
}

/** A position in the graph, with what the steps there can see. */
export interface ForecastScope extends Pick<DueCall, "times" | "openEnded"> {
  readonly change: Change;
  readonly due: DueCall[];
  /** What goes before a step's id in its path. */
  readonly prefix: string;
  /** Whether steps here that have no result will run. In a run that has succeeded, such steps were skipped. */
  readonly mayStart: boolean;
  readonly input: ForecastValue;
  readonly previous: ForecastValue;
  readonly locals: Readonly<Record<string, ForecastValue>>;
  /** The latest value of each step of this workflow so far, by id. */
  readonly steps: Map<string, ForecastValue>;
}

/** One step at one path. `scope.previous` is what arrives, after the step's mapping and transforms. */
export interface ForecastStep {
  readonly path: string;
  readonly scope: ForecastScope;
  /** Whether what the step sends to its agent or tool may have changed. */
  readonly inputChanged: boolean;
  readonly parametersEdited: boolean;
  readonly inputs: DueCall["inputs"];
  /** The step is to run whatever it reads: it is new, unfinished or redone. */
  readonly isDue: boolean;
}

export interface ForecastResult {
  readonly changed: boolean;
  /** Set if the kind can work its value out. Otherwise an unchanged step has the value that the journal has. */
  readonly value?: unknown;
}

export function dueCalls(plan: PlannedGraph, change: Change): DueCall[] {
  const { keys = new Set() } = change;
  const input = {
    value: change.input,
    changed: (key?: string) => (key === undefined ? keys.size > 0 : keys.has(key)),
  };
  const due: DueCall[] = [];
  const start = { prefix: "", times: 1, openEnded: false, mayStart: change.past?.hasSucceeded === false };
  forecastGraph(plan, { ...start, change, due, input, previous: input, locals: {}, steps: new Map() });
  return due;
}

export function forecastValue(changed: boolean, value: unknown = ANYTHING): ForecastValue {
  return { value, changed: () => changed };
}

/** Gives the value of the graph's last step, or of its last steps together. */
export function forecastGraph(graph: PlannedGraph, around: ForecastScope): ForecastValue {
  const values: ForecastValue[] = [];
  const merged = (indexes: readonly number[]): ForecastValue =>
    indexes.length === 1
      ? (values[indexes[0] as number] as ForecastValue)
      : forecastValue(indexes.some((index) => values[index]?.changed()));

  for (const index of graph.ancestry.order) {
    const step = graph.steps[index] as PlannedStep;
    const parents = step.incoming.map(({ parent }) => parent);
    const value = forecastStep(
      step,
      parents.length === 0 ? around : { ...around, previous: merged(parents) },
    );
    values[index] = value;
    around.steps.set(step.id, value);
  }
  return merged(graph.ancestry.order.filter((index) => graph.topology[index]?.children.length === 0));
}

function forecastStep(step: PlannedStep, arriving: ForecastScope): ForecastValue {
  const { past, redone, followsConditions, onChange } = arriving.change;
  const path = arriving.prefix + step.id;
  const result = past?.history.currentResults.get(path);
  const [earlier, today] = [
    past?.history.outlineSteps.get(withoutIndexes(path)),
    past?.steps.get(withoutIndexes(path)),
  ];
  const edited = (part: "definition" | "parameters" | "conditions"): boolean =>
    today !== undefined && isEdited(earlier, today, part);

  const hasNewParents = today !== undefined && earlier?.parents.join() !== today.parents.join();
  const scope = hasNewParents && earlier ? { ...arriving, previous: forecastValue(true) } : arriving;
  const readsChanged = ({ expression }: PlannedCondition): boolean =>
    expression ? readsChange([expression], scope) : scope.previous.changed();
  const conditionChanged =
    followsConditions === true && (edited("conditions") || step.conditions.some(readsChanged));
  const mayStart = result === undefined && (scope.mayStart || conditionChanged);
  const isRedone = redone?.has(path) === true || past?.history.takes.isUnfinished(path) === true;

  const outcomes = step.actions.map((action) => {
    const { target } = action;
    const { expressions } = target.mapping;
    const isTransformed = step.transforms.length > 0;
    const isMapped = expressions.length > 0 || isTransformed;
    const inputChanged =
      edited("definition") ||
      (isMapped
        ? readsChange(expressions, scope) || (isTransformed && scope.previous.changed())
        : bindsChange(target, scope));
    const previous =
      isMapped || target.mapping.inputs.length > 0 ? forecastValue(inputChanged) : scope.previous;

    return action.kind.forecast(action, {
      path,
      scope: { ...scope, prefix: `${path}/`, mayStart, previous },
      inputChanged,
      parametersEdited: edited("parameters"),
      inputs: isTransformed ? {} : pricedInputs(action, scope),
      isDue: mayStart || isRedone || past?.stale.has(path) === true,
    });
  });

  const changed = conditionChanged || outcomes.some((outcome) => outcome.changed);
  const computed = step.conditions.length === 0 ? outcomes[0]?.value : undefined;
  if (changed) onChange?.(path);
  if (changed) return forecastValue(true, computed);
  if (result) return forecastValue(false, decode(result.value));
  // The step was skipped, so it passes on what it gets.
  return past ? scope.previous : forecastValue(false);
}

/** Whether any of these expressions reads a value that has changed. */
export function readsChange(expressions: readonly CompiledExpression[], scope: ForecastScope): boolean {
  const { input, previous, locals, steps } = scope;
  const hasChanged = (reference: Reference): boolean => {
    const { source, keys } = resolveName(reference, { input: input.value, previous, locals });
    const [key] = keys;
    switch (source) {
      case "input":
        return input.changed(key);
      case "output":
        return previous.changed(key);
      case "local":
        return locals[reference[0] as string]?.changed() === true;
      case "steps":
        return (key === undefined ? [...steps.values()] : [steps.get(key)]).some((step) => step?.changed());
      case "secrets":
        return false;
      default:
        return (!readsTake(reference) && previous.changed(key)) || input.changed(key);
    }
  };
  return expressions.some(({ references }) => references.some(hasChanged));
}

/** Gives the value of an expression, or `ANYTHING` if it reads a value that is not known. */
export function knownValue(expression: CompiledExpression, scope: ForecastScope): unknown {
  return ifKnown([expression], scope, (known) => evaluate(expression, known));
}

function pricedInputs(
  { target: { mapping }, callees }: PlannedAction,
  scope: ForecastScope,
): DueCall["inputs"] {
  const isPriced = (name: string): boolean => callees.some((callee) => pricesInput(callee, name));
  const { value: previous } = scope.previous;
  if (mapping.expressions.length === 0) {
    const isBound = (name: string): boolean => !mapping.inputs.some((input) => input.name === name);
    const bound = isRecord(previous) && mainPartOf(previous) === previous ? Object.entries(previous) : [];
    return Object.fromEntries(bound.filter(([name]) => isPriced(name) && isBound(name)));
  }
  return Object.fromEntries(
    mapping.inputs
      .filter(({ name, expressions }) => expressions.length > 0 && isPriced(name))
      .map((input) => [input.name, ifKnown(input.expressions, scope, (known) => mappedValue(input, known))]),
  );
}

function ifKnown(
  expressions: readonly CompiledExpression[],
  scope: ForecastScope,
  read: (known: ExpressionScope) => unknown,
): unknown {
  try {
    const known = expressionScopeOf(scope);
    return isPending(valuesRead(expressions, known)) ? ANYTHING : read(known);
  } catch (error) {
    if (isExpected(error)) return ANYTHING;
    throw error;
  }
}

/** Gives the result of a condition that a kind tests between its steps, if that can be known without calling it. */
export function knownResult(
  condition: PlannedCondition,
  path: string,
  scope: ForecastScope,
): boolean | undefined {
  if (condition.expression) {
    const value = knownValue(condition.expression, scope);
    return value === ANYTHING ? undefined : isTrue(value);
  }
  const reading = readingOf(condition, expressionScopeOf(scope));
  return isPending(reading)
    ? undefined
    : (scope.change.past?.history.note(path, hashOf(reading)) as boolean | undefined);
}

/** Whether any step of a graph has a result under this prefix. */
export function hasResults({ steps }: PlannedGraph, prefix: string, { change }: ForecastScope): boolean {
  return steps.some(({ id }) => change.past?.history.currentResults.has(prefix + id));
}

function expressionScopeOf({ input, previous, locals, steps }: ForecastScope): ExpressionScope {
  const untrusted = ({ value }: ForecastValue): StepValue => ({ value, trusted: false });
  const viewOf = (id: string): StepView => ({
    output: steps.get(id)?.value ?? (steps.has(id) ? null : ANYTHING),
    status: SOME_TEXT,
  });
  return {
    ...startScope(
      input.value,
      () => undefined,
      () => SOME_TEXT,
    ),
    previous: untrusted(previous),
    locals: Object.fromEntries(Object.entries(locals).map(([name, local]) => [name, untrusted(local)])),
    steps: (ids = [...steps.keys()]) => Object.fromEntries(ids.map((id) => [id, viewOf(id)])),
  };
}

/** A step that maps nothing reads only those keys of an object that its schema knows. */
function bindsChange(target: Target, { previous }: ForecastScope): boolean {
  const part = partBound(target, previous);
  return part !== previous.value && isRecord(part)
    ? Object.keys(part).some((key) => previous.changed(key))
    : previous.changed();
}
