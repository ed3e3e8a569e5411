import type { Executor } from "@replicate-agent/engine";
import { attachToRun } from "./attach.js";
import type { PassClient } from "./pass-client.js";
import { submitPass } from "./submit.js";

/** Creates the executor that runs steps on Temporal workers. */
export function temporalExecutor(passes: PassClient): Executor {
  return {
    isRemote: true,
    execute: (pass) => submitPass(passes, pass),
    attach: (runtime, id, controls) => attachToRun(runtime, passes, id, controls),
    async deliver(_store, id, answers) {
      // If the pass ends between two answers, the rest stay open, and its result lists them.
      for (const [index, answer] of answers.entries())
        if (!(await passes.answer(id, answer))) return index > 0;
      return true;
    },
    ended: (id) => passes.ended(id),
  };
}
