import { setTimeout } from "node:timers/promises";
import { ReplicateAgentError, type RunEvent, type RunStore, showRun } from "@replicate-agent/engine";
import { count } from "../../output/format.js";
import { describeError } from "../../program/errors.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { loadRunEnv } from "../../running/run-env.js";

/** How often to look at a run that another process holds. */
const POLL_MS = 250;

export async function collect(invocation: Invocation, ...ids: string[]): Promise<ExitCode> {
  const { output, project } = invocation;
  for (const id of ids) await project.backend.run(id);
  await loadRunEnv(invocation, ...ids);
  const store = await project.backend.store();
  const runtime = await project.runtime({ store });

  // This command only saves paid work, so no signal cancels a job.
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => stopping.abort());
  const controls = {
    detach: stopping.signal,
    onEvent: (event: RunEvent) => {
      if (event.type === "notice") output.notice(event.message);
    },
  };

  // The process that holds the run may be about to release it or be killed, like an MCP server that starts this
  // command.
  const collectWhenFree = async (id: string): Promise<void> => {
    while (!stopping.signal.aborted && (await openCalls(store, id)) > 0) {
      try {
        return await runtime.collect(id, controls);
      } catch (error) {
        if (!hasCode(error, "run_held")) throw error;
        await setTimeout(POLL_MS);
      }
    }
  };

  // Definitions are loaded only when a job's provider is unknown, so an error in them cannot lose the other jobs.
  let loading: Promise<void> | undefined;
  const collectRun = (id: string): Promise<void> =>
    collectWhenFree(id).catch(async (error) => {
      if (!hasCode(error, "unknown_provider")) throw error;
      loading ??= project.load();
      await loading;
      return collectWhenFree(id);
    });

  const results = await Promise.all(
    [...new Set(ids)].map(async (id) => {
      await collectRun(id).catch((error) => output.error(`Run ${id}: ${describeError(error)}`));
      return { id, open: await openCalls(store, id) };
    }),
  );
  output.result(results, () => {
    for (const { id, open } of results)
      output.print(`Run ${id} has ${open === 0 ? "no jobs" : count(open, "job")} left to collect.`);
  });
  return results.some(({ open }) => open > 0) ? EXIT.paused : EXIT.succeeded;
}

async function openCalls(store: RunStore, id: string): Promise<number> {
  const { steps } = await showRun(store, id);
  return steps.flatMap(({ calls }) => calls).filter(({ status }) => status === "open").length;
}

function hasCode(error: unknown, code: string): boolean {
  return ReplicateAgentError.isInstance(error) && error.code === code;
}
