import { randomBytes } from "node:crypto";
import type { JournalRecord, RunResult } from "@replicate-agent/engine";
import { definitionsLoader, findLeaves } from "@replicate-agent/engine";
import type { Pass } from "@replicate-agent/engine/internal";
import { announceStart, changesCost, inputPaths, isText } from "@replicate-agent/engine/internal";
import { digestsOf } from "../digests.js";
import type { SubmittedPass } from "../log-entries.js";
import { followPass } from "./follow.js";
import type { PassClient } from "./pass-client.js";

/** This is well under the number of pending activities that stalls a Temporal workflow. */
const MAX_CONCURRENT_STEPS = 1000;
const SAMPLED = 1;

/**
 * Hands a held run to the workers, releases the hold, and follows the pass. Once it is handed over, the run no longer
 * needs this process.
 */
export async function submitPass(passes: PassClient, pass: Pass): Promise<RunResult> {
  const { run, hold, checked, answer, controls } = pass;
  const { id, emit, notice, runtime } = run;
  const { secrets, history } = run.journal;
  try {
    const submitted = await describePass(pass);
    await hold.sync();
    await passes.begin(id, submitted, {
      secrets: secrets.texts,
      answer,
      isCanceled: controls.signal?.aborted ?? false,
    });
  } finally {
    await hold.release();
  }

  announceStart(pass);
  const recorded = (record: JournalRecord): void => {
    if (!controls.onCost || !changesCost(record)) return;
    history.apply(record);
    controls.onCost(history.calls.cost());
  };
  return followPass(
    runtime,
    passes,
    { id, secrets, emit, notice, recorded, checkpoints: checked.checkpoints },
    controls,
  );
}

async function describePass({
  run,
  checked: { plan, openedFiles },
  input,
  controls,
  tracer,
}: Pass): Promise<SubmittedPass> {
  const { journal, files, runtime } = run;
  const { catalog, sharedBudgets, slots, batchJournal } = runtime;
  const id = randomBytes(16).toString("hex");

  const pathOf = inputPaths(journal.history.created?.inputDir ?? run.cwd, run.settings.allowDirs);
  const withPath = (text: string): [string, string][] => {
    try {
      return openedFiles.has(pathOf(text)) ? [[text, pathOf(text)]] : [];
    } catch {
      return [];
    }
  };

  return {
    id,
    workflow: plan.workflow.name,
    offline: catalog.offline,
    digests: digestsOf(plan, runtime),
    loader: definitionsLoader.name,
    steps: plan.steps.map((step) => step.id),
    input: journal.encodeInput(await files.keep(input)),
    variables: journal.encodeStepInput(Object.fromEntries(journal.secrets.variables)),
    secrets: journal.secrets.texts.length,
    files: journal.encode(await files.keep([...openedFiles])),
    paths: journal.encode(openedFiles.size > 0 ? findLeaves(input, isText).flatMap(withPath) : []),
    pins: [...(batchJournal?.history.pins ?? [])],
    purses: sharedBudgets.map((budget) => {
      const { id: key, used, ...rest } = budget.snapshot();
      return { key, brought: used, ...rest };
    }),
    lanes: Math.min(slots.concurrency, MAX_CONCURRENT_STEPS),
    asks: controls.onApproval !== undefined,
    // If this process makes no spans, those of the workers still belong to one trace.
    parent: tracer?.parent ?? { traceId: id, spanId: id.slice(0, 16), traceFlags: SAMPLED },
  };
}
