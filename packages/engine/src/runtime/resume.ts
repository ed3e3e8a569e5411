import { existsSync } from "node:fs";
import type { FileValue } from "@replicate-agent/core";
import { InputError } from "@replicate-agent/core";
import type { RunScope } from "../calls/scopes.js";
import type { Plan } from "../compiler/plan.js";
import { resolvePlan } from "../compiler/resolve.js";
import { assertStoreFor } from "../execution/agents/plan-call.js";
import { historyOf } from "../journal/find-runs.js";
import type { History } from "../journal/history.js";
import { renamesBetween } from "../journal/match-steps.js";
import type { RunCreated, StepsRenamed } from "../journal/records.js";
import { renamer } from "../journal/renames.js";
import { runIsHeld, type StoredRun, unknownRun } from "../journal/store.js";
import { wasCutShort } from "../journal/unfinished.js";
import { extensionOf } from "../values/file-type.js";
import { file } from "../values/local-file.js";
import { RunFiles } from "../values/run-files.js";
import type { RunSettings } from "../workflow/running/options.js";
import type { RunResult } from "../workflow/running/result.js";
import type { AnswerRequest } from "./answers.js";
import { recordsOfAnswer } from "./answers.js";
import { assertNotReplaced } from "./batch/inherit.js";
import { underBatchBudget } from "./batch/spending.js";
import type { CheckedRun } from "./check-run.js";
import { checkpointsFor, checkRun, draftLoneCall } from "./check-run.js";
import { assertRedoIsClear, assertResultsHold, assertUnedited } from "./edits.js";
import { execute } from "./execute.js";
import type { Services } from "./executor.js";
import { openRun } from "./open-run.js";
import { resolvePause } from "./resolve-pause.js";
import { assertSameInput } from "./same-input.js";
import { recallInput } from "./stored-input.js";
import type { Resolution, ResumeOptions } from "./types.js";

/** A stored run that has passed its check against today's definitions, and of which nothing has been changed yet. */
export interface StoppedRun {
  readonly id: string;
  readonly services: Services;
  /** In it, the steps already have the ids that today's definitions give them. */
  readonly history: History;
  /** The changes of ids that are still to be journalled. */
  readonly renames: StepsRenamed | undefined;
  readonly checked: CheckedRun & { readonly input: unknown };
}

/** Journals what has to come before a pass. */
export type Preparation = (run: RunScope) => Promise<void>;

/** The reason for a resume, if it does more than continue the run. */
export interface ResumeReason {
  readonly reply?: AnswerRequest;
  readonly resolution?: Resolution;
  /** Checks a request for another take, and throws to refuse it. */
  readonly request?: (stopped: StoppedRun) => Promise<Preparation>;
  /**
   * The run's command was run again, so the run takes that command's input and settings in place of its stored ones.
   */
  readonly isRepeat?: boolean;
  /** Nobody has asked for this pass. It only carries on one that was cut short. */
  readonly isRecovery?: boolean;
  /** The pass goes on in the background, so `recover()` is to carry it on, whoever began the run. */
  readonly isManaged?: boolean | undefined;
  /** The pass is refused if an edit would have it buy a finished step again. */
  readonly keepsResults?: boolean;
}

/** Takes a stored run over, checks it against today's definitions and carries it on. A refusal leaves the run as it was. */
export async function resumeStopped(
  shared: Services,
  id: string,
  overrides: RunSettings,
  options: ResumeOptions,
  reason: ResumeReason,
): Promise<RunResult> {
  const stored = await resumableRun(shared, id);
  return underBatchBudget(shared, stored.batch, (services) =>
    resumeAs(services, stored, overrides, options, reason),
  );
}

async function resumeAs(
  services: Services,
  stored: StoredRun,
  overrides: RunSettings,
  options: ResumeOptions,
  { reply, resolution = {}, request, isRepeat = false, isRecovery, isManaged, keepsResults }: ResumeReason,
): Promise<RunResult> {
  const { id } = stored;
  const open = await openRun(services, {
    run: id,
    controls: options,
    async check(history) {
      // Another process may have recovered the run and finished it since this one looked.
      if (isRecovery && !wasCutShort(history)) throw runIsHeld(id);
      const stopped = await checkStored(services, stored, history, overrides, options, isRepeat);
      const { checked, renames } = stopped;
      if (isRecovery) await assertUnedited(stopped);
      await checked.checkpoints?.prepare();
      // A person answers a question as it was asked, under the id that its step had then.
      const answers = reply
        ? recordsOfAnswer(history, id, { ...reply, note: checked.secrets.hide(reply.note) }).map(
            renamer(renames),
          )
        : [];
      for (const each of answers) if (!each.approved) assertRedoIsClear(stopped, each);
      if (keepsResults) await assertResultsHold(stopped);
      // The executor delivers one approval. A rejection may ask for a take, so it is journalled before the pass.
      const answer = reply?.approved ? answers.pop() : undefined;
      return { ...checked, renames, answer, answers, prepare: await request?.(stopped) };
    },
    async prepare(run, { input, renames, answers, prepare }) {
      await resolvePause(run, resolution);
      if (renames) run.journal.append(renames);
      await Promise.all(answers.map((answer) => run.journal.commit(answer)));
      await prepare?.(run);
      return input;
    },
  });
  return execute(services, open, options, { answer: open.checked.answer, isRecovery, isManaged });
}

