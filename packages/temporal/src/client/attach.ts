import type { RunControls, RunResult } from "@replicate-agent/engine";
import type { RuntimeScope } from "@replicate-agent/engine/internal";
import { decode, emitterFor, History, noticeGiver, Secrets } from "@replicate-agent/engine/internal";
import type { SubmittedPass } from "../log-entries.js";
import { followPass } from "./follow.js";
import type { PassClient } from "./pass-client.js";

/** Follows a run that the workers are still working on. Returns `undefined` if they no longer have the run. */
export async function attachToRun(
  runtime: RuntimeScope,
  passes: PassClient,
  id: string,
  controls: RunControls,
): Promise<RunResult | undefined> {
  const { store } = runtime;
  if (!(await passes.isRunning(id))) return undefined;

  const history = new History(await store.records(id));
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
      joined: true,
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
