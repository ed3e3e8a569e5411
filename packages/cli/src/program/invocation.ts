import type { Host } from "../host.js";
import type { Output } from "../output/output.js";
import type { Project } from "../project/project.js";
import type { ExitCode } from "./exit-codes.js";
import type { Flags } from "./flags.js";

/** What a command has to work with. */
export interface Invocation {
  readonly flags: Flags;
  readonly host: Host;
  readonly output: Output;
  readonly project: Project;
}

/** Runs a command and returns its exit code. A command throws to refuse wrong usage or input. */
export type Action = (invocation: Invocation, ...operands: string[]) => Promise<ExitCode>;
