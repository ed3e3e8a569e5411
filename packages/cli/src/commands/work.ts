import { defaultMcpServerRegistry } from "@replicate-agent/engine";
import type { WorkerHost } from "../host.js";
import { Output } from "../output/output.js";
import type { Streams } from "../output/streams.js";
import { describeError, exitCodeOf, usageError } from "../program/errors.js";
import { EXIT, type ExitCode } from "../program/exit-codes.js";
import type { Flags } from "../program/flags.js";
import { DEFAULT_YAML, definitionFiles, envDirsOf, loadDefinitions } from "../project/definitions.js";
import { loadEnvFiles } from "../project/env-files.js";
import { builtInProviders } from "../project/providers.js";
import { withTraces } from "../traces/with-traces.js";

interface WorkerFlags extends Pick<Flags, "workflowsFile" | "temporal" | "concurrency"> {
  readonly files: string;
  readonly drain?: number;
}

export async function work(host: WorkerHost, flags: WorkerFlags, streams: Streams): Promise<ExitCode> {
  const warnings = await loadEnvFiles(envDirsOf(definitionFiles(flags.workflowsFile)));
  const output = new Output(streams, false);
  for (const warning of warnings) output.notice(warning);
  try {
    await withTraces("replicate-agent-worker", output, () => workUntilStopped(host, flags, output));
    return EXIT.succeeded;
  } catch (error) {
    output.error(describeError(error));
    return exitCodeOf(error);
  } finally {
    await defaultMcpServerRegistry.close();
  }
}

async function workUntilStopped(host: WorkerHost, flags: WorkerFlags, output: Output): Promise<void> {
  const { workflowsFile, temporal: address, files, concurrency, drain } = flags;
  const definitions = definitionFiles(workflowsFile);
  if (definitions.length === 0)
    throw usageError(`There is no ${DEFAULT_YAML} here. Name the definitions with --workflows-file.`);
  const skillsDirs = await loadDefinitions(host, definitions);
  const [providers, offline] = await Promise.all([builtInProviders(host), host.offline()]);
  const worker = await host.startWorker({
    address,
    files,
    concurrency,
    drain,
    skillsDirs,
    offline,
    providers,
  });

  let isStopping = false;
  const stop = (): void => {
    if (isStopping) process.exit(EXIT.canceled);
    isStopping = true;
    output.notice("Stopping. Jobs that are still running are left for the other workers.");
    worker.stop().catch(() => {});
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  // One run's stray rejection must not cut the calls of all the others short.
  process.on("uncaughtException", (error) => output.error(`Outside any step: ${describeError(error)}`));
  output.print(`Working on the task queue "${worker.taskQueue}".`);
  await worker.done;
}
