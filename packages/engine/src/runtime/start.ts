import { randomUUID } from "node:crypto";
import { compact, InputError } from "@replicate-agent/core";
import { acceptRunInput, assertNoMisspeltInput } from "../compiler/inputs/run-input.js";
import type { Plan } from "../compiler/plan.js";
import { resolvePlan } from "../compiler/resolve.js";
import { assertStoreFor } from "../execution/agents/plan-call.js";
import type { LoneCall } from "../journal/records.js";
import type { NewRun } from "../journal/store.js";
import { runIsHeld } from "../journal/store.js";
import { hasCode } from "../values/errors.js";
import type { RunOptions, RunSettings } from "../workflow/running/options.js";
import type { RunResult } from "../workflow/running/result.js";
import type { CheckedRun } from "./check-run.js";
import { checkpointsFor, checkRun } from "./check-run.js";
import { continueRun, joinOrCarryOn } from "./continue-run.js";
import { execute } from "./execute.js";
import type { Services } from "./executor.js";
import { findKeyedRun, idOfKey } from "./idempotency.js";
import type { OpenRun } from "./open-run.js";
import { openRun } from "./open-run.js";
import type { Restore } from "./restore.js";
import { readCheckpoints, restoreFromCheckpoints } from "./restore.js";
import { commandKey, noteLatest, unfinishedRun } from "./same-command.js";

/** A request for a new run. */
export interface StartRequest {
  readonly draft: Plan;
  readonly given: unknown;
  readonly settings: RunSettings;
  readonly options: RunOptions;
  readonly call?: LoneCall;
  /** The run goes on in the background, and `recover()` is to carry it on. */
  readonly managed?: boolean;
}

interface CheckedStart extends CheckedRun {
  readonly input: unknown;
  readonly restore: Restore | undefined;
}

/**
 * Checks a new run, and only then creates it in the store. If its key already has a run, or the same command left one
 * unfinished, it takes that run instead.
 */
export async function startRun(services: Services, request: StartRequest): Promise<RunResult> {
  const { draft, given, settings, options, call } = request;
  const { command, idempotencyKey, labels = {} } = options;
  const input = acceptRunInput(draft, given);
  if (idempotencyKey !== undefined) return startKeyed(services, request, input, idOfKey(idempotencyKey));

  const checked = await checkStart(services, request, input);
  const { plan, secrets, restore } = checked;
  // A run keeps its labels, so a command with other labels is another command.
  const target = [plan.workflow.name, call, services.catalog.offline, ...Object.entries(labels).sort()];
  const key = command && commandKey(command, target, input, secrets);
  const unfinished = key && !command.new && !restore && (await unfinishedRun(services, key, plan));
  if (unfinished) {
    await noteLatest(services.store, key, unfinished);
    try {
      const repeated = { ...options, workflow: plan.workflow, input };
      return await continueRun(services, unfinished, settings, repeated, { isRepeat: true });
    } catch (error) {
      // Another process has just carried that run on, so this command means a run of its own.
      if (services.executor.isRemote || !hasCode(error, "run_held")) throw error;
    }
  }

  const run = newRun(services, request, randomUUID().slice(-12));
  return execute(services, await openNew(services, request, checked, run, key), options);
}

/** Of the requests with one key, the first to create the run begins it, and the others join it. */
async function startKeyed(
  services: Services,
  request: StartRequest,
  input: unknown,
  id: string,
): Promise<RunResult> {
  const { draft, settings, options, call } = request;
  const { command, resumeFrom } = options;
  if (command?.new || resumeFrom !== undefined)
    throw new InputError("An idempotency key has only one run, so it cannot be used to start anew.", {
      code: "invalid_option",
    });

  const repeated = { ...options, workflow: draft.workflow, input };
  for (;;) {
    const earlier = await findKeyedRun(services, { id, draft, call, input });
    if (earlier?.hasBegun) {
      // A person who repeats a command wants it to succeed, whereas a program may only have missed the reply.
      const isRetry = command && !["running", "succeeded"].includes(earlier.run.status);
      const retried =
        isRetry &&
        (await continueRun(services, id, settings, repeated, { isRepeat: true }).catch(unlessHeld));
      return retried || joinOrCarryOn(services, id, repeated, request.managed);
    }

    const checked = await checkStart(services, request, input);
    const run = earlier ? id : newRun(services, request, id);
    const open = await openNew(services, request, checked, run, undefined).catch(unlessHeld);
    if (open) return execute(services, open, options);
  }
}

function unlessHeld(error: unknown): undefined {
  if (hasCode(error, "run_held")) return undefined;
  throw error;
}

function newRun(
  { catalog }: Services,
  { draft, options: { labels = {} } }: StartRequest,
  id: string,
): NewRun {
  const run = { id, workflow: draft.workflow.name, offline: catalog.offline };
  return Object.keys(labels).length > 0 ? { ...run, labels: { ...labels } } : run;
}

async function checkStart(
  services: Services,
  { draft, given, settings, options: { resumeFrom } }: StartRequest,
  input: unknown,
): Promise<CheckedStart> {
  const like = { workflow: draft.workflow.name, offline: services.catalog.offline, input };
  const checkpoints = checkpointsFor(services, draft, input, settings);
  const restore =
    resumeFrom === undefined
      ? undefined
      : await readCheckpoints(services.store, checkpoints, resumeFrom, like);
  const restoredIds = new Set(restore?.steps.map(({ step }) => step));

  assertStoreFor(services, draft.callees);
  const plan = await resolvePlan(services, draft, restore?.previous?.pins);
  assertNoMisspeltInput(plan, given, input);
  const checked = await checkRun(services, plan, {
    input,
    cwd: process.cwd(),
    settings,
    isDone: (step) => restoredIds.has(step),
  });
  return { ...checked, checkpoints, input, restore };
}

/** @param run The run to create, or the id of one that was created and never began. */
async function openNew(
  services: Services,
  { options, call, managed }: StartRequest,
  checked: CheckedStart,
  run: NewRun | string,
  commandKey: string | undefined,
): Promise<OpenRun<CheckedRun>> {
  const { input, cwd, checkpoints, restore } = checked;
  const keyed = options.idempotencyKey !== undefined || undefined;
  await checkpoints?.prepare();
  return openRun(services, {
    run,
    controls: options,
    async check({ passes }) {
      if (passes > 0) throw runIsHeld(run as string);
      return checked;
    },
    async prepare(scope) {
      const { files, journal } = scope;
      const kept = await files.keep(input);
      journal.append(
        compact({ type: "run.created", input: journal.encodeInput(kept), cwd, call, managed, keyed }),
      );
      if (commandKey) await noteLatest(services.store, commandKey, scope.id);
      if (restore) await restoreFromCheckpoints(scope, restore);
      return kept;
    },
  });
}
