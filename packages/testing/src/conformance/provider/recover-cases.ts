import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { JobHandle, JobProvider, RecoverContext } from "@replicate-agent/engine";
import { type JobTrial, jobCounter, type Started, start, waitAnew } from "./jobs.js";
import type { Cases } from "./trial.js";

export const RECOVER_CASES: Cases<JobProvider> = {
  async "recovers a lost start whose job is running"(trial) {
    const lost = await start(trial, trial.subject.slow);
    const handle = await recover(trial, lost, lost);
    assert.equal(handle?.id, lost.handle.id);
    await trial.subject.finishSlow?.();
    assert.equal((await waitAnew(trial, handle)).status, "succeeded");
  },

  async "recovers a lost start whose job has finished"(trial) {
    const lost = await start(trial);
    const result = await waitAnew(trial, lost.handle);
    const handle = await recover(trial, lost, lost);
    assert.equal(handle?.id, lost.handle.id);
    assert.deepEqual(Object(await waitAnew(trial, handle)).output, Object(result).output);
  },

  async "recovers past identical jobs that other calls hold"(trial) {
    await start(trial);
    const lost = await start(trial);
    await start(trial);
    assert.equal((await recover(trial, lost, lost))?.id, lost.handle.id);
  },

  async "recovers nothing when another call holds the only such job"(trial) {
    assert.equal(await recover(trial, await start(trial), undefined), undefined);
  },

  async "recovers nothing when no job has the input"(trial) {
    const other = await start(trial);
    assert.equal(await recover(trial, other, other, () => false), undefined);
  },
};

/** Recovers on a new instance, while other calls hold every job but `free`. */
async function recover(
  trial: JobTrial,
  { model, sentAt, input }: Started,
  free: Started | undefined,
  matches: RecoverContext["matches"] = (shown) => isDeepStrictEqual(shown, input),
): Promise<JobHandle | undefined> {
  const made = await jobCounter(trial);
  const isClaimed = async (id: string): Promise<boolean> => id !== free?.handle.id;
  let claimed: string | undefined;
  const claim = async (id: string): Promise<boolean> => {
    if (await isClaimed(id)) return false;
    claimed = id;
    return true;
  };
  const context = { signal: trial.signal, matches, claim, isClaimed };
  const handle = await trial.subject.provider().recover({ model, sentAt }, context);
  assert.equal(handle?.id, claimed, "recover must give the job that it claimed, and no other.");
  assert.equal(await made(), 0, "recover must not make a job.");
  return handle;
}
