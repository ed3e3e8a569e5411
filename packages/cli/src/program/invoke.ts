import { defaultMcpServerRegistry } from "@replicate-agent/engine";
import type { Host } from "../host.js";
import { Output } from "../output/output.js";
import type { Streams } from "../output/streams.js";
import { envDirsOf } from "../project/definitions.js";
import { loadEnvFiles } from "../project/env-files.js";
import { Project } from "../project/project.js";
import { withTraces } from "../traces/with-traces.js";
import { describeError, exitCodeOf } from "./errors.js";
import type { ExitCode } from "./exit-codes.js";
import type { Flags } from "./flags.js";
import type { Action } from "./invocation.js";

/** Runs a command, and turns what it throws into one message and an exit code. */
export async function invoke(
  action: Action,
  operands: readonly string[],
  flags: Flags,
  host: Host,
  streams: Streams,
): Promise<ExitCode> {
  const project = new Project(host, flags);
  const warnings = await loadEnvFiles(envDirsOf(project.files));
  const output = new Output(streams, flags.json ?? false);
  for (const warning of warnings) output.notice(warning);
  try {
    return await withTraces("replicate-agent", output, () =>
      action({ flags, host, output, project }, ...operands),
    );
  } catch (error) {
    output.error(describeError(error));
    return exitCodeOf(error);
  } finally {
    await defaultMcpServerRegistry.close();
    await project.backend.close();
  }
}
