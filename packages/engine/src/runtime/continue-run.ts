import { setTimeout } from "node:timers/promises";
import { InputError } from "@replicate-agent/core";
import { recordsAfter } from "../journal/find-runs.js";
import { History } from "../journal/history.js";
import { hasCode } from "../values/errors.js";
import type { RunSettings } from "../workflow/running/options.js";
import type { RunResult } from "../workflow/running/result.js";
import type { Services } from "./executor.js";
import { answerRunning } from "./following/answer-running.js";
import { isAnsweredTooLate, joinRun } from "./following/join.js";
import type { ResumeReason } from "./resume.js";
import { draftOf, resumableRun, resumeStopped } from "./resume.js";
import { assertSameInput } from "./same-input.js";
import type { ResumeOptions } from "./types.js";

/** These settings cannot change while a pass is under way. */
const FIXED_SETTINGS = ["budget", "maxCalls", "timeout", "cache"] as const;
/** For how long an answer is tried again while the run changes hands. */
const HANDOVER_MS = 3000;
const HANDOVER_POLL_MS = 50;

/**
 * Takes a stored run further. If it has stopped, it is resumed. If it is running, an answer goes to its holder, and the
 * run is then followed. A plain resume follows a run that is on workers.
 */
export async function continueRun(
  services: Services,
  id: string,
  overrides: RunSettings,
  options: ResumeOptions,
  reason: ResumeReason,
): Promise<RunResult> {
  const deadline = Date.now() + HANDOVER_MS;
  let hasBegun = false;
  const onEvent: ResumeOptions["onEvent"] = (event) => {
    hasBegun = true;
    options.onEvent?.(event);
  };
  if (!reason.reply)
    return (
      (await followRunning(services, id, overrides, options, reason)) ??
      resumeStopped(services, id, overrides, options, reason)
    );

  const controls = { ...options, onEvent };
  for (;;) {
    try {
      return (
        (await followRunning(services, id, overrides, controls, reason)) ??
        (await resumeStopped(services, id, overrides, controls, reason))
      );
    } catch (error) {
      if (hasBegun || !hasCode(error, "run_held") || Date.now() > deadline) throw error;
      await setTimeout(HANDOVER_POLL_MS);
    }
  }
}

/** Follows a run to its result, and takes it over if its holder dies or is told to stop, unless it was edited since. */
export async function joinOrCarryOn(
  services: Services,
  id: string,
  options: ResumeOptions,
  isManaged?: boolean,
): Promise<RunResult> {
  for (;;) {
    const result = await joinRun(services, id, options);
    if (result) return result;
    try {
      return await resumeStopped(services, id, {}, options, { isRecovery: true, isManaged });
    } catch (error) {
      if (!hasCode(error, "run_held")) throw error;
      await setTimeout(HANDOVER_POLL_MS);
    }
  }
}

/** Gives the result of a run that is running elsewhere, or nothing if the run has to be resumed here. */
async function followRunning(
  services: Services,
  id: string,
  overrides: RunSettings,
  options: ResumeOptions,
  { reply, resolution = {}, request, isRepeat, isManaged }: ResumeReason,
): Promise<RunResult | undefined> {
  const { store, executor } = services;
  const isPlain = resolution.adopt === undefined && !resolution.buyAgain && !request;
  if (!isPlain || !(reply || executor.isRemote)) return undefined;
  const stored = await resumableRun(services, id);
  if (stored.status !== "running") return undefined;

  const { records, cursor } = await recordsAfter(store, id, 0);
  const history = new History(records);
  const { created, settings } = history;
  if (created && !isRepeat && options.input !== undefined)
    assertSameInput(id, draftOf(services, stored, created, options), created.input, options.input);
  const changed = FIXED_SETTINGS.find((name) => (overrides[name] ?? settings[name]) !== settings[name]);
  if (changed) {
    throw new InputError(
      `Run ${id} is still running, so its ${changed} cannot change. Wait for it to stop, or cancel it.`,
      { code: "run_held" },
    );
  }

  if (reply)
    return (await answerRunning(services, id, { history, cursor }, reply))
      ? joinOrCarryOn(services, id, options, isManaged)
      : undefined;
  const followed = await executor.attach(services, id, options);
  return followed && !(await isAnsweredTooLate(services, followed)) ? followed : undefined;
}
