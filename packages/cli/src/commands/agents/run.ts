import type { ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { readInput } from "../../project/read-input.js";
import { commandOf, driveRun, startOptionsOf } from "../../running/drive-run.js";

export async function run(invocation: Invocation, name: string): Promise<ExitCode> {
  await invocation.project.load();
  const input = await readInput(invocation.flags.input);
  const command = commandOf(invocation);
  return driveRun(
    invocation,
    (runtime, controls) =>
      runtime.runAgent(name, input, { ...controls, ...startOptionsOf(invocation), command }),
    { mayResume: true },
  );
}
