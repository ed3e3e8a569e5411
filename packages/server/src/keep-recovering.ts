import { setTimeout } from "node:timers/promises";
import type { ErrorInfo } from "@replicate-agent/engine";
import { messageOf } from "@replicate-agent/engine";
import { managerOf } from "@replicate-agent/engine/internal";
import { BatchLauncher } from "./batches/launcher.js";
import type { ApiOptions } from "./options.js";

/** Workers carry their runs on by themselves, and listing those runs is slow, so they are looked at less often. */
const EVERY_MS = { local: 3000, remote: 60_000 };
/** A provider that does not answer must not keep the server from serving. */
const FIRST_PASS_MS = 5000;

/**
 * Recovers runs now, and again every few seconds. In a rolling deploy the new server starts before the old one stops,
 * so looking only once would miss the old one's runs.
 */
export function keepRecovering(
  options: ApiOptions,
  onNotice: (message: string) => void,
): { firstPass: Promise<void>; stop(): void } {
  const { runtime } = options;
  const manager = managerOf(runtime);
  const stopping = new AbortController();
  let told = new Set<string>();

  const recover = async (): Promise<void> => {
    const messages = new Set<string>();
    const onLeft = (id: string, { message }: ErrorInfo): void =>
      void messages.add(`Run ${id} was not recovered. ${message}`);
    try {
      const runs = await runtime.recover({ onLeft });
      for (const run of runs) void manager.attend(run.id, run);
      if (runs.length > 0)
        onNotice(
          `Carrying on ${runs.length === 1 ? "1 run that was" : `${runs.length} runs that were`} cut short.`,
        );
    } catch (error) {
      messages.add(`Cannot look for runs to recover: ${messageOf(error)}`);
    }
    for (const message of messages) if (!told.has(message)) onNotice(message);
    told = messages;
  };

  const first = recover();
  new BatchLauncher(manager, options)
    .collectJobs()
    .catch((error) => onNotice(`Cannot collect the jobs of batches: ${messageOf(error)}`));
  const everyMs = manager.services.executor.isRemote ? EVERY_MS.remote : EVERY_MS.local;
  void first.then(async () => {
    while (await setTimeout(everyMs, true, { signal: stopping.signal }).catch(() => false)) await recover();
  });
  return {
    firstPass: Promise.race([first, setTimeout(FIRST_PASS_MS, undefined, { ref: false })]),
    stop: () => stopping.abort(),
  };
}
