import { outlineAfter } from "../compiler/format-1.js";
import { pinModels } from "../execution/agents/plan-call.js";
import type { ApprovalAnswered } from "../journal/records.js";
import { hashOf } from "../values/hash.js";
import type { RunResult } from "../workflow/running/result.js";
import type { CheckedRun } from "./check-run.js";
import type { Services } from "./executor.js";
import type { OpenRun } from "./open-run.js";
import { releasingOnError } from "./open-run.js";
import { traceRun } from "./tracing/tracing.js";
import type { InnerControls } from "./types.js";

interface PassReason {
  readonly answer?: ApprovalAnswered | undefined;
  readonly isRecovery?: boolean | undefined;
  readonly isManaged?: boolean | undefined;
}

/** Journals the start of a pass, and has the executor take the run as far as it will go. */
export async function execute(
  { executor }: Services,
  open: OpenRun<CheckedRun>,
  controls: InnerControls,
  { answer, isRecovery, isManaged }: PassReason = {},
): Promise<RunResult> {
  const { run, hold, checked } = open;
  const { plan } = checked;
  const { journal } = run;
  const { history } = journal;
  const isResumed = history.passes > 0;

  if (isResumed) await run.files.removeTemp(true);
  const outline = outlineAfter(history.outlineSteps, plan);
  if (!isResumed || hashOf(outline) !== hashOf(history.outline))
    journal.append({ type: "run.outlined", steps: outline });
  journal.append({ type: "run.started", settings: run.settings, recovered: isRecovery, managed: isManaged });
  pinModels(journal, plan.callees);
  for (const [name, marks] of journal.secrets.variableMarks) {
    const isKnown = history.secretsRead.some((read) => read.name === name && read.marks[0] === marks[0]);
    if (!isKnown) journal.append({ type: "secret.read", name, marks });
  }

  // Whoever is told that such a run has started relies on finding it again, even after a power cut.
  if (history.isManaged || history.created?.keyed) await releasingOnError(hold, () => hold.sync());

  const result = await traceRun(run.id, plan.workflow.name, (tracer) =>
    executor.execute({ ...open, isResumed, answer, controls, tracer }),
  );
  run.emit?.({ type: "run.finished", ...result });
  return result;
}
