import { Command, CommanderError } from "commander";
import type { Host } from "../host.js";
import { printable } from "../output/safe-text.js";
import { Streams } from "../output/streams.js";
import { COMMANDS, type CommandSpec, type GroupSpec } from "./commands.js";
import { EXIT, type ExitCode } from "./exit-codes.js";
import { type Flags, OPTIONS } from "./flags.js";

/**
 * Runs one command line, and gives its exit code once all output is written. It takes over the process's standard
 * streams, so call it once and then exit.
 */
export async function runCli(args: readonly string[], host: Host): Promise<number> {
  const streams = new Streams();
  let exitCode: ExitCode = EXIT.succeeded;
  const program = new Command("replicate-agent")
    .description("Run workflows of paid model calls, losing nothing and buying nothing twice.")
    .version(host.version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => streams.out(printable(text)),
      writeErr: (text) => streams.err(printable(text)),
    });

  const add = (parent: Command, spec: CommandSpec | GroupSpec): void => {
    const command = parent.command(spec.usage).description(spec.summary);
    if ("commands" in spec) {
      for (const child of spec.commands) add(command, child);
      return;
    }
    for (const flag of [...spec.flags, "json" as const])
      command.addOption(typeof flag === "string" ? OPTIONS[flag] : flag);
    command.action(async () => {
      const { invoke } = await import("./invoke.js");
      exitCode = await invoke(await spec.load(), command.args, command.opts<Flags>(), host, streams);
    });
  };
  for (const spec of COMMANDS) add(program, spec);

  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) exitCode = EXIT.refused;
  }
  const written = await streams.flush();
  return exitCode === EXIT.succeeded && !written ? EXIT.failed : exitCode;
}
