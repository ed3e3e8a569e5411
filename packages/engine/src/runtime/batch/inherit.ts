import type { RunScope } from "../../calls/scopes.js";
import { carriedEnd, noteCarried } from "../../journal/open-calls.js";
import type { JournalRecord } from "../../journal/records.js";
import type { RunStore } from "../../journal/store.js";

/** Gives the records that a row's run still has to copy from the run that it continues. A kill may have cut the copying short. */
export async function recordsToInherit(
  store: RunStore,
  own: readonly JournalRecord[],
  from: string | undefined,
): Promise<JournalRecord[]> {
  if (from === undefined || own.some((record) => record.type === "run.continued" && record.from === from))
    return [];
  const records = (await store.records(from)).slice(own.length);
  const copies = records.map((record) => (record.type === "call.ended" ? carriedEnd(record) : record));
  return [...copies, { type: "run.continued", from, at: Date.now() }];
}

/** Copies those records into the run's journal, and takes over the calls that are still open. */
export async function inherit(
  { id, journal, runtime }: RunScope,
  records: readonly JournalRecord[],
): Promise<void> {
  for (const record of records) journal.append(record, record.at);
  for (const call of journal.history.calls.open.keys()) await noteCarried(runtime.store, call, id);
}
