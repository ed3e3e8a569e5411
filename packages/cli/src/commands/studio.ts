import { spawn } from "node:child_process";
import { once } from "node:events";
import { describeError } from "../program/errors.js";
import type { ExitCode } from "../program/exit-codes.js";
import type { Invocation } from "../program/invocation.js";
import { studioOf } from "../program/studio-of.js";
import { LiveDefinitions } from "../project/live-definitions.js";
import { HOW_TO_DEFINE } from "../project/project.js";
import { savedOptions } from "../running/saved-options.js";
import { stopOnSignals } from "../running/signals.js";

export async function studio(invocation: Invocation): Promise<ExitCode> {
  const { flags, host, output, project } = invocation;
  const { offline, budget, maxCalls, concurrency, timeout, cache } = flags;
  const { pages, server } = studioOf(host);
  const definitions = await LiveDefinitions.load(project);
  const store = await project.backend.open();
  const runtime = await project.runtime({
    ...definitions.registries,
    offline,
    budget,
    maxCalls,
    concurrency,
    store,
  });

  const { serveApi } = await server();
  const starting = serveApi({
    runtime,
    pages,
    host: flags.host,
    port: flags.port,
    hosts: flags.allowHost,
    timeout,
    cache,
    context: savedOptions(invocation),
    definitionsError: () => definitions.error,
    onNotice: (message) => output.notice(message),
    onError: (error, run) => output.error(`${run ? `Run ${run} has stopped: ` : ""}${describeError(error)}`),
  });
  // Runs are recovered while the server starts, so a signal must already stop them gently.
  const stopping = new AbortController();
  const exitCode = stopOnSignals(output, () => stopping.abort());
  const stopped = once(stopping.signal, "abort");
  const serving = await starting;

  const { url, token } = serving;
  if (output.isJson) output.json(() => ({ url, token }));
  else
    output.print(
      `The studio is at ${url}\nEvery request needs the token in that address. Press Ctrl-C to stop.`,
    );
  if (project.files.length === 0) output.notice(`There are no workflows to run. ${HOW_TO_DEFINE}`);
  if (flags.open && !output.isJson) openBrowser(serving.oneTimeUrl());
  definitions.watch(offline, output);

  await stopped;
  output.notice("Stopping. Jobs go on, and the next start picks them up.");
  await serving.stop();
  return exitCode();
}

/** A machine with no browser is no reason to stop, since the address has been printed. */
function openBrowser(url: string): void {
  const opener = { darwin: "open", win32: "explorer" }[process.platform as string] ?? "xdg-open";
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
