import { History } from "./history.js";
import type { LaterRecords, RunQuery, RunStore, StoredRun } from "./store.js";
import { isBatch } from "./store.js";

/** Gives the runs that a query selects, newest first. */
export async function findRuns(store: RunStore, query: RunQuery): Promise<StoredRun[]> {
  const runs = (await store.list(query)).filter((run) => isSelected(run, query));
  // A page must end at the same place in every store, so runs of the same millisecond are ordered by id.
  const isPaged = query.limit !== undefined || query.before !== undefined;
  return isPaged ? runs.sort((a, b) => (isOlder(a, b) ? 1 : -1)).slice(0, query.limit) : runs;
}

/** Folds a run's journal, without loading the large values that nobody reads. */
export async function historyOf(store: RunStore, id: string): Promise<History> {
  return new History(await store.records(id, { lazy: true }));
}

/** Gives the records of a run after a cursor, which is 0 at first. */
export async function recordsAfter(store: RunStore, id: string, cursor: number): Promise<LaterRecords> {
  if (store.recordsAfter) return store.recordsAfter(id, cursor);
  const records = await store.records(id, { lazy: true });
  return { records: records.slice(cursor), cursor: records.length };
}

export function isSelected(
  run: StoredRun,
  { status, workflow, labels = {}, batch, batches, before }: RunQuery,
): boolean {
  return (
    isBatch(run) === (batches ?? false) &&
    (status?.includes(run.status) ?? true) &&
    (workflow ?? run.workflow) === run.workflow &&
    (batch === undefined || batch === (run.batch ?? null)) &&
    (before === undefined || isOlder(run, before)) &&
    Object.entries(labels).every(([name, value]) => run.labels?.[name] === value)
  );
}

type Place = NonNullable<RunQuery["before"]>;

function isOlder(run: Place, other: Place): boolean {
  return run.createdAt === other.createdAt ? run.id < other.id : run.createdAt < other.createdAt;
}
