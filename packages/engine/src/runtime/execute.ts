import { outlineAfter } from "../compiler/format-1.js";
import { pinModels } from "../execution/agents/plan-call.js";
import type { ApprovalAnswered } from "../journal/records.js";
import { hashOf } from "../values/hash.js";
import type { RunResult } from "../workflow/running/result.js";
import type { CheckedRun } from "./check-run.js";
import type { Services } from "./executor.js";
import type { OpenRun } from "./open-run.js";
import { traceRun } from "./tracing/tracing.js";
import type { InnerControls } from "./types.js";

/** Journals the start of a pass, and has the executor take the run as far as it will go. */
export async function execute(
  { executor }: Services,
  open: OpenRun<CheckedRun>,
  controls: InnerControls,
  answer?: ApprovalAnswered,
): Promise<RunResult> {
  const { run, checked } = open;
  const { plan } = checked;
  const { journal } = run;
  const { history } = journal;
  const isResumed = history.passes > 0;

  if (isResumed) await run.files.removeTemp(true);
  journal.append({ type: "run.started", settings: run.settings });
  const outline = outlineAfter(history.outlineSteps, plan);
  if (!isResumed || hashOf(outline) !== hashOf(history.outline))
    journal.append({ type: "run.outlined", steps: outline });
  pinModels(journal, plan.callees);
  for (const [name, marks] of journal.secrets.variableMarks) {
    const isKnown = history.secretsRead.some((read) => read.name === name && read.marks[0] === marks[0]);
    if (!isKnown) journal.append({ type: "secret.read", name, marks });
  }

  const result = await traceRun(run.id, plan.workflow.name, (tracer) =>
    executor.execute({ ...open, isResumed, answer, controls, tracer }),
  );
  run.emit?.({ type: "run.finished", ...result });
  return result;
}
