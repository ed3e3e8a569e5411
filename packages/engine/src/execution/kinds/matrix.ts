import { isDeepStrictEqual } from "node:util";
import { findLeaves } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { checkGraph } from "../../compiler/check/check.js";
import { previewOf } from "../../compiler/check/context.js";
import type { ExpressionScope } from "../../compiler/expression-scope.js";
import type { ForecastScope } from "../../compiler/forecast.js";
import { forecastGraph, forecastValue } from "../../compiler/forecast.js";
import { pathsRelativeTo } from "../../compiler/inputs/bind-input.js";
import { outlineOf } from "../../compiler/outline.js";
import type { PlannedAction, PlannedGraph } from "../../compiler/plan.js";
import type { CellRegister, NotedValue } from "../../journal/cells.js";
import { CELLS_NOTE, formatLabels, labelsOf, registerOf } from "../../journal/cells.js";
import type { StepOutline } from "../../journal/outline.js";
import { byStaticPath } from "../../journal/outline.js";
import { withoutIndexes } from "../../journal/step-path.js";
import { isExpected } from "../../values/errors.js";
import { hashOf } from "../../values/hash.js";
import { GROUP_OPTIONS, NESTING_SETTINGS, REPEATED_STEPS } from "../../workflow/common-options.js";
import type { StepKind } from "../kind.js";
import type { StepOutcome } from "../outcomes.js";
import { finalValue, nonSuccessOf, successOf } from "../outcomes.js";
import { runGraph } from "../run-graph.js";
import { assertAxes, combinationsOf } from "./shared/axes.js";
import { identityOf, numberCells } from "./shared/cell-numbers.js";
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

interface PlannedCell {
  /** The value of each axis. */
  readonly values: Readonly<Record<string, unknown>>;
  readonly noted: readonly NotedValue[];
  /** The steps with the cell's agents. It is one of the action's children, which cells with the same agents share. */
  readonly body: PlannedGraph;
  readonly outline: readonly StepOutline[];
}

interface MatrixParameters extends GroupParameters {
  readonly matrix: { readonly source: unknown; readonly cells: readonly PlannedCell[] };
}

