import { decode } from "../values/codec.js";
import { hashOf } from "../values/hash.js";
import type { Labels } from "../workflow/running/events.js";
import type { History } from "./history.js";
import { withoutIndexes } from "./step-path.js";

// A cell of a matrix has a path like that of an item, such as `trial[2]`. The matrix keeps a note that says which
// combination of values has each number.

export const CELLS_NOTE: string = "cells";

/** One value of one axis, as the journal keeps it. */
export interface NotedValue {
  readonly axis: string;
  readonly label: string;
  /** A hash of the axis and the value. */
  readonly hash: string;
}

/** The note of a matrix. Each value is listed once, since thousands of cells may have it. */
export interface CellRegister {
  readonly values: readonly NotedValue[];
  /** Every cell that the matrix has had, by number, as indexes into `values`. */
  readonly cells: readonly (readonly number[])[];
  /** The numbers of today's cells, in the order of the matrix's results. */
  readonly order: readonly number[];
}

export function registerOf(history: History, matrix: string): CellRegister | undefined {
  return history.note(matrix, CELLS_NOTE) as CellRegister | undefined;
}

/** Gives the paths of today's cells in the order of their results, or nothing if the step is no matrix that has begun. */
export function cellPathsOf(history: History, step: string): string[] | undefined {
  return currentRegisterOf(history, step)?.order.map((number) => `${step}[${number}]`);
}

/**
 * Gives the cell behind each item of a list that a step shows, if the list is the value of a matrix. Cells may have
 * equal results, so only the position tells them apart. The matrix is looked for beside the step, and then further out.
 */
export function cellPathsBehind(
  history: History,
  step: string,
  list: readonly unknown[],
): string[] | undefined {
  const wanted = hashOf(list);
  const parts = step.split("/");
  for (let depth = parts.length - 1; depth >= 0; depth -= 1) {
    const prefix = parts.slice(0, depth).join("/") + (depth > 0 ? "/" : "");
    const staticPrefix = withoutIndexes(prefix);
    for (const [staticPath, { kind }] of [...history.outlineSteps].reverse()) {
      if (kind !== "matrix" || !staticPath.startsWith(staticPrefix)) continue;
      const matrix = prefix + staticPath.slice(staticPrefix.length);
      const result = history.currentResults.get(matrix);
      if (result && hashOf(decode(result.value)) === wanted) return cellPathsOf(history, matrix);
    }
  }
  return undefined;
}

/** Gives the paths of the cells that are at or around this path, outermost first. */
export function cellsAround(history: History, path: string): { path: string; labels: Labels }[] {
  return [...path.matchAll(/\[(\d+)\]/g)].flatMap(({ 0: written, 1: number, index }) => {
    const register = currentRegisterOf(history, path.slice(0, index));
    const cell = register?.cells[Number(number)]?.map((value) => register.values[value] as NotedValue);
    return cell ? [{ path: path.slice(0, index + written.length), labels: labelsOf(cell) }] : [];
  });
}

/** Gives the labels of a cell or of a step inside it, with those of the matrices around it. */
export function labelsAt(history: History, path: string): Labels | undefined {
  const cells = cellsAround(history, path);
  return cells.length === 0 ? undefined : Object.assign({}, ...cells.map(({ labels }) => labels));
}

export function labelsOf(cell: readonly NotedValue[]): Labels {
  return Object.fromEntries(cell.map(({ axis, label }) => [axis, label]));
}

/** Writes labels as in `model=acme/painter, style=ink`. */
export function formatLabels(labels: Labels): string {
  return Object.entries(labels)
    .map(([axis, label]) => `${axis}=${label}`)
    .join(", ");
}

/** A step that has been edited into another kind still has its note, which then means nothing. */
function currentRegisterOf(history: History, step: string): CellRegister | undefined {
  const register = registerOf(history, step);
  return register && history.outlineSteps.get(withoutIndexes(step))?.kind === "matrix" ? register : undefined;
}
