import type {
  ApprovalRequest,
  ErrorInfo,
  RunDetail,
  RunResult,
  StepResult,
  StoredRun,
} from "@replicate-agent/engine";
import { withoutHashes } from "@replicate-agent/engine";
import { describeRequest } from "../output/approval.js";
import { count } from "../output/format.js";
import type { Invocation } from "../program/invocation.js";

/** What to add to a resume, by the code of the error that stopped the run. */
const HINTS: Readonly<Record<string, string>> = {
  timeout: "To wait longer, add a higher --timeout, in seconds, or raise the timeout in the definition.",
};

const ROW_BUDGET_HINT =
  "This run is a row of a batch. To raise the batch's budget, run the batch with a higher --budget or --max-calls.";

const MAX_JOBS = 5;

const OFFLINE_HINT = "Offline, a model gives text unless its agent has an output_type or an output_schema.";

/** Names the flag of the limit that has been reached, or both if that is not known. */
export function limitFlags({
  budget,
  maxCalls,
}: {
  readonly budget?: number;
  readonly maxCalls?: number;
}): string {
  if ((budget === undefined) === (maxCalls === undefined)) return "--budget or --max-calls";
  return budget === undefined ? "--max-calls" : "--budget";
}

function failureOf({ id, error }: StepResult): string {
  return `${error?.step ?? id}: ${error?.message}`;
}

/** Says why a run stopped, and how to carry it on. `stored` is absent if the store cannot be read. */
export function explainStop(
  invocation: Invocation,
  { id, status, steps, error, offline, approvals = [] }: RunResult,
  stored: RunDetail | undefined,
): void {
  const { output } = invocation;
  const failed = steps.filter((step) => step.status === "failed");
  for (const step of failed) output.error(failureOf(step));
  if (error && status === "failed" && failed.length === 0) output.error(error.message);
  if (offline && status === "failed") output.notice(OFFLINE_HINT);
  const onlyWaits = error?.code === "awaiting_approval";
  if (error && status === "paused" && !onlyWaits) output.notice(error.message);
  offerAnswers(invocation, id, approvals);
  if (stored) offerDecisions(invocation, stored);
  if (error?.code === "rejected_by_person") {
    const question = stored?.steps.find((step) => step.id === error.step)?.question ?? "";
    const command = invocation.project.backend.command("approve", id, "--question", question);
    output.print(`\nTo approve it after all:\n  ${command}`);
  } else if (!onlyWaits && !needsDecision(error)) offerResume(invocation, id);
  if (stored) mentionSecrets(invocation, stored);
  if (stored) mentionEarlierTakes(invocation, stored);
  const codes = new Set([error, ...steps.map((step) => step.error)].map((cause) => cause?.code));
  const raise = `Add a higher ${limitFlags(stored?.settings ?? {})}, which is the total for the whole run.`;
  const hints = { over_budget: stored?.batch === undefined ? raise : ROW_BUDGET_HINT, ...HINTS };
  for (const [code, hint] of Object.entries(hints)) if (codes.has(code)) output.print(hint);
}

/** A failed redo takes the files of the earlier take out of `--out`, which must not look like their loss. */
function mentionEarlierTakes({ output, project }: Invocation, { id, steps }: RunDetail): void {
  const step = steps.find(
    ({ status, calls }) => status === "failed" && calls.some(({ value }) => value !== undefined),
  );
  if (!step) return;
  output.print(`The earlier takes of ${step.id} are kept, and "runs use" goes back to one. To list them:`);
  output.print(`  ${project.backend.command("takes", id, step.id)}`, output.colors.cyan);
}

export function mentionSecrets({ output }: Invocation, run: RunDetail): void {
  const input = JSON.stringify(run.input);
  if (withoutHashes(input) !== input)
    output.print("Secret inputs are not stored, so give them again: at the prompt, or with --input.");
}

/** Says what a stored run needs from the user, if anything. */
export function offerNextStep(invocation: Invocation, run: RunDetail): void {
  const { id, status, approvals, error } = run;
  if (status === "succeeded" || status === "running") return;
  offerAnswers(invocation, id, approvals);
  offerDecisions(invocation, run);
  if (!needsDecision(error)) offerResume(invocation, id);
}

/** Whether a run has paused where only the user may decide to pay again. */
export function needsDecision(error: ErrorInfo | undefined): boolean {
  return ["doubtful_job", "damaged_file", "lost_secret"].includes(error?.code ?? "");
}

/** Gives the commands that settle jobs in doubt and damaged files. */
export function offerDecisions({ output, project }: Invocation, { id, steps, error }: RunDetail): void {
  const offer = (...flags: string[]): void =>
    output.print(`  ${project.backend.command("resume", id, ...flags)}`, output.colors.cyan);
  const doubtful = steps.flatMap(({ id: step, calls }) =>
    calls.flatMap(({ doubts }) => (doubts ? [{ step, doubts }] : [])),
  );
  if (doubtful.some(({ doubts }) => doubts.length === 0)) {
    output.print("\nA job may be listed only after it has ended. To look again, at no cost:");
    offer();
  }
  for (const { step, doubts } of doubtful) {
    const which = doubtful.length > 1 ? ["--step", step] : [];
    output.print(`\nLook in your provider's dashboard. If it has the job of ${step}:`);
    for (const job of doubts.length > 0 ? doubts.slice(0, MAX_JOBS) : ["JOB"])
      offer("--adopt", job, ...which);
    output.print("If it does not:");
    offer("--buy-again", ...which);
  }
  if (error?.code === "damaged_file")
    output.print("\nPut the file back and resume, or make it again, with the steps that read it:");
  else if (error?.code === "lost_secret")
    output.print("\nTo run that step again, and the steps that read it if its result changes:");
  else return;
  offer("--buy-again");
}

export function offerAnswers(
  { output, project }: Invocation,
  id: string,
  approvals: readonly ApprovalRequest[],
): void {
  for (const request of approvals) {
    const question = ["--question", request.question];
    const pick = request.choices ? ["--pick", "N"] : [];
    output.print(`\nWaiting at ${describeRequest(request)}`);
    output.print(`  ${project.backend.command("approve", id, ...question, ...pick)}`, output.colors.cyan);
    output.print(`  ${project.backend.command("reject", id, ...question)}`, output.colors.cyan);
    if (request.redo !== undefined)
      output.print(`A rejection buys a new take of ${request.redo}. Add --note to say what should change.`);
  }
}

export function offerResume({ output, project }: Invocation, id: string): void {
  output.print("\nTo continue:");
  output.print(`  ${project.backend.command("resume", id)}`, output.colors.cyan);
}

/** Someone who runs a command again after a crash may not know that its paid work is waiting. */
export function mentionUnfinished(
  { output, project }: Invocation,
  runs: readonly StoredRun[],
  workflow: string,
): void {
  const [newest, ...older] = runs.filter(
    (run) =>
      run.workflow === workflow && !run.batch && (run.status === "interrupted" || run.status === "paused"),
  );
  if (!newest) return;
  const others = older.length > 0 ? ` (and ${count(older.length, "older run")} unfinished)` : "";
  const command = project.backend.command("resume", newest.id);
  output.notice(`An earlier run of ${workflow} is ${newest.status}${others}. To continue it: ${command}`);
}
