import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { JobProvider, JobResult } from "@replicate-agent/engine";
import { AGENT, assertAborts, type Cases, callOf } from "./case-context.js";
import { jobCounter, start, waitOnNewInstance } from "./jobs.js";

export const JOB_CASES: Cases<JobProvider> = {
  async "gives a handle that survives JSON and works in a new instance"(context) {
    const { handle } = await start(context);
    assert.ok(typeof handle.id === "string" && handle.id !== "", "A handle needs an id, as a string.");
    assert.deepEqual(JSON.parse(JSON.stringify(handle)), handle);
    assert.equal((await waitOnNewInstance(context, handle)).status, "succeeded");
  },

  async "makes one job for each start, and none otherwise"(context) {
    const jobsMade = await jobCounter(context);
    const { handle, provider, model, input } = await start(context);
    assert.equal(await jobsMade(), 1, "One start must make one job.");
    const duplicate = await provider.start({ model, input });
    assert.notEqual(duplicate.id, handle.id, "An identical start must make a job of its own.");
    await Promise.all([waitOnNewInstance(context, handle), waitOnNewInstance(context, duplicate)]);
    await provider.cancel(handle);
    assert.equal(await jobsMade(), 2, "Only start may make a job.");
  },

  async "gives the same result each time that it waits for a finished job"(context) {
    const { handle, provider } = await start(context);
    const output = outputOf(await provider.wait(handle, { signal: context.signal }));
    assert.deepEqual(outputOf(await waitOnNewInstance(context, handle)), output);
  },

  async "stops waiting when its signal aborts, and leaves the job running"(context) {
    const { handle, provider } = await start(context, context.subject.slow);
    await assertAborts((signal) => provider.wait(handle, { signal }));
    await context.subject.finishSlow?.();
    assert.equal(
      (await waitOnNewInstance(context, handle)).status,
      "succeeded",
      "The job must outlive an aborted wait.",
    );
  },

  async "cancels a running job"(context) {
    const { handle } = await start(context, context.subject.slow);
    assertEnded(await context.subject.provider().cancel(handle), "canceled");
    await context.subject.finishSlow?.();
    assertEnded(await waitOnNewInstance(context, handle), "canceled");
  },

  async "keeps the output of a job that finished before it was canceled"(context) {
    const { handle, provider } = await start(context);
    const output = outputOf(await waitOnNewInstance(context, handle));
    assert.deepEqual(outputOf(await provider.cancel(handle)), output);
  },

  async "gives a failed job as a result, and does not throw"(context) {
    const { handle, provider } = await start(context, context.subject.failing);
    assertEnded(await waitOnNewInstance(context, handle), "failed");
    assertEnded(await provider.cancel(handle), "failed");
  },

  async "lets a detached run resume on the job that it started"(context) {
    const { subject, signal } = context;
    const { model, input } = callOf(subject, subject.slow);
    const jobsMade = await jobCounter(context);
    const detach = new AbortController();
    const running = context.runtime(model).runAgent(AGENT, input, { signal, detach: detach.signal });
    const accepted = async (): Promise<void> => {
      while ((await jobsMade()) === 0) await sleep(20, undefined, { signal });
    };
    await Promise.race([running, accepted()]);
    detach.abort();
    const paused = await running;
    await subject.finishSlow?.();
    assert.equal(paused.status, "paused", paused.error?.message);
    const resumed = await context.runtime(model).resume(paused.id, { signal });
    assert.equal(resumed.status, "succeeded", resumed.error?.message);
    assert.equal(await jobsMade(), 1, "The run and its resume must make one job between them.");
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
