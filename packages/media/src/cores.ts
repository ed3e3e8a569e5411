import { availableParallelism } from "node:os";
import type { ToolContext } from "@replicate-agent/core";
import PQueue from "p-queue";

/** What work needs from its call. The check makes no call, so it has neither. */
export type Caller = Partial<Pick<ToolContext, "signal" | "progress">>;

const STILL_WAITING_MS = 10_000;

const cores = new PQueue({ concurrency: availableParallelism() });

/** Does the work once a core is free. The wait is reported as progress, so that it cannot time the call out. */
export function onCore<T>({ signal, progress }: Caller, work: () => Promise<T>): Promise<T> {
  const waiting = setInterval(() => progress?.(), STILL_WAITING_MS).unref();
  return cores.add(() => {
    clearInterval(waiting);
    signal?.throwIfAborted();
    return work();
  });
}
