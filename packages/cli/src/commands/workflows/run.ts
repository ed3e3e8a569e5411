import { usageError } from "../../program/errors.js";
import type { ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { readInput } from "../../project/read-input.js";
import { commandOf, driveRun, startOptionsOf } from "../../running/drive-run.js";

export async function run(invocation: Invocation, name: string): Promise<ExitCode> {
  const { flags, project } = invocation;
  const { resumeFrom } = flags;
  if (resumeFrom !== undefined && flags.checkpointDir === undefined)
    throw usageError("--resume-from needs --checkpoint-dir, the folder that holds the checkpoints.");
  const workflow = await project.workflow(name);
  const input = await readInput(flags.input);
  const command = commandOf(invocation);
  return driveRun(
    invocation,
    (runtime, controls) =>
      runtime.run(workflow, input, { ...controls, ...startOptionsOf(invocation), resumeFrom, command }),
    { mayResume: true },
  );
}
