import { join } from "node:path";
import { type BatchResult, type RunStore, showRun } from "@replicate-agent/engine";
import { count, formatBasis, formatCost, formatForecast } from "../output/format.js";
import { oneLine } from "../output/safe-text.js";
import type { Invocation } from "../program/invocation.js";
import {
  limitFlags,
  mentionSecrets,
  needsDecision,
  offerAnswers,
  offerDecisions,
} from "../running/advice.js";
import { isRepeatable, nextPassCommand, runAgain } from "./next-pass.js";
import { formatCounts } from "./progress-bar.js";
import { MAX_LISTED, type RowErrors } from "./row-errors.js";

/** Prints how the batch ended, which rows need attention, and how to continue. */
export async function summarize(
  invocation: Invocation,
  store: RunStore,
  result: BatchResult,
  errors: RowErrors,
): Promise<void> {
  const { flags, output } = invocation;
  const { rows, error, status } = result;
  const waiting = rows.filter((row) => row.error?.code === "awaiting_approval");
  const rowsWithErrors = rows.filter(
    (row) => row.error && row.error.code !== "awaiting_approval" && row.error.code !== error?.code,
  );
  errors.printAll(rowsWithErrors);
  const cut = rows.filter((row) => row.truncated && !row.error);
  for (const { key, line, truncated = [] } of cut.slice(0, MAX_LISTED))
    output.notice(
      oneLine(`Row ${key}, line ${line}: the reply of ${truncated.join(", ")} reached its token limit.`),
    );
  if (cut.length > MAX_LISTED)
    output.notice(`${cut.length} rows reached a token limit. The results mark them.`);
  if (error) output.notice(`The batch stopped. ${error.message}`);
  for (const { key, line, run = "" } of waiting.slice(0, MAX_LISTED)) {
    output.print(`\nRow ${oneLine(key)}, line ${line}:`, output.colors.bold);
    const stored = await showRun(store, run);
    offerAnswers(invocation, run, stored.approvals);
    mentionSecrets(invocation, stored);
  }
  if (waiting.length > MAX_LISTED)
    output.print(`\n${waiting.length} rows wait in all. The results name their runs.`);

  if (rows.some((row) => row.error?.code === "rejected_by_person"))
    output.notice("A rejected row stays as it is until you ask for a new take, with --redo STEP --only KEY.");

  const undecided = rows.filter((row) => needsDecision(row.error));
  for (const { key, line, run = "" } of undecided.slice(0, MAX_LISTED)) {
    output.print(`\nRow ${oneLine(key)}, line ${line}:`, output.colors.bold);
    offerDecisions(invocation, await showRun(store, run));
  }
  const tone = status === "succeeded" ? output.colors.green : output.colors.yellow;
  output.print(
    `\n${formatCounts(result, "not run")} · ${formatCost(result.cost, result.offline)} in all${result.offline ? "" : formatBasis(result.costBasis)}`,
    tone,
  );
  for (const name of ["results.csv", "report.html"])
    output.print(`  ${join(flags.out ?? "", name)}`, output.colors.cyan);
  offerNextPass(invocation, result);
}

function offerNextPass(
  { flags, output }: Invocation,
  { workflow, status, error, remaining, rows }: BatchResult,
): void {
  const onlyWaits = rows.every(
    (row) => row.status === "succeeded" || row.error?.code === "awaiting_approval",
  );
  if (status !== "succeeded" && !isRepeatable(flags)) {
    output.print(`To continue, ${runAgain(workflow, flags)}`);
    if (error?.code === "over_budget")
      output.print(`Add a higher ${limitFlags(flags)}, which is the total for this --out.`);
  } else if (error?.code === "over_budget")
    output.print(
      `To continue, run it again with a higher ${limitFlags(flags)}, which is the total for this --out.`,
    );
  else if (status !== "succeeded")
    output.print(
      `To continue, ${onlyWaits ? "answer the questions and then " : ""}run the same command again. What is done is not paid for twice.`,
    );
  if (!remaining?.rows) return;
  output.print(
    `This was a trial, which leaves ${count(remaining.rows, "row")} to run. Forecast for those: ${formatForecast(remaining)}`,
  );
  output.print(`To run them, and keep the trial's results:`);
  output.print(`  ${nextPassCommand(workflow, { ...flags, limit: undefined })}`, output.colors.cyan);
}
