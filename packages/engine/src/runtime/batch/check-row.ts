import type { FileValue } from "@replicate-agent/core";
import { isBlank } from "@replicate-agent/core/internal";
import type { DueCall } from "../../compiler/forecast.js";
import { acceptRunInput } from "../../compiler/inputs/run-input.js";
import { History } from "../../journal/history.js";
import type { JournalRecord, RunInvalidated } from "../../journal/records.js";
import { isWithin } from "../../journal/step-path.js";
import type { StoredRun } from "../../journal/store.js";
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
  /** What a redo adds to the row's journal. */
  readonly invalidation: RunInvalidated | undefined;
  readonly calls: readonly DueCall[];
  /** The records that the row's run is to copy from the run that it continues. */
  readonly inherited: readonly JournalRecord[];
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
  settings: RunSettings = {},
): Promise<CheckedRow> {
  const { services, plan, sheet, redo } = pass;
  const input = acceptRunInput(plan, sheet.inputOf(row));
  const inherited = await recordsToInherit(pass, input, run.records, run.continues);
  const history = inherited.length > 0 ? new History([...run.records, ...inherited]) : run.history;
  const hasSucceeded = (inherited.length > 0 ? history.ending?.status : run.status) === "succeeded";

  const blanks = blanksToLeaveOut(sheet.blanksOf(row), history);
  const invalidation = redo?.recordFor(row, input, history);
  const openedFiles = new Map<string, FileValue>();
  const calls = await callsDue(pass, {
    input,
    history,
    hasSucceeded,
    invalidated: invalidation?.steps ?? [],
    openFile: fileOpener(openedFiles),
  });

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
  });
  checked.secrets.add(sheet.secretsOf(row));
  return { ...checked, input, blanks, invalidation, calls, inherited };
}

/** A blank that an earlier release sent as empty text is still sent that way, since leaving it out would buy its step again. */
function blanksToLeaveOut(blanks: readonly string[], { created }: History): readonly string[] {
  if (!created) return blanks;
  const { input, blanks: leftOut = [] } = created;
  return blanks.filter((name) => leftOut.includes(name) || !hasKey(input, name) || !isBlank(input[name]));
}
