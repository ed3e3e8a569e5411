import type { JobProvider } from "@replicate-agent/core";
import { InputError } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import { recordLoss } from "../calls/record-end.js";
import { adoptJob, recoverJob } from "../calls/recover-job.js";
import type { RunScope } from "../calls/scopes.js";
import { requestKey } from "../calls/sent-input.js";
import type { CallState } from "../journal/call-history.js";
import { isExpected } from "../values/errors.js";
import type { Resolution } from "./types.js";

/** Journals what the user has decided about calls in doubt and damaged files. An option that settles nothing is refused. */
export async function resolvePause(run: RunScope, { adopt, buyAgain, step }: Resolution): Promise<void> {
  const { journal } = run;
  const refuse = (message: string): InputError => new InputError(message, { code: "bad_resolution" });
  const where = step === undefined ? `Run ${run.id}` : `Step ${step}`;
  const unanswered = (): CallState[] =>
    [...journal.history.calls.open.values()].filter(
      ({ intent, handle }) => intent.sent && !handle && (step ?? intent.step) === intent.step,
    );

  if (adopt !== undefined) {
    const named = unanswered().filter(({ doubts }) => doubts?.includes(adopt));
    const calls = named.length > 0 ? named : unanswered();
    const [call] = calls;
    if (!call) throw refuse(`${where} has no request whose job is in doubt, so there is nothing to adopt.`);
    if (new Set(calls.map(({ intent }) => requestKey(intent))).size > 1)
      throw refuse(
        `Job ${adopt} could be that of several steps. Name one: ${listOf(calls.map(({ intent }) => intent.step))}.`,
      );

    const provider = run.runtime.catalog.provider(call.intent.provider) as JobProvider;
    if (!(await adoptJob(run, provider, call, adopt)))
      throw refuse(
        `Job ${adopt} cannot be that of ${call.intent.step}: ${provider.name} has no such job, it has another input or model, or another call holds it.`,
      );
  }

  if (buyAgain) {
    const damaged = step === undefined ? journal.history.damaged : [];
    const inDoubt = unanswered().filter(({ doubts }) => doubts);
    // A job whose files cannot be fetched is given up only if the option cannot refer to anything else.
    const isUnfetched = ({ linked, intent }: CallState): boolean =>
      linked !== undefined && (step ?? intent.step) === intent.step;
    const onlyUnfetched = inDoubt.length + damaged.length === 0 && adopt === undefined;
    const doubtful = onlyUnfetched ? [...journal.history.calls.open.values()].filter(isUnfetched) : inDoubt;
    if (doubtful.length + damaged.length === 0 && adopt === undefined)
      throw refuse(`${where} has no job in doubt and no damaged file, so there is nothing to buy again.`);

    for (const call of doubtful) {
      if (!call.handle && (await isFoundAfterAll(run, call)))
        run.notice("Its job has been found after all, so it is not bought again.", call.intent.step);
      else await recordLoss(run, call, "given_up", "The user gave the call up, to buy it again.");
    }
    for (const part of damaged) await journal.commit({ type: "result.discarded", part });
  } else if (step !== undefined && adopt === undefined)
    throw refuse("A step is named only to adopt its job or to buy it again.");
}

/** A provider may list a job only once it has ended, so one more look can save its price. */
async function isFoundAfterAll(run: RunScope, call: CallState): Promise<boolean> {
  try {
    const provider = run.runtime.catalog.provider(call.intent.provider) as JobProvider;
    return await recoverJob(run, provider, call, (await provider.describe(call.intent.model)).inputSchema);
  } catch (error) {
    if (isExpected(error)) return false;
    throw error;
  }
}
