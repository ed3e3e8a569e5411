import type { FileValue } from "@replicate-agent/core";
import { isBlank } from "@replicate-agent/core/internal";
import type { DueCall } from "../../compiler/forecast.js";
import { acceptRunInput } from "../../compiler/inputs/run-input.js";
import { History } from "../../journal/history.js";
import { renamesBetween } from "../../journal/match-steps.js";
import type { JournalRecord, StepsRenamed } from "../../journal/records.js";
import { isWithin } from "../../journal/step-path.js";
import type { StoredRun } from "../../journal/store.js";
import type { TakeRequested } from "../../journal/take-records.js";
import { hasKey } from "../../values/data.js";
import { fileOpener } from "../../values/local-file.js";
import type { RunSettings } from "../../workflow/running/options.js";
import type { CheckedRun } from "../check-run.js";
import { checkRun } from "../check-run.js";
import { callsDue } from "./forecast.js";
import { recordsToInherit } from "./inherit.js";
import type { Row } from "./rows/sheet.js";
import type { BatchPass } from "./validate-rows.js";

export interface CheckedRow extends CheckedRun {
  readonly input: unknown;
  readonly blanks: readonly string[];
  /** What the batch's redos add to the row's journal. */
  readonly requests: readonly TakeRequested[];
  readonly calls: readonly DueCall[];
  /** The records that the row's run is to copy from the run that it continues. */
  readonly inherited: readonly JournalRecord[];
  /** The changes of ids that are to be journalled after those records. */
  readonly renames: StepsRenamed | undefined;
}

export interface RowRun {
  readonly records: readonly JournalRecord[];
  readonly history: History;
  readonly status: StoredRun["status"] | undefined;
  /** The id of the run that it continues, if the row is an edit of another. */
  readonly continues: string | undefined;
}

/** Checks a row's input as it is today, as any run's input is checked, and works out which calls it has to make. */
export async function checkRow(
  pass: BatchPass,
  row: Row,
  run: RowRun,
  given: RunSettings = {},
): Promise<CheckedRow> {
  const { services, plan, sheet, redo, allowDirs } = pass;
  const settings = allowDirs ? { ...given, allowDirs } : given;
  const input = acceptRunInput(plan, sheet.inputOf(row));
  const inherited = await recordsToInherit(pass, input, run.records, run.continues);
  const past = inherited.length > 0 ? new History([...run.records, ...inherited]) : run.history;
  const renames = renamesBetween(past.outline, plan.outline);
  const history = past.renamed(renames);
  const hasSucceeded =
    history.ending?.status === "succeeded" && (inherited.length > 0 || run.status === "succeeded");

  const blanks = blanksToLeaveOut(sheet.blanksOf(row), history);
  const asked = redo?.requestsFor(row, history) ?? [];
  const openedFiles = new Map<string, FileValue>();
  const redone = new Set(asked.flatMap(({ steps }) => steps));
  const { created } = history;
  const hasMoved = created !== undefined && created.inputDir !== sheet.dir;
  const moved =
    hasMoved &&
    new History([
      ...history.records,
      { ...created, type: "run.revised", inputDir: sheet.dir, at: Date.now() },
    ]);
  const state = { input, history: moved || history, redone, openFile: fileOpener(openedFiles) };
  const calls = await callsDue(pass, { ...state, hasSucceeded });

  const outdates: string[] = [];
  if (redone.size > 0)
    await callsDue(pass, { ...state, hasSucceeded: true, onChange: (path) => outdates.push(path) });
  const requests = asked.map((request) => ({ ...request, outdates }));

  const due = [...new Set(calls.map(({ staticPath }) => staticPath))];
  const isDone = (step: string): boolean =>
    history.currentResults.has(step) &&
    !due.some((staticPath) => isWithin(step, [staticPath]) || staticPath.startsWith(`${step}/`));
  const checked = await checkRun(services, plan, {
    input,
    settings,
    openedFiles,
    cwd: process.cwd(),
    inputDir: sheet.dir,
    blanks,
    isDone,
    history,
  });
  checked.secrets.add(sheet.secretsOf(row));
  return { ...checked, input, blanks, requests, calls, inherited, renames };
}

/** A blank that an earlier release sent as empty text is still sent that way, since leaving it out would buy its step again. */
function blanksToLeaveOut(blanks: readonly string[], { created }: History): readonly string[] {
  if (!created) return blanks;
  const { input, blanks: leftOut = [] } = created;
  return blanks.filter((name) => leftOut.includes(name) || !hasKey(input, name) || !isBlank(input[name]));
}
