import { resolve } from "node:path";
import { type BatchSummary, listBatches, listRuns, type RunSummary } from "@replicate-agent/engine";
import { count, formatCost, formatTime } from "../../output/format.js";
import type { Row } from "../../output/table.js";
import { usageError } from "../../program/errors.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";

const TITLES = ["ID", "WORKFLOW", "STATUS", "STARTED", "COST"];

export async function list(invocation: Invocation): Promise<ExitCode> {
  const { flags, output, project } = invocation;
  const store = await project.backend.store();
  const batches = await listBatches(store);
  if (flags.batch !== undefined) return listRows(invocation, batches, flags.batch);

  const runs = await listRuns(store);
  const rows = new Map(batches.flatMap((batch) => batch.rows.map((row) => [row.id, row])));
  output.result(
    runs.map((run) => rows.get(run.id) ?? run),
    () => {
      const lines = [...batches, ...runs.filter(({ id }) => !rows.has(id))].sort(
        (a, b) => b.createdAt - a.createdAt,
      );
      if (lines.length === 0) return output.print(`There are no runs in ${project.backend.dir}.`);
      if (batches.length === 0) return output.table(lines.map(cellsOf), TITLES);
      output.table(
        lines.map((line) => [...cellsOf(line), "rows" in line ? describeBatch(line as BatchSummary) : ""]),
        [...TITLES, "BATCH"],
      );
      output.print("\nTo list the rows of a batch, add --batch with its id or its --out folder.");
    },
  );
  return EXIT.succeeded;
}

function listRows({ output, project }: Invocation, batches: readonly BatchSummary[], name: string): ExitCode {
  const batch = batches.find(({ id }) => id === name) ?? batches.find(({ out }) => out === resolve(name));
  if (!batch) throw usageError(`No batch in ${project.backend.dir} has the id or the folder "${name}".`);
  output.result(batch.rows, () =>
    output.table(
      batch.rows.map((row) => [row.key, ...cellsOf(row)]),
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
