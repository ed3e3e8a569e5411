import { isDeepStrictEqual } from "node:util";
import type { CompiledExpression } from "@replicate-agent/dsl";
import { checkGraph } from "../../compiler/check/check.js";
import { atMost, previewOf } from "../../compiler/check/context.js";
import { ANYTHING, either, isPending } from "../../compiler/check/samples.js";
import type { ExpressionScope } from "../../compiler/expression-scope.js";
import { evaluate, readsOnlyTrusted } from "../../compiler/expression-scope.js";
import type { ForecastValue } from "../../compiler/forecast.js";
import { forecastGraph, forecastValue, knownValue, readsChange } from "../../compiler/forecast.js";
import type { PlannedGraph } from "../../compiler/plan.js";
import type { StepValue } from "../../compiler/step-value.js";
import type { History } from "../../journal/history.js";
import type { Journal } from "../../journal/journal.js";
import { GROUP_OPTIONS, NESTING_SETTINGS, REPEATED_STEPS } from "../../workflow/common-options.js";
import { compileExpression } from "../../workflow/expressions.js";
import type { StepKind } from "../kind.js";
import type { StepOutcome } from "../outcomes.js";
import { finalValue, nonSuccessOf, successOf } from "../outcomes.js";
import { runGraph } from "../run-graph.js";
import { controlFlowKind } from "./shared/control-flow.js";
import type { GroupParameters } from "./shared/groups.js";
import {
  allMembers,
  groupParameters,
  limitOf,
  memberPosition,
  nonSuccessOfGroup,
  valueOfMember,
} from "./shared/groups.js";
import type { EarlierItems } from "./shared/item-numbers.js";
import { hasEqualItems, numberItems } from "./shared/item-numbers.js";
import { listFrom, previewList, sampleItem } from "./shared/lists.js";

interface ForeachParameters extends GroupParameters {
  readonly items: CompiledExpression;
}

/** The key of the note that holds the hash of the item with each number. */
const ITEMS_NOTE = "items";
/** The key of the note that holds the numbers in the order of the list. It is kept once a list has had equal items. */
const ORDER_NOTE = "order";
/** The key of the note that holds the former numbers of items whose places others have taken. */
const REPLACED_NOTE = "replaced";
/** The key of the note that holds the hashes of the distinct fields of the item with each number. */
const FIELDS_NOTE = "fields";

