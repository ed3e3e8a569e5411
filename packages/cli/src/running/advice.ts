import type { RunResult, StoredRun } from "@replicate-agent/engine";
import { count } from "../output/format.js";
import type { Invocation } from "../program/invocation.js";

/** What to add to a resume, by the code of the error that stopped the run. */
const HINTS: Readonly<Record<string, string>> = {
  over_budget: "Add a higher --budget, which is the total for the whole run.",
  timeout: "To wait longer, add a higher --timeout, in seconds, or raise the timeout in the definition.",
  still_running: "To wait longer, add --timeout, in seconds. A job that outlasts it is canceled.",
};

/** Says why a run stopped, and how to carry it on. */
export function explainStop(invocation: Invocation, { id, status, steps, error }: RunResult): void {
  const { output } = invocation;
  const failed = steps.filter((step) => step.status === "failed");
  for (const step of failed) output.error(`${step.id}: ${step.error?.message}`);
  if (error && status === "failed" && failed.length === 0) output.error(error.message);
  if (error && status === "paused") output.notice(error.message);
  offerResume(invocation, id);
  const codes = new Set([error, ...steps.map((step) => step.error)].map((cause) => cause?.code));
  for (const [code, hint] of Object.entries(HINTS)) if (codes.has(code)) output.print(hint);
}

export function offerResume({ output, project }: Invocation, id: string): void {
  output.print("\nTo continue:");
  output.print(`  ${project.state.command("resume", id)}`, output.colors.cyan);
}

/** Someone who runs a command again after a crash may not know that its paid work is waiting. */
export function mentionUnfinished(
  { output, project }: Invocation,
  runs: readonly StoredRun[],
  workflow: string,
): void {
  const [newest, ...older] = runs.filter(
    (run) => run.workflow === workflow && (run.status === "interrupted" || run.status === "paused"),
  );
  if (!newest) return;
  const others = older.length > 0 ? ` (and ${count(older.length, "older run")} unfinished)` : "";
  const command = project.state.command("resume", newest.id);
  output.notice(`An earlier run of ${workflow} is ${newest.status}${others}. To continue it: ${command}`);
}
