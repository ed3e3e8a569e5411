import { setImmediate } from "node:timers/promises";
import { type FileValue, InputError, messageOf } from "@replicate-agent/core";
import { isBlank } from "@replicate-agent/core/internal";
import type { Affected } from "../../compiler/changes.js";
import { hasKey } from "../../compiler/expression-scope.js";
import { acceptRunInput } from "../../compiler/inputs/run-input.js";
import type { Plan } from "../../compiler/plan.js";
import { History } from "../../journal/history.js";
import type { RunRedrawn } from "../../journal/records.js";
import { isWithin } from "../../journal/step-path.js";
import type { StoredRun } from "../../journal/store.js";
import { Mask } from "../../values/mask.js";
import { Secrets } from "../../values/secrets.js";
import { listOf } from "../../values/text.js";
import { isExpected } from "../../workflow/source-location.js";
import { fileOpener, type Services } from "../open-run.js";
import { type Checked, checkEquipped } from "../prepare.js";
import type { Ledger } from "./batch-journal.js";
import { callsDue, forecastOf, type RowForecast } from "./forecast.js";
import type { Redo } from "./redo.js";
import { assertNotRenamed, type NewRow } from "./renamed-rows.js";
import { rereadCells, rereadRefusal } from "./reread.js";
import type { Row, Sheet } from "./rows/sheet.js";

const MOST_PROBLEMS = 10;

/** What the rows of one pass share. */
export interface Pass {
  readonly services: Services;
  readonly plan: Plan;
  readonly sheet: Sheet;
  readonly redo: Redo | undefined;
  notice(message: string): void;
}

/** A row that has passed its check. */
export interface Task extends RowForecast {
  readonly row: Row;
  /** Its cells, with secrets hidden. */
  readonly shown: readonly unknown[];
  /** How its run stood before this pass, if it has one. */
  readonly was: StoredRun["status"] | undefined;
  /** Whether it has anything to do but replay. */
  readonly isDue: boolean;
}

export interface CheckedRow extends Checked {
  readonly input: unknown;
  readonly blanks: readonly string[];
  readonly redraw: RunRedrawn | undefined;
  readonly calls: readonly Affected[];
}

/** Checks every row and forecasts its cost. Any bad row refuses the batch, and so does one that would be bought again unasked. */
export async function survey(pass: Pass, ledger: Ledger | undefined, buyAgain: boolean): Promise<Task[]> {
  const {
    services: { store },
    sheet,
    notice,
  } = pass;
  const tasks: Task[] = [];
  const problems = new Map<string, number[]>();
  const blanks: number[] = [];
  const differences: string[] = [];
  const newRows: NewRow[] = [];
  for (const [index, row] of sheet.rows.entries()) {
    // Signals and timers get their turn in a long file.
    if (index % 100 === 99) await setImmediate();
    const stored = ledger && (await store.get(ledger.runOf(row)));
    const history = new History(stored ? await store.records(stored.id) : []);
    try {
      const { secrets, calls, input } = await checkRow(pass, row, history, stored?.status === "succeeded");
      if (secrets.hide(row.key) !== row.key)
        throw new InputError("The key holds a secret input.", { code: "bad_rows" });
      const hidden = row.cells.map((cell, at) =>
        sheet.isSecret(at, cell) && cell ? "[secret]" : secrets.hideInput(cell),
      );
      // A cell may hold JSON with a credential in it, which only the input shows for what it is.
      const [, shown = []] = new Mask().apply<[unknown, unknown[]]>([input, hidden]);
      const isDue = calls.length > 0 || stored?.status !== "succeeded";
      tasks.push({ row, shown, was: stored?.status, isDue, ...forecastOf(calls) });
      if (sheet.lacksInput(row)) blanks.push(row.line);
      if (ledger && !ledger.folders.has(row.identity)) newRows.push({ line: row.line, input });
      const difference = buyAgain ? undefined : rereadCells(pass, row, history, { input, secrets });
      if (difference) differences.push(difference);
    } catch (error) {
      if (!isExpected(error)) throw error;
      const message = withSecretsOf(sheet, row, new Secrets()).hide(messageOf(error));
      const lines = problems.get(message) ?? [];
      lines.push(row.line);
      problems.set(message, lines);
    }
  }
  if (problems.size > 0) throw refusal(sheet.name, problems);
  if (differences.length > 0) throw rereadRefusal(sheet.name, differences);
  if (ledger && !buyAgain) await assertNotRenamed(newRows, { plan: pass.plan, sheet, store, ledger });
  if (blanks.length > 0)
    notice(`${sheet.name}: a cell that the workflow reads is blank on ${linesOf(blanks)}.`);
  return tasks;
}

/** The check of a run, for a row's input as it is today. */
export async function checkRow(
  { services, plan, sheet, redo }: Pass,
  row: Row,
  history: History,
  hasSucceeded: boolean,
): Promise<CheckedRow> {
  const input = acceptRunInput(plan, sheet.inputOf(row));
  const blanks = blanksToLeaveOut(sheet.blanksOf(row), history);
  const redraw = redo?.recordFor(row, input, history);
  const opened = new Map<string, FileValue>();
  const openFile = fileOpener(opened);
  const calls = callsDue(plan, { input, history, hasSucceeded, redrawn: redraw?.steps ?? [], openFile });
  const due = calls.map(({ place }) => place);
  const checked = await checkEquipped(services, plan, {
    input,
    opened,
    cwd: process.cwd(),
    inputDir: sheet.dir,
    blanks,
    isDone: (step) =>
      history.standing.has(step) &&
      !due.some((place) => isWithin(step, [place]) || place.startsWith(`${step}/`)),
  });
  withSecretsOf(sheet, row, checked.secrets);
  return { ...checked, input, blanks, redraw, calls };
}

/** A blank that an earlier version sent as empty text is still sent so, since to leave it out would buy its step again. */
function blanksToLeaveOut(blanks: readonly string[], { created }: History): readonly string[] {
  if (!created) return blanks;
  const { input, blanks: leftOut = [] } = created;
  return blanks.filter((name) => leftOut.includes(name) || !hasKey(input, name) || !isBlank(input[name]));
}

function withSecretsOf(sheet: Sheet, row: Row, secrets: Secrets): Secrets {
  secrets.add(sheet.secretsOf(row));
  return secrets;
}

function refusal(name: string, problems: ReadonlyMap<string, readonly number[]>): InputError {
  const bad = [...problems.values()].flat().length;
  const listed = [...problems]
    .slice(0, MOST_PROBLEMS)
    .map(([message, lines]) => `\n  ${linesOf(lines)}: ${message}`);
  const more = problems.size > MOST_PROBLEMS ? `\n  and ${problems.size - MOST_PROBLEMS} more` : "";
  const rows = bad === 1 ? "1 row" : `${bad} rows`;
  return new InputError(`${name}: ${rows} cannot run, so none was started.${listed.join("")}${more}`, {
    code: "bad_rows",
  });
}

function linesOf(lines: readonly number[]): string {
  return `${lines.length === 1 ? "line" : "lines"} ${listOf(lines, 5)}`;
}
