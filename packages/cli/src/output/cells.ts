import type { StepDetail } from "@replicate-agent/engine";
import { excerptOfValue, formatCost, formatDuration } from "./format.js";
import type { Output } from "./output.js";

const RESULT_LENGTH = 300;

/** Prints a table of a matrix's cells, with a column for each axis. It prints nothing for any other step. */
export function printCells(output: Output, { cells = [] }: StepDetail): void {
  const axes = Object.keys(cells[0]?.labels ?? {});
  if (cells.length === 0) return;
  output.table(
    cells.map(({ path, labels, cost, durationMs, status, value }) => [
      path,
      ...axes.map((axis) => labels[axis] ?? ""),
      formatCost(cost),
      formatDuration(durationMs),
      status === "succeeded" ? excerptOfValue(value, RESULT_LENGTH, 0) : status,
    ]),
    ["CELL", ...axes.map((axis) => axis.toUpperCase()), "COST", "TIME", "RESULT"],
  );
}
