import type { ApprovalRequest } from "@replicate-agent/engine";
import { describeQuestion } from "../calls/elicitation.js";
import { isUnfinished, type Outcome } from "../calls/outcome.js";
import type { ResumeRequirements } from "../calls/resume-requirements.js";
import type { RunTool } from "../listing/run-tools.js";
import type { CommandFor } from "../options.js";

export interface Advice {
  readonly message: string;
  /** The tool that takes the run further, if one can. */
  readonly next?: RunTool;
}

/** The pauses that a plain resume never settles, by error code, with the flags of `runs resume` that do. */
const SETTLED_BY = new Map([
  ["doubtful_job", ["--adopt JOB", "--buy-again"]],
  ["damaged_file", ["--buy-again"]],
  ["lost_secret", ["--buy-again"]],
]);

const SECRETS_NOTE =
  "The run's secret inputs are not stored, so they must be given again. A person's command asks for them, or takes " +
  "them with --input. If this server no longer has them, it will tell you to repeat the call with the same arguments.";

/** What a client should do about a run that has not succeeded. */
export function adviceFor(
  outcome: Outcome,
  requirements: ResumeRequirements,
  commandFor: CommandFor,
): Advice {
  const advice = nextStep(outcome, requirements, commandFor);
  return requirements.secrets ? { ...advice, message: `${advice.message}\n${SECRETS_NOTE}` } : advice;
}

export function callInstruction(tool: RunTool, id: string | undefined): string {
  return `call ${tool} with ${JSON.stringify({ id })}`;
}

function nextStep(
  outcome: Outcome,
  { rejectedQuestion }: ResumeRequirements,
  commandFor: CommandFor,
): Advice {
  const { id, status, error, approvals = [] } = outcome;
  const reason = `${error?.step ? ` at step ${error.step}` : ""}: ${error?.message}`;
  const resume = callInstruction("runs_resume", id);
  const wait = callInstruction("runs_wait", id);
  if (status === "canceled") return { message: `Run ${id} was canceled.` };
  if (isUnfinished(outcome)) {
    const message = `Run ${id} is still going. To get its result, ${wait}. Do not start it again.`;
    return { message, next: "runs_wait" };
  }
  if (rejectedQuestion !== undefined) {
    const message = `Run ${id} failed${reason}\nDo not start it again. Only if they change their mind and run this:\n${commandFor("approve", id)} --question ${rejectedQuestion}\nThen ${resume}.`;
    return { message, next: "runs_resume" };
  }
  if (status === "failed") {
    const message = `Run ${id} failed${reason}\nTo try again without paying twice for what succeeded, ${resume}. If the arguments were at fault, make a new call with others. The same call again resumes this run, unless you first give it up with runs_cancel.`;
    return { message, next: "runs_resume" };
  }
  const commands = SETTLED_BY.get(error?.code ?? "")?.map((flags) => `${commandFor("resume", id)} ${flags}`);
  if (commands) {
    return {
      message: `Run ${id} is paused${reason}\nOnly a person can settle this, so do not resume it or start it again. Ask them to run ${commands.length > 1 ? "one of these" : "this"}:\n${commands.join("\n")}\nOnce they have, ${wait}.`,
    };
  }
  const questions = approvals.map((request) => questionWithAnswers(id, request, commandFor));
  const message =
    questions.length > 0
      ? `Run ${id} is waiting for a person. You must not answer for them.\n${questions.join("\n")}\nThen ${resume}.`
      : `Run ${id} is paused${reason}\nOnce that is put right, ${resume}. Do not start it again.`;
  return { message, next: "runs_resume" };
}

function questionWithAnswers(id: string, request: ApprovalRequest, commandFor: CommandFor): string {
  const question = `--question ${request.question}`;
  return [
    describeQuestion(request),
    "Ask them to run one of these:",
    `${commandFor("approve", id)} ${question}${request.choices ? " --pick N" : ""}`,
    `${commandFor("reject", id)} ${question}`,
    ...(request.redo === undefined ? [] : ["They can add --note to the rejection."]),
  ].join("\n");
}
