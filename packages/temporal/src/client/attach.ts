import type { RunResult } from "@replicate-agent/engine";
import { InputError } from "@replicate-agent/engine";
import type { AttachRequest, RuntimeScope } from "@replicate-agent/engine/internal";
import {
  decode,
  emitterFor,
  History,
  noticeGiver,
  recordsOfAnswer,
  Secrets,
} from "@replicate-agent/engine/internal";
import type { SubmittedPass } from "../log-entries.js";
import { followPass } from "./follow.js";
import type { PassClient } from "./pass-client.js";

/** These settings cannot change while a pass is under way. */
const FIXED_SETTINGS = ["budget", "timeout", "cache"] as const;

/**
 * Follows a run that the workers are still working on, and sends them the reply, if there is one. Returns `undefined`
 * if the workers no longer have the run.
 */
export async function attachToRun(
  runtime: RuntimeScope,
  passes: PassClient,
  id: string,
  { overrides, controls, reply }: AttachRequest,
): Promise<RunResult | undefined> {
  const { store } = runtime;
  if (!(await passes.isRunning(id))) return undefined;

  const history = new History(await store.records(id));
  const changed = FIXED_SETTINGS.find(
    (name) => overrides[name] !== undefined && overrides[name] !== history.settings[name],
  );
  if (changed) {
    throw new InputError(
      `Run ${id} is still running, so its ${changed} cannot change. Wait for it to stop, or cancel it.`,
      {
        code: "run_held",
      },
    );
  }
  for (const [index, answer] of (reply ? recordsOfAnswer(history, id, reply) : []).entries()) {
    // If the pass ends between two answers, the rest stay open, and its result lists them.
    if (!(await passes.answer(id, answer)) && index === 0) return undefined;
  }

  const secrets = new Secrets();
  const emit = emitterFor(id, history, secrets, controls);
  const began = ({ workflow, input, steps, offline }: SubmittedPass): void =>
    emit?.({
      type: "run.started",
      workflow,
      input: decode(input, store.filesDir),
      steps,
      offline,
      resumed: true,
    });

  const result = await followPass(
    runtime,
    passes,
    { id, secrets, emit, notice: noticeGiver(emit), began },
    controls,
  );
  emit?.({ type: "run.finished", ...result });
  return result;
}