/** Checks a stored run as a resume would, without taking it over. */
export async function inspectStopped(
  shared: Services,
  id: string,
  overrides: RunSettings,
  options: ResumeOptions,
): Promise<StoppedRun> {
  const stored = await resumableRun(shared, id);
  return underBatchBudget(shared, stored.batch, async (services) =>
    checkStored(services, stored, await historyOf(shared.store, id), overrides, options),
  );
}

export async function resumableRun({ store, catalog }: Services, id: string): Promise<StoredRun> {
  const stored = await store.get(id);
  if (!stored) throw unknownRun(id);
  if (stored.offline !== catalog.offline) {
    const [was, is] = stored.offline ? ["offline", "real"] : ["real", "offline"];
    throw new InputError(`Run ${id} was ${was}, so it cannot go on as ${is}. Start a new run.`, {
      code: "wrong_mode",
    });
  }
  if (stored.batch !== undefined) await assertNotReplaced(store, id);
  return stored;
}

export function draftOf(
  services: Services,
  stored: StoredRun,
  { call }: RunCreated,
  options: ResumeOptions,
): Plan {
  return call ? draftLoneCall(services, call) : services.plans.get(options.workflow ?? stored.workflow);
}

async function checkStored(
  services: Services,
  stored: StoredRun,
  past: History,
  overrides: RunSettings,
  options: ResumeOptions,
  isRepeat: boolean = false,
): Promise<StoppedRun> {
  const { id } = stored;
  const { store } = services;
  const { created } = past;
  if (!created || (past.passes === 0 && created.managed))
    throw new InputError(`Run ${id} stopped before it began. Start it again.`, { code: "unknown_run" });
  const draft = draftOf(services, stored, created, options);
  if (draft.workflow.name !== stored.workflow)
    throw new InputError(`Run ${id} is of "${stored.workflow}", not "${draft.workflow.name}".`, {
      code: "wrong_workflow",
    });

  const input = isRepeat ? options.input : recallInput(created.input, store.filesDir, options.input);
  if (!isRepeat) assertSameInput(id, draft, created.input, options.input);
  const settings = isRepeat ? overrides : { ...past.settings, ...overrides };
  const checkpoints = checkpointsFor(services, draft, input, settings);

  assertStoreFor(services, draft.callees);
  const plan = await resolvePlan(services, draft, past.pins);
  const renames = renamesBetween(past.outline, plan.outline);
  const history = past.renamed(renames);
  const checked = await checkRun(services, plan, {
    input,
    settings,
    cwd: created.cwd,
    inputDir: created.inputDir,
    blanks: created.blanks,
    openedFiles: copiesOfRemovedFiles(history, store.filesDir, id),
    isDone: (step) => history.hasSucceeded(step),
    history,
  });
  return { id, services, history, renames, checked: { ...checked, checkpoints, input } };
}

/** Gives the run's copies of the local files that it has read and that have since been removed, by their original paths. */
function copiesOfRemovedFiles(
  history: History,
  filesDir: string | undefined,
  id: string,
): Map<string, FileValue> {
  // A step that is being redone has no current result, but still needs the files that its takes have read.
  const results = [...history.takes.all.map(({ success }) => success), ...history.currentResults.values()];
  const read = new Map(results.flatMap(({ files = {} }) => Object.entries(files)));
  const runFiles = new RunFiles(filesDir, id);
  const copies = new Map<string, FileValue>();
  for (const [path, sha256] of read) {
    const stored = runFiles.pathOf(sha256, extensionOf(path));
    const copy = !existsSync(path) && existsSync(stored) && file(stored);
    if (copy && copy.sha256 === sha256) copies.set(path, copy);
  }
  return copies;
}
