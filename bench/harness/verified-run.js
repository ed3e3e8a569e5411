import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { timed } from "./timing.js";

let calls = 0;

/** Wraps a step, so that a run can be shown to have called each of its steps once. */
export function counted(step) {
  return (input) => {
    calls += 1;
    return step(input);
  };
}

export const increment = counted(async ({ n }) => ({ n: n + 1 }));

/**
 * Gives the milliseconds that `runs` simultaneous runs of a flow take. Off the clock, it checks each output, the
 * number of calls, and that the contender's store holds every step.
 */
export async function verifiedRun(flow, { steps, output, runs = 1 }) {
  calls = 0;
  const { ms, result } = await timed(() =>
    Promise.all(Array.from({ length: runs }, () => flow.run({ n: 0 }))),
  );
  assert.equal(calls, steps * runs, "steps called");
  for (const run of result) {
    assert.deepEqual(run.output, output);
    if (flow.recorded) assert.equal(await flow.recorded(run.id), steps, "steps in the store");
    // SQLite's drivers free native memory only when the event loop turns.
    await setImmediate();
  }
  return ms;
}