/** Runs its steps once for each item of a list. Its value is the list of their results, in order. */
export const foreachKind: StepKind<"foreach", ForeachParameters> = controlFlowKind({
  name: "foreach",
  options: {
    foreach: { form: "expression", description: "Runs the steps beside it for each item of this list." },
    steps: REPEATED_STEPS,
    ...GROUP_OPTIONS,
  },
  settings: NESTING_SETTINGS,
  draw: ({ foreach }) => ({ label: `for each of ${foreach}` }),

  plan: (options, planner) => ({
    children: [planner.graph(options.steps)],
    parameters: { items: compileExpression(options.foreach), ...groupParameters(options) },
  }),

  /** A list that is already known is checked item by item, so that a bad item is found before the first is paid for. */
  check({ target, children, parameters: { items, collectsErrors } }, step) {
    const { path, scope } = step;
    const list = previewList(items, "foreach", target.location, step);
    const isEmpty = Array.isArray(list) && list.length === 0;
    const known = Array.isArray(list) && !isEmpty && !isPending(list) ? list : undefined;
    const context = {
      ...atMost(step.context, collectsErrors || isEmpty ? "perhaps" : "surely"),
      parents: [],
    };
    const trusted = readsOnlyTrusted([items], scope);

    const results = (known ?? [sampleItem(list)]).map((value, index) => {
      const own = itemScope(scope, { value, trusted }, known ? index : ANYTHING);
      return checkGraph({ ...context, prefix: `${path}[${index}]/` }, children[0] as PlannedGraph, own).result
        .value;
    });
    // How many results there will be is not known, so a result that is known must not pass for the whole list.
    const result = results.reduce((a, b) => either(a, b));
    const sample = isPending(result) ? result : ANYTHING;
    return previewOf([sample], { members: [sample] });
  },

  forecast({ children, parameters: { items } }, { path, scope, parametersEdited }) {
    const { history } = scope.change.past ?? {};
    const earlierItems = earlierItemsOf(history, path);
    const before = earlierItems.hashes;
    const listMayDiffer = parametersEdited || readsChange([items], scope);
    const forecastItem = (
      number: number,
      item: ForecastValue,
      index: ForecastValue,
      openEnded: boolean,
    ): boolean =>
      forecastGraph(children[0] as PlannedGraph, {
        ...scope,
        prefix: `${path}[${number}]/`,
        openEnded: scope.openEnded || openEnded,
        mayStart: scope.mayStart || (history !== undefined && item.changed()),
        previous: item,
        locals: { ...scope.locals, item, index },
      }).changed();

    const list = history && knownValue(items, scope);
    if (Array.isArray(list)) {
      const { numbers, hashes } = numberItems(earlierItems, list);
      const changes = numbers.map((number, index) => {
        const item = forecastValue(
          (listMayDiffer || scope.mayStart) && before[number] !== hashes[number],
          list[index],
        );
        return forecastItem(number, item, forecastValue(listMayDiffer && number !== index, index), false);
      });
      const earlier = history?.currentResults.get(path)?.value;
      const isReordered =
        !Array.isArray(earlier) ||
        earlier.length !== list.length ||
        numbers.some((number, index) => number !== index);
      return { changed: changes.includes(true) || (listMayDiffer && isReordered) };
    }

    // The list is not known. If it is unchanged it has the items that it had, and otherwise one item stands for them all.
    const numbers = listMayDiffer || before.length === 0 ? undefined : [...before.keys()];
    const changes = (numbers ?? [0]).map((number) =>
      forecastItem(number, forecastValue(listMayDiffer), forecastValue(false), !numbers),
    );
    return { changed: changes.includes(true) || (history !== undefined && listMayDiffer) };
  },

  async run({ children, parameters }, step) {
    const body = children[0] as PlannedGraph;
    const { path, scope, position } = step;
    const items = listFrom(evaluate(parameters.items, scope), parameters.items.source, "foreach");
    const trusted = readsOnlyTrusted([parameters.items], scope);

    const numbers = recordNumbers(position.run.journal, path, items);

    position.run.emit?.({ type: "members", step: path, count: items.length });
    const outcomes: (StepOutcome | undefined)[] = items.map(() => undefined);
    await position.scheduleGraph({
      position,
      topology: items.map(() => ({ parents: [], children: [] })),
      limit: limitOf(position, parameters),
      nodes: { stepsPerItem: body.steps.length },
      outcomes,
      async runNode(from, index) {
        const own = memberPosition(from, `${path}[${numbers[index]}]`, parameters);
        const item = { value: items[index], trusted };
        const inner = await runGraph(own, body, itemScope(scope, item, index));
        outcomes[index] = nonSuccessOf(own, inner) ?? successOf(finalValue(body, inner, item));
        return "settled";
      },
    });

    const nonSuccess = nonSuccessOfGroup(step, outcomes, parameters, "items");
    return (
      nonSuccess ?? { status: "succeeded", value: outcomes.map(valueOfMember), members: allMembers(outcomes) }
    );
  },
});

function earlierItemsOf(history: History | undefined, path: string): EarlierItems {
  const [hashes = [], order, replaced = {}, fields = []] = [
    ITEMS_NOTE,
    ORDER_NOTE,
    REPLACED_NOTE,
    FIELDS_NOTE,
  ].map((key) => history?.note(path, key));
  return { hashes, order, replaced, fields } as EarlierItems;
}

/** Gives the items their numbers, and journals what later passes need to give them the same. */
function recordNumbers(journal: Journal, path: string, items: readonly unknown[]): number[] {
  const earlier = earlierItemsOf(journal.history, path);
  const { numbers, hashes, fields, replaced, returned } = numberItems(earlier, items);
  if (returned.length > 0) journal.append({ type: "items.returned", step: path, items: returned });
  if (hashes.join() !== earlier.hashes.join()) journal.note(path, ITEMS_NOTE, hashes);
  if (!isDeepStrictEqual(replaced, earlier.replaced)) journal.note(path, REPLACED_NOTE, replaced);
  if (!isDeepStrictEqual(fields, earlier.fields)) journal.note(path, FIELDS_NOTE, fields);
  if (earlier.order ? earlier.order.join() !== numbers.join() : hasEqualItems(numbers, hashes))
    journal.note(path, ORDER_NOTE, numbers);
  return numbers;
}

function itemScope(scope: ExpressionScope, item: StepValue, index: unknown): ExpressionScope {
  return {
    ...scope,
    previous: item,
    locals: { ...scope.locals, item, index: { value: index, trusted: true } },
  };
}
