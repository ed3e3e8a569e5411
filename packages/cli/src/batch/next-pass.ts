import { commandLine } from "../output/command-line.js";
import type { Flags } from "../program/flags.js";

/**
 * Gives the command for an ordinary next pass. It leaves out the flags that ask for new work, since following it must
 * never buy that work again, and those that the batch remembers.
 */
export function nextPassCommand(workflow: string, flags: Flags): string {
  const { input, out, key, limit, timeout, concurrency, stateDir, temporal, workflowsFile = [] } = flags;
  const valued = { input, out, key, limit, timeout, concurrency, "state-dir": stateDir, temporal };
  return commandLine(
    "workflows",
    "batch",
    workflow,
    ...Object.entries(valued).flatMap(([name, value]) =>
      value === undefined ? [] : [`--${name}`, `${value}`],
    ),
    ...workflowsFile.flatMap((file) => ["--workflows-file", file]),
    ...(["offline", "cache"] as const).filter((name) => flags[name]).map((name) => `--${name}`),
  );
}

/** Whether the command is itself an ordinary pass. */
export function isRepeatable({ redo, new: isNew, buyAgain }: Flags): boolean {
  return redo === undefined && !isNew && !buyAgain;
}

/** Completes a sentence such as "To continue, …" with the way to run the next pass. */
export function runAgain(workflow: string, flags: Flags): string {
  return isRepeatable(flags)
    ? "run the same command again."
    : `run this:\n  ${nextPassCommand(workflow, flags)}`;
}
