import { existsSync } from "node:fs";
import type { FileValue } from "@replicate-agent/core";
import { InputError } from "@replicate-agent/core";
import { attach } from "../cluster/attach.js";
import type { Plan } from "../compiler/plan.js";
import { History } from "../journal/history.js";
import type { LoneCall, RunSettings } from "../journal/records.js";
import { unknownRun } from "../journal/store.js";
import { extensionOf } from "../values/file-type.js";
import { file } from "../values/local-file.js";
import { RunFiles } from "../values/run-files.js";
import { underBatchBudget } from "./batch/spending.js";
import { execute, releasingOnError } from "./execute.js";
import { assertStoreFor, liveRun, type Services } from "./open-run.js";
import { checkpointsFor, equipAndCheck, planLoneCall } from "./prepare.js";
import { type Reply, recordOfReply } from "./reply.js";
import { resolvePause } from "./resolve-pause.js";
import { assertSameInput } from "./same-input.js";
import { recallInput } from "./stored-input.js";
import type { Resolution, ResumeOptions, RunResult } from "./types.js";

/** Why a run is resumed, beyond carrying it on. */
export interface Occasion {
  readonly reply?: Reply;
  readonly resolution?: Resolution;
  /** Its command was run again, so it takes today's input and settings in place of its own. */
  readonly isRepeat?: boolean;
}

/** Takes a stored run over, checks it against today's definitions and carries it on. A refusal leaves it as it was. */
export async function resumeRun(
  shared: Services,
  id: string,
  overrides: RunSettings,
  options: ResumeOptions,
  { reply, resolution = {}, isRepeat = false }: Occasion,
): Promise<RunResult> {
  const { store, catalog } = shared;
  const stored = await store.get(id);
  if (!stored) throw unknownRun(id);
  if (stored.offline !== catalog.offline) {
    const [was, is] = stored.offline ? ["offline", "real"] : ["real", "offline"];
    throw new InputError(`Run ${id} was ${was}, so it cannot go on as ${is}. Start a new run.`, {
      code: "wrong_mode",
    });
  }
  const planOf = (using: Services, call: LoneCall | undefined): Plan =>
    call ? planLoneCall(using, call) : using.plans.of(options.workflow ?? stored.workflow);
  if (shared.cluster && stored.status === "running" && !isRepeat && options.input !== undefined) {
    // A run that the workers are still at is only followed, so the test below would not be reached.
    const { created } = new History(await store.records(id));
    if (created) assertSameInput(id, planOf(shared, created.call), created.input, options.input);
  }
  const attached =
    shared.cluster &&
    stored.status === "running" &&
    resolution.adopt === undefined &&
    !resolution.buyAgain &&
    (await attach(shared, shared.cluster, id, overrides, options, reply));
  if (attached) return attached;
  const services = stored.batch === undefined ? shared : await underBatchBudget(shared, stored.batch);
  const hold = await store.hold(id);
  const { run, execution } = await releasingOnError(hold, async () => {
    const history = new History(await store.records(id));
    if (!history.created)
      throw new InputError(`Run ${id} stopped before it began. Start it again.`, { code: "unknown_run" });
    const { call, cwd, inputDir } = history.created;
    const plan = planOf(services, call);
    if (plan.workflow.name !== stored.workflow) {
      throw new InputError(`Run ${id} is of "${stored.workflow}", not "${plan.workflow.name}".`, {
        code: "wrong_workflow",
      });
    }
    const input = isRepeat
      ? options.input
      : recallInput(history.created.input, store.filesDir, options.input);
    if (!isRepeat) assertSameInput(id, plan, history.created.input, options.input);
    const settings = isRepeat ? overrides : { ...history.settings, ...overrides };
    const checkpoints = checkpointsFor(services, plan, input, settings);
    assertStoreFor(services, plan.callees);
    const isDone = (step: string): boolean => history.hasSucceeded(step);
    const checked = await equipAndCheck(services, plan, {
      input,
      cwd,
      inputDir,
      blanks: history.created.blanks,
      allowDirs: settings.allowDirs,
      budget: settings.budget,
      pins: history.pins,
      opened: copiesOfRemovedFiles(history, store.filesDir, id),
      isDone,
    });
    await checkpoints?.prepare();
    const live = liveRun(services, { ...checked, id, hold, history, settings, cwd }, options);
    const answer = reply && recordOfReply(history, id, reply);
    await resolvePause(live, resolution);
    return { run: live, execution: { checked, input, checkpoints, resumed: true, answer } };
  });
  return execute(services, run, hold, execution, options);
}

/** The run's copies of the local files that it has read and that have since been removed, by their original paths. */
function copiesOfRemovedFiles(
  history: History,
  filesDir: string | undefined,
  id: string,
): Map<string, FileValue> {
  const copies = new Map<string, FileValue>();
  const runFiles = new RunFiles(filesDir, id);
  for (const [path, sha256] of new Map(
    [...history.standing.values()].flatMap(({ files = {} }) => Object.entries(files)),
  )) {
    const stored = runFiles.pathOf(sha256, extensionOf(path));
    const copy = !existsSync(path) && existsSync(stored) && file(stored);
    if (copy && copy.sha256 === sha256) copies.set(path, copy);
  }
  return copies;
}
