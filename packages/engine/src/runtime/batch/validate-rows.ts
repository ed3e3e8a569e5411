import { setImmediate } from "node:timers/promises";
import { InputError, messageOf } from "@replicate-agent/core";
import type { ResolvedPlan } from "../../compiler/plan.js";
import { History } from "../../journal/history.js";
import type { StoredRun } from "../../journal/store.js";
import { isExpected } from "../../values/errors.js";
import { Mask } from "../../values/mask.js";
import { Secrets } from "../../values/secrets.js";
import type { Services } from "../executor.js";
import type { BatchJournal } from "./batch-journal.js";
import type { CheckedRow } from "./check-row.js";
import { checkRow } from "./check-row.js";
import { findEditedRows } from "./edited-rows.js";
import type { RowSummary } from "./finished-rows.js";
import { FinishedRows } from "./finished-rows.js";
import type { RowForecast } from "./forecast.js";
import { forecastOf, unpaidOf } from "./forecast.js";
import { assertNoSharedNames, savedNamesOf } from "./out/shared-names.js";
import type { ReadCells } from "./read-cells.js";
import type { Redo } from "./redo.js";
import { rereadCells, rereadRefusal } from "./reread.js";
import type { Row, Sheet } from "./rows/sheet.js";
import type { KeyedRow } from "./shifted-keys.js";
import { assertKeysNotShifted, keyedRow } from "./shifted-keys.js";

const MAX_PROBLEMS = 10;

/** What the rows of one pass of a batch share. */
export interface BatchPass {
  /** The only folders in which cells may name files. */
  readonly allowDirs?: readonly string[] | undefined;
  readonly services: Services;
  readonly plan: ResolvedPlan;
  readonly sheet: Sheet;
  readonly redo: Redo | undefined;
  readonly readCells: ReadCells;
  notice(message: string): void;
}

/** A row that has passed its check. */
export interface RowTask extends RowForecast {
  readonly row: Row;
  /** Its cells, with secrets hidden. */
  readonly shown: readonly unknown[];
  /** The status of its run before this pass, if it has a run. */
  readonly was: StoredRun["status"] | undefined;
  /** Whether its run was waiting for a person. */
  readonly wasWaiting?: boolean;
  /** Whether it has anything to do besides replaying. */
  readonly isDue: boolean;
  /** The identity of the earlier row that it is an edit of. */
  readonly continues: string | undefined;
  /** The names that `save_as` is known to give its files, if any. Two files collide if they have the same key. */
  readonly savedNames?: readonly { readonly key: string; readonly name: string }[] | undefined;
  /** It is set once the row has succeeded. If it is set before the row's turn, the row need not be replayed. */
  finished?: RowSummary;
}

/** Checks every row and forecasts its cost. One bad row refuses the batch, and so does one that would be bought again unasked. */
export async function validateRows(
  pass: BatchPass,
  batchJournal: BatchJournal | undefined,
  buyAgain: boolean,
): Promise<RowTask[]> {
  const { services, sheet, notice } = pass;
  const { store } = services;
  const edited = batchJournal && (await findEditedRows(pass, batchJournal));
  const finishedRows = batchJournal && new FinishedRows(pass, batchJournal);
  const tasks: RowTask[] = [];
  const problems = new Map<string, number[]>();
  const blankLines: number[] = [];
  const differences: string[] = [];
  const keyedRows: KeyedRow[] = [];

  for (const [index, row] of sheet.rows.entries()) {
    // Signals and timers get their turn in a long file.
    if (index % 100 === 99) await setImmediate();
    const stored = batchJournal && (await store.get(batchJournal.runOf(row)));
    const continues = edited?.get(row.identity) ?? batchJournal?.continued.get(row.identity);
    if (sheet.lacksInput(row)) blankLines.push(row.line);

    const finished = stored && (await finishedRows?.find(row, stored));
    if (finished) {
      tasks.push({
        row,
        shown: finished.shown,
        savedNames: finished.savedNames,
        was: stored.status,
        isDue: false,
        continues,
        finished,
        ...forecastOf([]),
      });
      continue;
    }

    const records = stored ? await store.records(stored.id, { lazy: true }) : [];
    const past = new History(records);
    const run = {
      records,
      history: past,
      status: stored?.status,
      continues: continues && batchJournal?.runOf({ identity: continues }),
    };

    try {
      const checked = await checkRow(pass, row, run);
      const history = past.renamed(checked.renames);
      const isDue = checked.calls.length > 0 || stored?.status !== "succeeded";
      tasks.push({
        row,
        shown: shownCells(sheet, row, checked),
        savedNames: savedNamesOf(checked),
        was: stored?.status,
        wasWaiting: history.ending?.error?.code === "awaiting_approval",
        isDue,
        continues,
        ...forecastOf(unpaidOf(checked.calls, history)),
      });
      const difference = buyAgain ? undefined : rereadCells(pass, row, history, checked);
      if (difference) differences.push(difference);
      if (row.key !== undefined && checked.calls.length > 0)
        keyedRows.push(keyedRow(pass, row, checked.input, history));
    } catch (error) {
      if (!isExpected(error)) throw error;
      const secrets = new Secrets();
      secrets.add(sheet.secretsOf(row));
      const message = secrets.hide(messageOf(error));
      const lines = problems.get(message) ?? [];
      lines.push(row.line);
      problems.set(message, lines);
    }
  }

  if (problems.size > 0) throw refusal(sheet, problems);
  assertNoSharedNames(sheet, tasks);
  if (differences.length > 0) throw rereadRefusal(sheet.name, differences);
  if (!buyAgain) assertKeysNotShifted(sheet.name, keyedRows);
  if (blankLines.length > 0)
    notice(`${sheet.name}: a cell that the workflow reads is blank on ${sheet.describeLines(blankLines)}.`);
  const editedLines = sheet.rows.filter(({ identity }) => edited?.has(identity)).map(({ line }) => line);
  if (editedLines.length > 0)
    notice(
      `${sheet.name}: an edit of an earlier row is on ${sheet.describeLines(editedLines)}. Its steps that read no changed cell keep their results.`,
    );
  return tasks;
}

function shownCells(sheet: Sheet, row: Row, { secrets, input }: CheckedRow): unknown[] {
  if (secrets.hide(row.key) !== row.key)
    throw new InputError("The key holds a secret input.", { code: "bad_rows" });
  const hidden = row.cells.map((cell, at) =>
    sheet.isSecret(at, cell) && cell ? "[secret]" : secrets.hideInput(cell),
  );
  // A cell may hold JSON with a credential in it, which can be recognised only in the parsed input.
  const [, shown = []] = new Mask().apply<[unknown, unknown[]]>([input, hidden]);
  return shown;
}

function refusal(sheet: Sheet, problems: ReadonlyMap<string, readonly number[]>): InputError {
  const bad = [...problems.values()].flat().length;
  const listed = [...problems]
    .slice(0, MAX_PROBLEMS)
    .map(([message, lines]) => `\n  ${sheet.describeLines(lines)}: ${message}`);
  const more = problems.size > MAX_PROBLEMS ? `\n  and ${problems.size - MAX_PROBLEMS} more` : "";
  const rows = bad === 1 ? "1 row" : `${bad} rows`;
  return new InputError(`${sheet.name}: ${rows} cannot run, so none was started.${listed.join("")}${more}`, {
    code: "bad_rows",
  });
}
