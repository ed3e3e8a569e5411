import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { JobHandle, JobProvider, RecoverContext } from "@replicate-agent/engine";
import type { Cases } from "./case-context.js";
import { type JobCaseContext, jobCounter, type Started, start, waitOnNewInstance } from "./jobs.js";

export const RECOVER_CASES: Cases<JobProvider> = {
  async "recovers a lost start whose job is running"(context) {
    const lost = await start(context, context.subject.slow);
    if (context.subject.listsRunningJobs === false) {
      await assertDoubts(context, lost);
      await context.subject.finishSlow?.();
    }
    const handle = await recover(context, lost, lost);
    assert.equal(handle?.id, lost.handle.id);
    await context.subject.finishSlow?.();
    assert.equal((await waitOnNewInstance(context, handle)).status, "succeeded");
  },

  async "recovers a lost start whose job has finished"(context) {
    const lost = await start(context);
    const result = await waitOnNewInstance(context, lost.handle);
    const handle = await recover(context, lost, lost);
    assert.equal(handle?.id, lost.handle.id);
    assert.deepEqual(Object(await waitOnNewInstance(context, handle)).output, Object(result).output);
  },

  async "recovers past identical jobs that other calls hold"(context) {
    await start(context);
    const lost = await start(context);
    await start(context);
    assert.equal((await recover(context, lost, lost))?.id, lost.handle.id);
  },

  async "recovers nothing when another call holds the only such job"(context) {
    assert.equal(await recover(context, await start(context), undefined), undefined);
  },

  async "recovers nothing when no job has the input"(context) {
    const other = await start(context);
    assert.equal(await recover(context, other, other, () => false), undefined);
  },
};

/** A provider shows its doubt by throwing `doubtful_job`, or by reporting a job whose input it cannot see. */
async function assertDoubts(context: JobCaseContext, lost: Started): Promise<void> {
  let doubts = false;
  const matches: RecoverContext["matches"] = (shown) => {
    doubts ||= shown === undefined;
    return false;
  };
  await recover(context, lost, lost, matches).catch((error) => {
    if (error?.code !== "doubtful_job") throw error;
    doubts = true;
  });
  assert.ok(doubts, "recover must not say that there is no job while the job may be running unlisted.");
}

/** Recovers on a new instance, while other calls hold every job but `unclaimed`. */
async function recover(
  context: JobCaseContext,
  { model, sentAt, input }: Started,
  unclaimed: Started | undefined,
  matches: RecoverContext["matches"] = (shown) => isDeepStrictEqual(shown, input),
): Promise<JobHandle | undefined> {
  const jobsMade = await jobCounter(context);
  const isClaimed = async (id: string): Promise<boolean> => id !== unclaimed?.handle.id;
  let claimed: string | undefined;
  const claim = async (id: string): Promise<boolean> => {
    if (await isClaimed(id)) return false;
    claimed = id;
    return true;
  };
  const recoverContext = { signal: context.signal, matches, claim, isClaimed };
  const provider = context.subject.provider();
  const until = performance.now() + (context.subject.listDelay ?? 0) * 1000;
  let handle: JobHandle | undefined;
  for (;;) {
    const isLast = performance.now() >= until;
    handle = await provider.recover({ model, sentAt }, recoverContext);
    if (handle || isLast) break;
    await sleep(50, undefined, { signal: context.signal });
  }
  assert.equal(handle?.id, claimed, "recover must give the job that it claimed, and no other.");
  assert.equal(await jobsMade(), 0, "recover must not make a job.");
  return handle;
}
