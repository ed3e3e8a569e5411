import { badRows } from "@replicate-agent/core/internal";
import type { RunStore } from "../../journal/store.js";
import type { BatchJournal } from "./batch-journal.js";
import type { Sheet } from "./rows/sheet.js";

const LETTERS = /\P{ASCII}+/gu;

/**
 * Refuses to read the rows as Windows-1252 for a batch that recorded no encoding, unless the batch really read them
 * that way before. The batch may have begun with UTF-8, and a file since saved in another encoding would then be sent
 * to paid models garbled.
 */
export async function assertBegunInEncoding(
  store: RunStore,
  batchJournal: BatchJournal,
  sheet: Sheet,
): Promise<void> {
  if (batchJournal.known.encoding !== undefined || sheet.encoding === "utf-8") return;

  let doubtful: number | undefined;
  for (const row of sheet.rows) {
    const letters = JSON.stringify(sheet.inputOf(row)).match(LETTERS);
    if (!letters) continue;
    doubtful ??= row.line;
    if (!batchJournal.known.has(row.identity)) continue;
    const run = await store.get(batchJournal.runOf(row));
    if (!run) return;
    const inputs = (await store.records(run.id)).flatMap((record) =>
      record.type === "run.created" || record.type === "run.revised" ? [record.input] : [],
    );
    const stored = new Set(JSON.stringify(inputs).match(LETTERS));
    if (letters.every((letter) => stored.has(letter))) return;
  }

  if (doubtful === undefined) return;
  throw badRows(
    sheet.name,
    "this line is not UTF-8. Save the file as UTF-8, or name its encoding with --encoding, such as windows-1252, gbk or shift_jis.",
    doubtful,
  );
}
