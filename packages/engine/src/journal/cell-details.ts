import type { Cost } from "../values/money.js";
import { spendOf, totalCost } from "../values/money.js";
import type { Labels } from "../workflow/running/events.js";
import { cellPathsOf, cellsAround, labelsAt } from "./cells.js";
import type { History } from "./history.js";
import { withoutIndexes } from "./step-path.js";

/** One combination of a matrix's values, with its result. */
export interface Cell {
  /** Such as `trial[2]`. A cell keeps its number when the matrix is edited, so the number is not its position. */
  readonly path: string;
  readonly labels: Labels;
  readonly status: "succeeded" | "failed" | "skipped" | "unfinished";
  readonly value?: unknown;
  /** What the current takes of its steps cost. */
  readonly cost: Cost;
  /** How long the calls behind those takes took, added up. */
  readonly durationMs: number;
}

interface StepState extends Pick<Cell, "status" | "value"> {
  readonly id: string;
}

type Spending = Pick<Cell, "cost" | "durationMs">;

export interface MatrixDetails {
  /** The labels of the cell that the step is in. */
  readonly labels?: Labels;
  /** Today's cells, in the order of their results, if the step is a matrix. */
  readonly cells?: readonly Cell[];
}

/**
 * Adds labels to the steps in cells, and cells to each matrix. A matrix that has not finished is added to the list.
 *
 * @param spendingOf Gives the cost and time of the current take of a step that makes calls itself.
 */
export function withCells<Step extends StepState>(
  history: History,
  steps: readonly Step[],
  spendingOf: (step: Step) => Spending | undefined,
  unfinished: (id: string) => Step,
): (Step & MatrixDetails)[] {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const spendings = new Map<string, Spending[]>();
  for (const step of steps) {
    for (const { path } of cellsAround(history, step.id)) {
      const matrix = path.slice(0, path.lastIndexOf("["));
      if (!byId.has(matrix)) byId.set(matrix, unfinished(matrix));
      const spending = step.status === "succeeded" && spendingOf(step);
      const others = spendings.get(path) ?? [];
      if (spending) others.push(spending);
      spendings.set(path, others);
    }
  }

  const cellAt = (path: string): Cell => {
    const declared = history.outlineSteps.get(withoutIndexes(path))?.steps ?? [];
    const states = declared.map(({ id }) => byId.get(`${path}/${id}`)).filter((s) => s?.status !== "skipped");
    const stopped = states.findIndex((state) => state?.status !== "succeeded");
    const last = states.at(stopped);
    const own = spendings.get(path) ?? [];
    return {
      path,
      labels: labelsAt(history, path) as Labels,
      status: states.length === 0 ? "skipped" : (last?.status ?? "unfinished"),
      value: last?.value,
      cost: totalCost(own.map(({ cost }) => spendOf(cost))),
      durationMs: own.reduce((sum, { durationMs }) => sum + durationMs, 0),
    };
  };

  return Array.from(byId.values(), (step) => {
    const labels = labelsAt(history, step.id);
    const cells = step.status === "skipped" ? undefined : cellPathsOf(history, step.id)?.map(cellAt);
    return labels || cells ? { ...step, labels, cells } : step;
  });
}
