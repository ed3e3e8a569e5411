import type { Json } from "@replicate-agent/core";
import { InputError } from "@replicate-agent/core";
import type { RunScope } from "../calls/scopes.js";
import { usableFiles } from "../calls/usable-files.js";
import { History } from "../journal/history.js";
import { carriedEnd, noteCarried } from "../journal/open-calls.js";
import type { RunStore } from "../journal/store.js";
import { runIsHeld } from "../journal/store.js";
import type { Checkpoints, Restored } from "./checkpoints.js";
import { hasInput } from "./stored-input.js";

/** What a run that begins from checkpoints takes over. */
export interface Restore {
  readonly steps: readonly Restored[];
  /** The latest run that wrote to the same folder, with the same workflow and input. */
  readonly previous: History | undefined;
}

/** Reads the checkpoints of the steps before `count`, and finds the run that wrote them. */
export async function readCheckpoints(
  store: RunStore,
  checkpoints: Checkpoints | undefined,
  count: number,
  like: { readonly workflow: string; readonly offline: boolean; readonly input: unknown },
): Promise<Restore> {
  if (!checkpoints)
    throw new InputError("To resume from a step, name the folder that holds its checkpoints.", {
      code: "bad_checkpoint",
    });

  const steps = await checkpoints.restore(count);
  for (const { id, workflow, offline, status } of await store.list()) {
    if (workflow !== like.workflow || offline !== like.offline) continue;
    const history = new History(await store.records(id));
    if (
      history.settings.checkpointDir !== checkpoints.dir ||
      !hasInput(history.created?.input, store.filesDir, like.input)
    )
      continue;
    if (status === "running") throw runIsHeld(id);
    return { steps, previous: history };
  }
  return { steps, previous: undefined };
}

/**
 * Journals the steps from the checkpoints in a new run, along with the previous run's calls whose steps had no outcome
 * yet.
 */
export async function restoreFromCheckpoints(run: RunScope, { steps, previous }: Restore): Promise<void> {
  const { journal } = run;
  const adopt = async (value: unknown): Promise<Json> => journal.encode(await usableFiles(run, value));

  for (const { step, value, group, skip } of steps) {
    const stored =
      skip === undefined
        ? { value: await adopt(value), group: group === undefined ? undefined : await adopt(group) }
        : { skip };
    journal.append({ type: "step.restored", step, ...stored });
  }

  for (const { intent, handle, inferred, doubts, end } of previous?.calls.unsettled() ?? []) {
    const [topLevelStep = ""] = intent.step.split(/[/[]/);
    if (journal.history.restored.has(topLevelStep) || (end && end.status !== "succeeded")) continue;

    journal.append(intent, intent.at);
    if (handle) journal.append({ type: "call.started", call: intent.call, handle, inferred });
    else if (doubts) journal.append({ type: "call.doubted", call: intent.call, jobs: doubts });
    if (end) journal.append(carriedEnd({ ...end, value: await adopt(journal.decode(end.value)) }));
    else await noteCarried(run.runtime.store, intent.call, run.id);
  }
}
