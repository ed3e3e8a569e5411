import { InputError } from "@replicate-agent/core";
import { History } from "../journal/history.js";
import type { RunSettings } from "../journal/records.js";
import { announcer } from "../runtime/announcer.js";
import type { Services } from "../runtime/open-run.js";
import { type Reply, recordOfReply } from "../runtime/reply.js";
import type { RunControls, RunResult } from "../runtime/types.js";
import { decode } from "../values/codec.js";
import { Secrets } from "../values/secrets.js";
import type { Cluster } from "./cluster.js";
import type { Pass } from "./entries.js";
import { followPass } from "./follow.js";

const FIXED = ["budget", "timeout", "cache"] as const;

/** Follows a run that the workers are still at, and gives them the reply. Gives nothing if they have let it go. */
export async function attach(
  services: Services,
  cluster: Cluster,
  id: string,
  overrides: RunSettings,
  controls: RunControls,
  reply: Reply | undefined,
): Promise<RunResult | undefined> {
  const { store } = services;
  if (!(await cluster.has(id))) return undefined;
  const history = new History(await store.records(id));
  const changed = FIXED.find(
    (name) => overrides[name] !== undefined && overrides[name] !== history.settings[name],
  );
  if (changed) {
    throw new InputError(
      `Run ${id} is still running, so its ${changed} cannot change. Wait for it to stop, or cancel it.`,
      {
        code: "run_held",
      },
    );
  }
  if (reply && !(await cluster.answer(id, recordOfReply(history, id, reply)))) return undefined;

  const secrets = new Secrets();
  const emit = announcer(id, secrets, controls.onEvent);
  const told = new Set<string>();
  const notice = (message: string, step?: string): void => {
    if (told.size < told.add(message).size) emit({ type: "notice", message, step });
  };
  const began = ({ workflow, input, steps, offline }: Pass): void =>
    emit({
      type: "run.started",
      workflow,
      input: decode(input, store.filesDir),
      steps,
      offline,
      resumed: true,
    });
  const result = await followPass(services, cluster, { id, secrets, emit, notice, began }, controls);
  emit({ type: "run.finished", ...result });
  return result;
}
