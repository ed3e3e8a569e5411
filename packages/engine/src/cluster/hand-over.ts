import { randomBytes } from "node:crypto";
import { findLeaves } from "@replicate-agent/core";
import { definitionsOf } from "../compiler/digest.js";
import { changesCost } from "../journal/call-history.js";
import type { JournalRecord } from "../journal/records.js";
import type { Launch } from "../runtime/execute.js";
import type { Services } from "../runtime/open-run.js";
import type { TraceParent } from "../runtime/tracing/tracing.js";
import type { RunResult } from "../runtime/types.js";
import { inputPaths } from "../values/input-paths.js";
import { isText } from "../values/text.js";
import { definitionsLoader } from "../workflow/loader.js";
import type { Cluster } from "./cluster.js";
import type { Pass } from "./entries.js";
import { followPass } from "./follow.js";

/** Well under the number of pending activities that stalls a Temporal workflow. */
const MOST_LANES = 1000;
const SAMPLED = 1;

/** Gives a held run to the workers, lets go of it, and follows them. From then on it does not need this process. */
export async function runOnCluster(
  services: Services,
  cluster: Cluster,
  launch: Launch & { readonly parent: TraceParent | undefined },
): Promise<RunResult> {
  const { run, hold, execution, controls, announce } = launch;
  const { secrets } = run.journal;
  try {
    const pass = await passOf(services, launch);
    await hold.sync();
    const isCanceled = controls.signal?.aborted ?? false;
    await cluster.begin(run.id, pass, { secrets: secrets.texts, answer: execution.answer, isCanceled });
  } finally {
    await hold.release();
  }
  announce();
  const { id, emit, notice } = run;
  const { calls } = run.journal.history;
  const recorded = (record: JournalRecord): void => {
    if (!controls.onCost || !changesCost(record)) return;
    calls.apply(record);
    controls.onCost(calls.cost());
  };
  return followPass(
    services,
    cluster,
    { id, secrets, emit, notice, recorded, checkpoints: execution.checkpoints },
    controls,
  );
}

async function passOf(
  services: Services,
  { run, execution, controls, parent }: Launch & { readonly parent: TraceParent | undefined },
): Promise<Pass> {
  const { catalog, totals, slots, batchJournal } = services;
  const {
    checked: { plan, opened },
    input,
  } = execution;
  const { journal, files } = run;
  const id = randomBytes(16).toString("hex");
  const pathOf = inputPaths(journal.history.created?.inputDir ?? run.cwd, run.settings.allowDirs);
  const named = (text: string): [string, string][] => {
    try {
      return opened.has(pathOf(text)) ? [[text, pathOf(text)]] : [];
    } catch {
      return [];
    }
  };
  return {
    id,
    workflow: plan.workflow.name,
    offline: catalog.offline,
    definitions: definitionsOf(plan, services),
    loader: definitionsLoader.name,
    steps: plan.steps.map((step) => step.id),
    input: journal.storeInput(await files.keep(input)),
    variables: journal.storeStepInput(Object.fromEntries(journal.secrets.variables)),
    secrets: journal.secrets.texts.length,
    files: journal.store(await files.keep([...opened])),
    paths: journal.store(opened.size > 0 ? findLeaves(input, isText).flatMap(named) : []),
    pins: [...(batchJournal?.history.pins ?? [])],
    purses: totals.map(({ purse }) => purse),
    lanes: Math.min(slots.concurrency, MOST_LANES),
    asks: controls.onApproval !== undefined,
    // If this process makes no spans, those of the workers still belong to one trace.
    parent: parent ?? { traceId: id, spanId: id.slice(0, 16), traceFlags: SAMPLED },
  };
}
