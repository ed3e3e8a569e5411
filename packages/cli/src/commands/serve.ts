import { statSync } from "node:fs";
import { Writable } from "node:stream";
import { defaultToolRegistry, ReplicateAgentError, ToolRegistry } from "@replicate-agent/engine";
import type { McpAddress } from "../host.js";
import { commandLine } from "../output/command-line.js";
import { usageError } from "../program/errors.js";
import type { ExitCode } from "../program/exit-codes.js";
import type { Invocation } from "../program/invocation.js";
import { isBuiltIn } from "../project/definitions.js";
import { HOW_TO_DEFINE } from "../project/project.js";
import { savedOptions } from "../running/saved-options.js";
import { stopOnSignals } from "../running/signals.js";
import { startCollector } from "../running/start-collector.js";

/** The token is not a flag, since other users of the machine can read a command line. */
const TOKEN_VARIABLE = "REPLICATE_AGENT_MCP_TOKEN";

export async function serve(invocation: Invocation): Promise<ExitCode> {
  const { flags, host, output, project } = invocation;
  const { allowDir: allowDirs = [], offline, budget, maxCalls, concurrency, wait, timeout, cache } = flags;
  const address = addressOf(invocation);
  if (project.files.length === 0) throw usageError(`There is nothing to serve. ${HOW_TO_DEFINE}`);
  const missing = allowDirs.find((dir) => !statSync(dir, { throwIfNoEntry: false })?.isDirectory());
  if (missing !== undefined) throw usageError(`--allow-dir ${missing} is not a folder.`);
  await project.load();

  // Workflows can use the built-in tools, but clients are offered only the project's own.
  const tools = new ToolRegistry();
  for (const tool of defaultToolRegistry.list()) if (!isBuiltIn(tool)) tools.register(tool);

  const { serveMcp } = await host.mcp();
  const serving = await serveMcp({
    ...address,
    runtime: await project.runtime({
      offline,
      budget,
      maxCalls,
      concurrency,
      store: await project.backend.open(),
    }),
    tools,
    allowDirs,
    wait,
    timeout,
    cache,
    context: savedOptions(invocation),
    onNotice: (message) => output.notice(message),
    // The person does not know in which folder their client started this process.
    commandFor: (verb, id) => commandLine("runs", verb, id, ...project.backend.flags),
    handOver: (ids) => startCollector(project, ids),
  }).catch((error) => {
    const needsToken = ReplicateAgentError.isInstance(error) && error.code === "token_required";
    throw needsToken ? usageError(`${error.message} Set ${TOKEN_VARIABLE}.`) : error;
  });

  const exitCode = stopOnSignals(output, () => void serving.stop());
  const { url } = serving;
  if (url) output.result({ url }, () => output.print(`Serving MCP at ${url}`));
  await serving.done;
  return exitCode();
}

function addressOf({ flags: { transport, host, port }, output }: Invocation): McpAddress {
  if (transport === "http") return { transport, host, port, token: process.env[TOKEN_VARIABLE] || undefined };
  if (host !== undefined || port !== undefined) throw usageError("--host and --port need --transport http.");
  const stdout = new Writable({ write: (chunk, _encoding, done) => void output.streams.rawOut(chunk, done) });
  return { transport: "stdio", stdout };
}
