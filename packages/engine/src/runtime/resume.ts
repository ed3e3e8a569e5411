import { existsSync } from "node:fs";
import type { FileValue } from "@replicate-agent/core";
import { InputError } from "@replicate-agent/core";
import type { Plan } from "../compiler/plan.js";
import { resolvePlan } from "../compiler/resolve.js";
import { assertStoreFor } from "../execution/agents/plan-call.js";
import { History } from "../journal/history.js";
import type { ApprovalAnswered, RunCreated } from "../journal/records.js";
import { unknownRun } from "../journal/store.js";
import { extensionOf } from "../values/file-type.js";
import { file } from "../values/local-file.js";
import { RunFiles } from "../values/run-files.js";
import type { RunSettings } from "../workflow/running/options.js";
import type { RunResult } from "../workflow/running/result.js";
import type { AnswerRequest } from "./answers.js";
import { recordOfAnswer } from "./answers.js";
import { assertNotReplaced } from "./batch/inherit.js";
import { underBatchBudget } from "./batch/spending.js";
import type { CheckedRun } from "./check-run.js";
import { checkpointsFor, checkRun, draftLoneCall } from "./check-run.js";
import { execute } from "./execute.js";
import type { Services } from "./executor.js";
import { openRun } from "./open-run.js";
import { resolvePause } from "./resolve-pause.js";
import { assertSameInput } from "./same-input.js";
import { recallInput } from "./stored-input.js";
import type { Resolution, ResumeOptions } from "./types.js";

/** The reason for a resume, if it does more than continue the run. */
export interface ResumeReason {
  readonly reply?: AnswerRequest;
  readonly resolution?: Resolution;
  /**
   * The run's command was run again, so the run takes that command's input and settings in place of its stored ones.
   */
  readonly isRepeat?: boolean;
}

/** Takes a stored run over, checks it against today's definitions and carries it on. A refusal leaves the run as it was. */
export async function resumeRun(
  shared: Services,
  id: string,
  overrides: RunSettings,
  options: ResumeOptions,
  { reply, resolution = {}, isRepeat = false }: ResumeReason,
): Promise<RunResult> {
  const { store, catalog, executor } = shared;
  const stored = await store.get(id);
  if (!stored) throw unknownRun(id);
  if (stored.offline !== catalog.offline) {
    const [was, is] = stored.offline ? ["offline", "real"] : ["real", "offline"];
    throw new InputError(`Run ${id} was ${was}, so it cannot go on as ${is}. Start a new run.`, {
      code: "wrong_mode",
    });
  }

  if (stored.batch !== undefined) await assertNotReplaced(store, id);

  const draftFor = ({ call }: RunCreated): Plan =>
    call ? draftLoneCall(shared, call) : shared.plans.get(options.workflow ?? stored.workflow);

  if (executor.isRemote && stored.status === "running") {
    // A run that is going on elsewhere is only followed, so its input has to be compared here.
    const created = !isRepeat && options.input !== undefined && new History(await store.records(id)).created;
    if (created) assertSameInput(id, draftFor(created), created.input, options.input);
    const isPlain = resolution.adopt === undefined && !resolution.buyAgain;
    const followed = isPlain && (await executor.attach(shared, id, { overrides, controls: options, reply }));
    if (followed) return followed;
  }

  const services = stored.batch === undefined ? shared : await underBatchBudget(shared, stored.batch);
  const check = async (
    history: History,
  ): Promise<CheckedRun & { input: unknown; answer?: ApprovalAnswered }> => {
    const { created } = history;
    if (!created)
      throw new InputError(`Run ${id} stopped before it began. Start it again.`, { code: "unknown_run" });
    const draft = draftFor(created);
    if (draft.workflow.name !== stored.workflow)
      throw new InputError(`Run ${id} is of "${stored.workflow}", not "${draft.workflow.name}".`, {
        code: "wrong_workflow",
      });

    const input = isRepeat ? options.input : recallInput(created.input, store.filesDir, options.input);
    if (!isRepeat) assertSameInput(id, draft, created.input, options.input);
    const settings = isRepeat ? overrides : { ...history.settings, ...overrides };
    const checkpoints = checkpointsFor(services, draft, input, settings);

    assertStoreFor(services, draft.callees);
    const checked = await checkRun(services, await resolvePlan(services, draft, history.pins), {
      input,
      settings,
      cwd: created.cwd,
      inputDir: created.inputDir,
      blanks: created.blanks,
      openedFiles: copiesOfRemovedFiles(history, store.filesDir, id),
      isDone: (step) => history.hasSucceeded(step),
    });
    await checkpoints?.prepare();
    return { ...checked, checkpoints, input, answer: reply && recordOfAnswer(history, id, reply) };
  };

  const open = await openRun(services, {
    run: id,
    controls: options,
    check,
    async prepare(run, { input }) {
      await resolvePause(run, resolution);
      return input;
    },
  });
  return execute(services, open, options, open.checked.answer);
}

/** Gives the run's copies of the local files that it has read and that have since been removed, by their original paths. */
function copiesOfRemovedFiles(
  history: History,
  filesDir: string | undefined,
  id: string,
): Map<string, FileValue> {
  const read = new Map(
    [...history.currentResults.values()].flatMap(({ files = {} }) => Object.entries(files)),
  );
  const runFiles = new RunFiles(filesDir, id);
  const copies = new Map<string, FileValue>();
  for (const [path, sha256] of read) {
    const stored = runFiles.pathOf(sha256, extensionOf(path));
    const copy = !existsSync(path) && existsSync(stored) && file(stored);
    if (copy && copy.sha256 === sha256) copies.set(path, copy);
  }
  return copies;
}
