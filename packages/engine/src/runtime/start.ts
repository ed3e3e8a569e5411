import { randomUUID } from "node:crypto";
import { InputError } from "@replicate-agent/core";
import { hasCode } from "../calls/cancellation.js";
import { acceptRunInput } from "../compiler/inputs/run-input.js";
import type { Plan } from "../compiler/plan.js";
import { History } from "../journal/history.js";
import type { LoneCall, RunSettings } from "../journal/records.js";
import { carryOver, previousRun } from "./carry-over.js";
import { execute, releasingOnError } from "./execute.js";
import { assertStoreFor, liveRun, type Services } from "./open-run.js";
import { checkpointsFor, equipAndCheck } from "./prepare.js";
import { resumeRun } from "./resume.js";
import { commandKey, noteLatest, unfinishedRun } from "./same-command.js";
import { hasInput } from "./stored-input.js";
import type { RunOptions, RunResult } from "./types.js";

/** Checks a new run, and only then creates it in the store. */
export async function startRun(
  services: Services,
  plan: Plan,
  given: unknown,
  settings: RunSettings,
  options: RunOptions,
  call?: LoneCall,
): Promise<RunResult> {
  const {
    store,
    catalog: { offline },
  } = services;
  const { resumeFrom, command } = options;
  const workflow = plan.workflow.name;
  const cwd = process.cwd();
  const input = acceptRunInput(plan, given);
  const checkpoints = checkpointsFor(services, plan, input, settings);
  if (resumeFrom !== undefined && !checkpoints) {
    throw new InputError("To resume from a step, name the folder that holds its checkpoints.", {
      code: "bad_checkpoint",
    });
  }
  const source = resumeFrom === undefined ? undefined : checkpoints;
  const restored = (await source?.restore(resumeFrom ?? 0)) ?? [];
  const sameInput = ({ created }: History): boolean => hasInput(created?.input, store.filesDir, input);
  const previous =
    source && (await previousRun(store, { workflow, offline, checkpointDir: source.dir }, sameInput));
  const done = new Set(restored.map(({ step }) => step));
  assertStoreFor(services, plan.callees);
  const checked = await equipAndCheck(services, plan, {
    input,
    cwd,
    allowDirs: settings.allowDirs,
    budget: settings.budget,
    pins: previous?.pins,
    isDone: (step) => done.has(step),
  });
  const key = command && commandKey(command, [workflow, call, offline], input, checked.secrets);
  const unfinished = key && !command.new && !source && (await unfinishedRun(services, key));
  if (unfinished) {
    await noteLatest(store, key, unfinished);
    try {
      return await resumeRun(
        services,
        unfinished,
        settings,
        { ...options, workflow: plan.workflow, input },
        { isRepeat: true },
      );
    } catch (error) {
      // Another process has just carried it on, so this command means a run of its own.
      if (services.cluster || !hasCode(error, "run_held")) throw error;
    }
  }
  await checkpoints?.prepare();

  const id = randomUUID().slice(-12);
  const hold = await store.create({ id, workflow, offline });
  const run = liveRun(services, { ...checked, id, hold, history: new History(), settings, cwd }, options);
  const kept = await releasingOnError(hold, async () => {
    const copy = await run.files.keep(input);
    run.journal.append({ type: "run.created", input: run.journal.storeInput(copy), cwd, call });
    if (key) await noteLatest(store, key, id);
    if (source) await carryOver(run, restored, previous);
    return copy;
  });
  return execute(services, run, hold, { checked, input: kept, checkpoints, resumed: false }, options);
}
