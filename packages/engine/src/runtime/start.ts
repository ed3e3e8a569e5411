import { randomUUID } from "node:crypto";
import { acceptRunInput, assertNoMisspeltInput } from "../compiler/inputs/run-input.js";
import type { Plan } from "../compiler/plan.js";
import { resolvePlan } from "../compiler/resolve.js";
import { assertStoreFor } from "../execution/agents/plan-call.js";
import type { LoneCall } from "../journal/records.js";
import { hasCode } from "../values/errors.js";
import type { RunOptions, RunSettings } from "../workflow/running/options.js";
import type { RunResult } from "../workflow/running/result.js";
import { checkpointsFor, checkRun } from "./check-run.js";
import { execute } from "./execute.js";
import type { Services } from "./executor.js";
import { openRun } from "./open-run.js";
import { readCheckpoints, restoreFromCheckpoints } from "./restore.js";
import { resumeRun } from "./resume.js";
import { commandKey, noteLatest, unfinishedRun } from "./same-command.js";

/** Checks a new run, and only then creates it in the store. If the same command left a run unfinished, it carries that on. */
export async function startRun(
  services: Services,
  draft: Plan,
  given: unknown,
  settings: RunSettings,
  options: RunOptions,
  call?: LoneCall,
): Promise<RunResult> {
  const { store } = services;
  const { offline } = services.catalog;
  const { resumeFrom, command } = options;
  const workflow = draft.workflow.name;
  const cwd = process.cwd();
  const input = acceptRunInput(draft, given);

  const checkpoints = checkpointsFor(services, draft, input, settings);
  const restore =
    resumeFrom === undefined
      ? undefined
      : await readCheckpoints(store, checkpoints, resumeFrom, { workflow, offline, input });
  const restoredIds = new Set(restore?.steps.map(({ step }) => step));

  assertStoreFor(services, draft.callees);
  const plan = await resolvePlan(services, draft, restore?.previous?.pins);
  assertNoMisspeltInput(plan, given, input);
  const checked = await checkRun(services, plan, {
    input,
    cwd,
    settings,
    isDone: (step) => restoredIds.has(step),
  });

  const key = command && commandKey(command, [workflow, call, offline], input, checked.secrets);
  const unfinished = key && !command.new && !restore && (await unfinishedRun(services, key, plan));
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
      // Another process has just carried that run on, so this command means a run of its own.
      if (services.executor.isRemote || !hasCode(error, "run_held")) throw error;
    }
  }

  await checkpoints?.prepare();
  const open = await openRun(services, {
    run: { id: randomUUID().slice(-12), workflow, offline },
    controls: options,
    check: async () => ({ ...checked, checkpoints }),
    async prepare(run) {
      const kept = await run.files.keep(input);
      run.journal.append({ type: "run.created", input: run.journal.encodeInput(kept), cwd, call });
      if (key) await noteLatest(store, key, run.id);
      if (restore) await restoreFromCheckpoints(run, restore);
      return kept;
    },
  });
  return execute(services, open, options);
}
