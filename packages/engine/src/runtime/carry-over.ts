import type { Json } from "@replicate-agent/core";
import { usableFiles } from "../calls/usable-files.js";
import type { RunContext } from "../execution/position.js";
import { History } from "../journal/history.js";
import { carriedKey } from "../journal/open-calls.js";
import type { RunStore } from "../journal/store.js";
import { runIsHeld } from "../journal/store.js";
import type { Restored } from "./checkpoints.js";

/** The latest run that wrote to a checkpoint folder with this workflow and input. */
export async function previousRun(
  store: RunStore,
  like: { workflow: string; offline: boolean; checkpointDir: string },
  hasSameInput: (history: History) => boolean,
): Promise<History | undefined> {
  for (const { id, workflow, offline, status } of await store.list()) {
    if (workflow !== like.workflow || offline !== like.offline) continue;
    const history = new History(await store.records(id));
    if (history.settings.checkpointDir !== like.checkpointDir || !hasSameInput(history)) continue;
    if (status === "running") throw runIsHeld(id);
    return history;
  }
  return undefined;
}

/** Gives a new run the steps from its checkpoints, and the calls that the run before it had not finished with. */
export async function carryOver(
  run: RunContext,
  restored: readonly Restored[],
  previous?: History,
): Promise<void> {
  const { journal, store } = run;
  const adopt = async (value: unknown): Promise<Json> => journal.store(await usableFiles(run, value));
  for (const { step, value, group, skip } of restored) {
    const stored =
      skip === undefined
        ? { value: await adopt(value), group: group === undefined ? undefined : await adopt(group) }
        : { skip };
    journal.append({ type: "step.restored", step, ...stored });
  }
  for (const { intent, handle, inferred, doubts, end } of previous?.calls.unsettled() ?? []) {
    if (
      journal.history.restored.has(intent.step.split(/[/[]/)[0] as string) ||
      (end && end.status !== "succeeded")
    )
      continue;
    journal.append(intent, intent.at);
    if (handle) journal.append({ type: "call.started", call: intent.call, handle, inferred });
    else if (doubts) journal.append({ type: "call.doubted", call: intent.call, jobs: doubts });
    if (!end) await store.cache(carriedKey(intent.call), run.id, run.id);
    // The earlier run has counted its cost.
    if (end) journal.append({ ...end, value: await adopt(journal.load(end.value)), cost: 0 });
  }
}