/** Runs its steps once for each combination of constants. Its value is the list of their results. */
export const matrixKind: StepKind<"matrix", MatrixParameters> = controlFlowKind({
  name: "matrix",
  options: {
    matrix: {
      form: "map",
      of: { form: "list", of: { form: "constant" }, expected: "a list of one or more values" },
      expected: "an object with a list of one or more values for each axis",
      description: "Runs the steps beside it for each combination of these values.",
    },
    steps: REPEATED_STEPS,
    ...GROUP_OPTIONS,
  },
  settings: NESTING_SETTINGS,
  hasVariants: true,
  validate: ({ matrix }, location) => assertAxes(matrix, location),
  draw: ({ matrix }) => ({ label: `for each ${Object.keys(matrix).join(" and ")}` }),

  plan(options, planner) {
    const axesRead = planner.cell?.axesRead ?? new Set<string>();
    const variants = new Map<string, Pick<PlannedCell, "body" | "outline">>();

    const cells = combinationsOf(options.matrix).map((combination): PlannedCell => {
      const values = Object.fromEntries(combination.map(({ noted, value }) => [noted.axis, value]));
      const agentsKey = (): string => hashOf([...axesRead].map((axis) => values[axis]));
      let variant = variants.get(agentsKey());
      if (!variant) {
        const cell = { values: { ...planner.cell?.values, ...values }, axesRead };
        const body = planner.graphIn(cell, options.steps);
        variant = { body, outline: outlineOf(body) };
        variants.set(agentsKey(), variant);
      }
      return { values, noted: combination.map(({ noted }) => noted), ...variant };
    });
    return {
      children: Array.from(variants.values(), ({ body }) => body),
      parameters: { matrix: { source: Object.entries(options.matrix), cells }, ...groupParameters(options) },
    };
  },

  /** Every cell is checked as one that must succeed, even with `collect_errors`, so that a misspelt model is refused. */
  check(action, { path, scope, context }) {
    const { cwd, history, isDone } = context.options;
    const { cells } = action.parameters.matrix;
    const { order } = registerFor(cells, history && registerOf(history, path));
    // Without the history, a path may be that of another cell, so no step counts as done.
    const options = { ...context.options, isDone: history && isDone };

    const results = cells.map((cell, index) => {
      const own = { ...context, options, prefix: `${path}[${order[index]}]/` };
      try {
        return checkGraph(own, cell.body, cellScope(action, cell, scope, cwd)).result.value;
      } catch (error) {
        if (isExpected(error)) error.message += ` This is in the cell ${formatLabels(labelsOf(cell.noted))}.`;
        throw error;
      }
    });
    return previewOf(results, { members: results });
  },

  forecast({ parameters: { matrix } }, { path, scope, parametersEdited }) {
    const { past } = scope.change;
    const before = past && registerOf(past.history, path);
    const { cells, order } = registerFor(matrix.cells, before);
    const outer = scope.locals.matrix;

    const changes = matrix.cells.map(({ values, body, outline }, index) => {
      const number = order[index] as number;
      const isNew = past !== undefined && identityOf(before?.cells[number]) !== identityOf(cells[number]);
      // The cell's steps are compared as they are with its own agents, so an edit of another cell's agent is none.
      const steps = past && byStaticPath(outline, `${withoutIndexes(path)}/`);
      const own: ForecastScope = {
        ...scope,
        change: { ...scope.change, ...(past && steps && { past: { ...past, steps } }) },
        prefix: `${path}[${number}]/`,
        mayStart: scope.mayStart || isNew,
        locals: {
          ...scope.locals,
          matrix: forecastValue(isNew || outer?.changed() === true, {
            ...(outer?.value as object),
            ...values,
          }),
        },
      };
      return forecastGraph(body, own).changed();
    });
    return { changed: changes.includes(true) || (parametersEdited && order.join() !== before?.order.join()) };
  },

  async run(action, step) {
    const { parameters } = action;
    const { cells } = parameters.matrix;
    const { path, scope, position } = step;
    const { journal, cwd } = position.run;

    const before = registerOf(journal.history, path);
    const register = registerFor(cells, before);
    if (!isDeepStrictEqual(register, before)) journal.note(path, CELLS_NOTE, register);

    position.run.emit?.({ type: "members", step: path, count: cells.length });
    const outcomes: (StepOutcome | undefined)[] = cells.map(() => undefined);
    await position.scheduleGraph({
      position,
      topology: cells.map(() => ({ parents: [], children: [] })),
      limit: limitOf(position, parameters),
      nodes: { stepsPerItem: (cells[0] as PlannedCell).body.steps.length },
      outcomes,
      async runNode(from, index) {
        const cell = cells[index] as PlannedCell;
        const own = memberPosition(from, `${path}[${register.order[index]}]`, parameters);
        const inner = await runGraph(own, cell.body, cellScope(action, cell, scope, cwd));
        outcomes[index] = inner.every((outcome) => outcome?.status === "skipped")
          ? inner[0]
          : (nonSuccessOf(own, inner) ?? successOf(finalValue(cell.body, inner, scope.previous)));
        return "settled";
      },
    });

    const nonSuccess = nonSuccessOfGroup(step, outcomes, parameters, "cells");
    return (
      nonSuccess ?? { status: "succeeded", value: outcomes.map(valueOfMember), members: allMembers(outcomes) }
    );
  },
});

function registerFor(cells: readonly PlannedCell[], before: CellRegister | undefined): CellRegister {
  return numberCells(
    before,
    cells.map(({ noted }) => noted),
  );
}

/** A path among the cell's values is relative to the definitions file, like any other constant. */
function cellScope(
  { target }: PlannedAction,
  { values }: PlannedCell,
  scope: ExpressionScope,
  cwd: string,
): ExpressionScope {
  const matrix = { value: { ...(scope.locals.matrix?.value as object), ...values }, trusted: true };
  const constantPath = pathsRelativeTo(target.location.origin, cwd);
  return {
    ...scope,
    locals: { ...scope.locals, matrix },
    pathOf: (text) => (findLeaves(values, isText).includes(text) ? constantPath(text) : scope.pathOf(text)),
  };
}
