import { resolve } from "node:path";
import {
  type BatchSummary,
  formatLabels,
  listBatches,
  listRuns,
  type RunSummary,
} from "@replicate-agent/engine";
import { count, formatCost, formatTime } from "../../output/format.js";
import type { Row } from "../../output/table.js";
import { usageError } from "../../program/errors.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";

const TITLES = ["ID", "WORKFLOW", "STATUS", "STARTED", "COST"];

/** Each of these is shown only if some line has something in it. */
const EXTRA_COLUMNS: readonly (readonly [title: string, cellOf: (line: RunSummary) => string])[] = [
  ["LABELS", ({ labels = {} }) => formatLabels(labels)],
  ["BATCH", (line) => ("rows" in line ? describeBatch(line as BatchSummary) : "")],
];

export async function list(invocation: Invocation): Promise<ExitCode> {
  const { flags, output, project } = invocation;
  const store = await project.backend.store();
  const { status, workflow, label: labels } = flags;
  const batches = await listBatches(store);
  const runs = await listRuns(store, { status, workflow, labels });
  if (flags.batch !== undefined) return listRows(invocation, batches, flags.batch, runs);

  const rows = new Map(batches.flatMap((batch) => batch.rows.map((row) => [row.id, row])));
  output.result(
    runs.map((run) => rows.get(run.id) ?? run),
    () => {
      const selected = new Set(runs.map(({ batch }) => batch));
      const isFiltered = (status ?? workflow ?? labels) !== undefined;
      const shown = isFiltered ? batches.filter(({ id }) => selected.has(id)) : batches;
      const lines = [...shown, ...runs.filter(({ id }) => !rows.has(id))].sort(
        (a, b) => b.createdAt - a.createdAt,
      );
      if (lines.length === 0)
        return output.print(`There are no ${isFiltered ? "such " : ""}runs in ${project.backend.dir}.`);

      const extras = EXTRA_COLUMNS.filter(([, cellOf]) => lines.some(cellOf));
      output.table(
        lines.map((line) => [...cellsOf(line), ...extras.map(([, cellOf]) => cellOf(line))]),
        [...TITLES, ...extras.map(([title]) => title)],
      );
      if (shown.length > 0)
        output.print("\nTo list the rows of a batch, add --batch with its id or its --out folder.");
    },
  );
  return EXIT.succeeded;
}

function listRows(
  { output, project }: Invocation,
  batches: readonly BatchSummary[],
  name: string,
  selected: readonly RunSummary[],
): ExitCode {
  const batch = batches.find(({ id }) => id === name) ?? batches.find(({ out }) => out === resolve(name));
  if (!batch) throw usageError(`No batch in ${project.backend.dir} has the id or the folder "${name}".`);
  const ids = new Set(selected.map(({ id }) => id));
  const rows = batch.rows.filter(({ id }) => ids.has(id));
  output.result(rows, () =>
    output.table(
      rows.map((row) => [row.key, ...cellsOf(row)]),
      ["KEY", ...TITLES],
    ),
  );
  return EXIT.succeeded;
}

function cellsOf({ id, workflow, status, createdAt, cost, offline }: RunSummary): Row {
  return [id, workflow, status, formatTime(createdAt), formatCost(cost, offline)];
}

function describeBatch({ rows, out }: BatchSummary): string {
  const done = rows.filter(({ status }) => status === "succeeded").length;
  return `${count(rows.length, "row")}, ${done} done, in ${out}`;
}
