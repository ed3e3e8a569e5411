import type { ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { readInput } from "../../project/read-input.js";
import { driveRun, startOptionsOf } from "../../running/drive-run.js";

export async function run(invocation: Invocation, name: string): Promise<ExitCode> {
  await invocation.project.load();
  const input = await readInput(invocation.flags.input);
  return driveRun(invocation, (runtime, controls) =>
    runtime.runTool(name, input, { ...controls, ...startOptionsOf(invocation) }),
  );
}
