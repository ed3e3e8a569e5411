import { InputError } from "@replicate-agent/core";
import type { RunScope } from "../../calls/scopes.js";
import { History } from "../../journal/history.js";
import { carriedEnd, noteCarried } from "../../journal/open-calls.js";
import type { JournalRecord } from "../../journal/records.js";
import type { RunStore } from "../../journal/store.js";
import { decode } from "../../values/codec.js";
import { hashOf } from "../../values/hash.js";
import type { BatchJournal } from "./batch-journal.js";
import type { Sheet } from "./rows/sheet.js";
import type { BatchPass } from "./validate-rows.js";

/** Gives the records that a row's run still has to copy from the run that it continues. A kill may have cut the copying short. */
export async function recordsToInherit(
  { services, readCells }: BatchPass,
  input: unknown,
  own: readonly JournalRecord[],
  from: string | undefined,
): Promise<JournalRecord[]> {
  if (from === undefined || own.some((record) => record.type === "run.continued" && record.from === from))
    return [];

  const records = await services.store.records(from);
  const copies = records
    .slice(own.length)
    .map((record) => (record.type === "call.ended" ? carriedEnd(record) : record));
  // A person judged a result for the row as it was, so they are asked again if the steps now read anything else.
  const earlierInput = decode(new History(records).created?.input ?? null);
  const keepsAnswers = hashOf(readCells(earlierInput)) === hashOf(readCells(input));
  return [...copies, { type: "run.continued", from, keepsAnswers, at: Date.now() }];
}

/** Copies those records into the run's journal, and takes over the calls that are still open. */
export async function inherit(
  { id, journal, runtime }: RunScope,
  records: readonly JournalRecord[],
): Promise<void> {
  for (const record of records) journal.append(record, record.at);
  for (const call of journal.history.calls.open.keys()) await noteCarried(runtime.store, call, id);
}

/** Notes which runs belong to rows that an edit has replaced, and which of those rows are back in the file. */
export async function noteReplacedRows(
  store: RunStore,
  batchJournal: BatchJournal,
  { rows }: Sheet,
): Promise<void> {
  const present = new Set(rows.map(({ identity }) => identity));
  for (const identity of new Set(batchJournal.continued.values())) {
    const run = batchJournal.runOf({ identity });
    const isGone = !present.has(identity);
    if ((await isReplaced(store, run)) !== isGone) await store.cache(`replaced ${run}`, run, isGone);
  }
}

/** Whether this is the run of a row that an edit has replaced. */
export async function isReplaced(store: RunStore, run: string): Promise<boolean> {
  return (await store.cached(`replaced ${run}`)) === true;
}

/** Refuses to go on with the run of a replaced row, since the row that continues it would pay for the same steps. */
export async function assertNotReplaced(store: RunStore, run: string): Promise<void> {
  if (!(await isReplaced(store, run))) return;
  throw new InputError(
    `Run ${run} is of a row that has since been edited, and the edited row has a run of its own. Nothing was changed. Run the batch again, and use the command that it prints.`,
    { code: "row_replaced" },
  );
}
