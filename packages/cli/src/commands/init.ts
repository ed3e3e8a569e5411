import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { commandLine } from "../output/command-line.js";
import { usageError } from "../program/errors.js";
import { EXIT, type ExitCode } from "../program/exit-codes.js";
import type { Invocation } from "../program/invocation.js";
import { DEFAULT_YAML } from "../project/definitions.js";
import { ENV_FILE } from "../project/env-files.js";
import { ignoreInGit } from "../project/git-ignore.js";
import { STARTER_INPUT, STARTER_WORKFLOW, STARTER_YAML } from "../project/starter.js";

export async function init({ output }: Invocation): Promise<ExitCode> {
  await writeFile(DEFAULT_YAML, STARTER_YAML, { flag: "wx" }).catch((cause) => {
    const reason =
      cause.code === "EEXIST"
        ? "already exists, and was left as it is"
        : `cannot be written (${cause.message})`;
    throw usageError(`${DEFAULT_YAML} ${reason}.`, cause);
  });
  await ignoreInGit(ENV_FILE).catch((cause) =>
    output.notice(`Add ${ENV_FILE} to .gitignore yourself, since it cannot be written (${cause.message}).`),
  );
  const run = ["workflows", "run", STARTER_WORKFLOW, "--input", STARTER_INPUT];
  const commands = { offline: commandLine(...run, "--offline"), real: commandLine(...run, "--out", "out") };
  output.result({ file: resolve(DEFAULT_YAML), commands }, () => {
    output.print(`Wrote ${DEFAULT_YAML}.\n\nTry it for free, with placeholders for the models:`);
    output.print(`  ${commands.offline}`, output.colors.cyan);
    output.print(`\nPut a token from https://replicate.com/account/api-tokens in a file named ${ENV_FILE}:`);
    output.print("  REPLICATE_API_TOKEN=...", output.colors.cyan);
    output.print("\nThen run it for real:");
    output.print(`  ${commands.real}`, output.colors.cyan);
  });
  return EXIT.succeeded;
}
