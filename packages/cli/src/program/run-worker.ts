import { Command, CommanderError } from "commander";
import type { WorkerHost } from "../host.js";
import { Streams } from "../output/streams.js";
import { EXIT } from "./exit-codes.js";
import { WORKER_OPTIONS } from "./flags.js";

/** Runs a worker until it is told to stop, and gives its exit code. Like `runCli`, it takes over the standard streams. */
export async function runWorker(args: readonly string[], host: WorkerHost): Promise<number> {
  const program = new Command("replicate-agent-worker")
    .description("Run the steps of workflows that are submitted with --temporal.")
    .version(host.version)
    .exitOverride();
  for (const option of WORKER_OPTIONS) program.addOption(option);
  try {
    program.parse(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.succeeded : EXIT.refused;
  }
  const streams = new Streams();
  const { work } = await import("../commands/work.js");
  const exitCode = await work(host, program.opts(), streams);
  await streams.flush();
  return exitCode;
}
