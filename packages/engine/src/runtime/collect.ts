import { hasCode } from "../calls/cancellation.js";
import { closeLeftovers } from "../calls/orphaned-calls.js";
import { History } from "../journal/history.js";
import { endOf } from "../journal/inspect.js";
import type { RunStatus } from "../journal/records.js";
import type { RunHold } from "../journal/store.js";
import { Secrets } from "../values/secrets.js";
import { listen } from "./listen.js";
import type { LiveRun, Services } from "./open-run.js";
import { liveRun } from "./open-run.js";
import type { RunControls } from "./types.js";

/** Finishes a stopped run's open calls. The run keeps its status, and its next resume finds their results. */
export async function collectRun(
  services: Services,
  id: string,
  { onEvent, detach }: Pick<RunControls, "onEvent" | "detach">,
): Promise<void> {
  const { store } = services;

  const hold = await store.hold(id);
  let stopListening: (() => void) | undefined;
  let status: RunStatus | undefined;
  try {
    const records = await store.records(id);
    const history = new History(records);
    status = endOf(records)?.status;
    const run = await openForJobs(services, id, hold, history, onEvent);
    stopListening = listen(run.stops, hold, { detach });
    await closeLeftovers(run, [...history.calls.open.values()], "finish");
  } finally {
    stopListening?.();
    await hold.release(status);
  }
}

/** Opens a held run without its definitions, which is enough to finish or cancel the jobs in its journal. */
export async function openForJobs(
  services: Services,
  id: string,
  hold: RunHold,
  history: History,
  onEvent: RunControls["onEvent"],
): Promise<LiveRun> {
  const jobs = [...history.calls.open.values()].filter(({ intent }) => intent.sent);
  // A provider that cannot be used at all, as without a token, is a refusal and not a job that is out of reach.
  for (const [name, model] of new Map(jobs.map(({ intent }) => [intent.provider, intent.model]))) {
    await services.catalog
      .provider(name)
      .describe?.(model)
      .catch((error) => {
        if (hasCode(error, "unauthenticated")) throw error;
      });
  }
  const blank = { secrets: new Secrets(), told: new Set<string>(), settings: {}, cwd: "", opened: new Map() };
  return liveRun(services, { ...blank, id, hold, history }, { onEvent });
}
