import type { Executor } from "@replicate-agent/engine";
import { attachToRun } from "./attach.js";
import type { PassClient } from "./pass-client.js";
import { submitPass } from "./submit.js";

/** Creates the executor that runs steps on Temporal workers. */
export function temporalExecutor(passes: PassClient): Executor {
  return {
    isRemote: true,
    execute: (pass) => submitPass(passes, pass),
    attach: (runtime, id, request) => attachToRun(runtime, passes, id, request),
    ended: (id) => passes.ended(id),
  };
}
