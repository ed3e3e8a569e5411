import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { JobProvider, JobResult } from "@replicate-agent/engine";
import { jobCounter, start, waitAnew } from "./jobs.js";
import { AGENT, assertAborts, type Cases, callOf } from "./trial.js";

export const JOB_CASES: Cases<JobProvider> = {
  async "gives a handle that survives JSON and works in a new instance"(trial) {
    const { handle } = await start(trial);
    assert.ok(typeof handle.id === "string" && handle.id !== "", "A handle needs an id, as a string.");
    assert.deepEqual(JSON.parse(JSON.stringify(handle)), handle);
    assert.equal((await waitAnew(trial, handle)).status, "succeeded");
  },

  async "makes one job for each start, and none otherwise"(trial) {
    const made = await jobCounter(trial);
    const { handle, provider, model, input } = await start(trial);
    assert.equal(await made(), 1, "One start must make one job.");
    const twin = await provider.start({ model, input });
    assert.notEqual(twin.id, handle.id, "An identical start must make a job of its own.");
    await Promise.all([waitAnew(trial, handle), waitAnew(trial, twin)]);
    await provider.cancel(handle);
    assert.equal(await made(), 2, "Only start may make a job.");
  },

  async "gives the same result each time that it waits for a finished job"(trial) {
    const { handle, provider } = await start(trial);
    const output = outputOf(await provider.wait(handle, { signal: trial.signal }));
    assert.deepEqual(outputOf(await waitAnew(trial, handle)), output);
  },

  async "stops waiting when its signal aborts, and leaves the job running"(trial) {
    const { handle, provider } = await start(trial, trial.subject.slow);
    await assertAborts((signal) => provider.wait(handle, { signal }));
    await trial.subject.finishSlow?.();
    assert.equal(
      (await waitAnew(trial, handle)).status,
      "succeeded",
      "The job must outlive an aborted wait.",
    );
  },

  async "cancels a running job"(trial) {
    const { handle } = await start(trial, trial.subject.slow);
    assertEnded(await trial.subject.provider().cancel(handle), "canceled");
    await trial.subject.finishSlow?.();
    assertEnded(await waitAnew(trial, handle), "canceled");
  },

  async "keeps the output of a job that finished before it was canceled"(trial) {
    const { handle, provider } = await start(trial);
    const output = outputOf(await waitAnew(trial, handle));
    assert.deepEqual(outputOf(await provider.cancel(handle)), output);
  },

  async "gives a failed job as a result, and does not throw"(trial) {
    const { handle, provider } = await start(trial, trial.subject.failing);
    assertEnded(await waitAnew(trial, handle), "failed");
    assertEnded(await provider.cancel(handle), "failed");
  },

  async "lets a detached run resume on the job that it started"(trial) {
    const { subject, signal } = trial;
    const { model, input } = callOf(subject, subject.slow);
    const made = await jobCounter(trial);
    const detach = new AbortController();
    const running = trial.runtime(model).runAgent(AGENT, input, { signal, detach: detach.signal });
    const accepted = async (): Promise<void> => {
      while ((await made()) === 0) await sleep(20, undefined, { signal });
    };
    await Promise.race([running, accepted()]);
    detach.abort();
    const paused = await running;
    await subject.finishSlow?.();
    assert.equal(paused.status, "paused", paused.error?.message);
    const resumed = await trial.runtime(model).resume(paused.id, { signal });
    assert.equal(resumed.status, "succeeded", resumed.error?.message);
    assert.equal(await made(), 1, "The run and its resume must make one job between them.");
  },
};

function outputOf(result: JobResult): unknown {
  assert.equal(result.status, "succeeded");
  return result.output;
}

function assertEnded(result: JobResult, status: "failed" | "canceled"): void {
  assert.equal(result.status, status);
  const { error, charged } = result;
  assert.deepEqual(
    [typeof error?.code, typeof error?.message, typeof error?.retryable, typeof charged],
    ["string", "string", "boolean", "boolean"],
    `A ${status} job needs error: { code, message, retryable } and charged.`,
  );
}
