import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { commandLine } from "../output/command-line.js";
import { usageError } from "../program/errors.js";
import { EXIT, type ExitCode } from "../program/exit-codes.js";
import type { Invocation } from "../program/invocation.js";
import { DEFAULT_YAML } from "../project/definitions.js";
import { STARTER_INPUT, STARTER_WORKFLOW, STARTER_YAML } from "../project/starter.js";

export async function init({ output }: Invocation): Promise<ExitCode> {
  await writeFile(DEFAULT_YAML, STARTER_YAML, { flag: "wx" }).catch((cause) => {
    const reason =
      cause.code === "EEXIST"
        ? "already exists, and was left as it is"
        : `cannot be written (${cause.message})`;
    throw usageError(`${DEFAULT_YAML} ${reason}.`, cause);
  });
  const run = ["workflows", "run", STARTER_WORKFLOW, "--input", STARTER_INPUT];
  const commands = { offline: commandLine(...run, "--offline"), real: commandLine(...run, "--out", "out") };
  output.result({ file: resolve(DEFAULT_YAML), commands }, () => {
    output.print(`Wrote ${DEFAULT_YAML}.\n\nTry it for free, with placeholders for the models:`);
    output.print(`  ${commands.offline}`, output.colors.cyan);
    output.print("\nRun it for real, with a token from https://replicate.com/account/api-tokens:");
    output.print(`  export REPLICATE_API_TOKEN=...\n  ${commands.real}`, output.colors.cyan);
  });
  return EXIT.succeeded;
}
