import type { RunQuery } from "@replicate-agent/engine";

type Parameter = string | number;

/**
 * Writes the SQL for the runs that a query may select, newest first. Whether a run is `running` or `interrupted` depends
 * on whether its holder is alive, which SQL cannot tell, so both are selected for either.
 */
export function selectRuns(query: RunQuery): [sql: string, ...parameters: Parameter[]] {
  const { status, workflow, labels = {}, batch, batches, before, limit } = query;
  const conditions: string[] = [];
  const parameters: Parameter[] = [];
  const where = (condition: string, ...values: Parameter[]): void => {
    conditions.push(condition);
    parameters.push(...values);
  };

  // With a label, its table leads, since that has the runs of each value in order.
  const [firstLabel, ...otherLabels] = Object.entries(labels);
  const [from, lead] = firstLabel ? ["labels CROSS JOIN runs USING (id)", "labels"] : ["runs", "runs"];
  if (firstLabel) where("labels.name = ? AND labels.value = ?", ...firstLabel);
  for (const label of otherLabels) {
    where(
      "EXISTS (SELECT 1 FROM labels other WHERE name = ? AND value = ? AND created_at = runs.created_at AND id = runs.id)",
      ...label,
    );
  }

  where(batches ? "batch = runs.id" : "batch IS NOT runs.id");
  const stored = [...new Set(status?.map((each) => (each === "running" ? "interrupted" : each)))];
  if (status) where(`status IN (${stored.map(() => "?").join()})`, ...stored);
  if (workflow !== undefined) where("workflow = ?", workflow);
  // The plus keeps SQLite from the index of batches, which would narrow the search least.
  if (batch === null) where("+batch IS NULL");
  else if (batch !== undefined) where("batch = ?", batch);
  if (before) where(`(${lead}.created_at, ${lead}.id) < (?, ?)`, before.createdAt, before.id);

  const isExact = !status || status.includes("running") === status.includes("interrupted");
  const order = limit === undefined ? "runs.n DESC" : `${lead}.created_at DESC, ${lead}.id DESC`;
  const sql = `SELECT runs.* FROM ${from} WHERE ${conditions.join(" AND ")} ORDER BY ${order} LIMIT ?`;
  return [sql, ...parameters, isExact ? (limit ?? -1) : -1];
}
