import type { BatchEvent } from "@replicate-agent/engine";
import { batchView } from "../../batch/batch-view.js";
import { runAgain } from "../../batch/next-pass.js";
import { RowErrors } from "../../batch/row-errors.js";
import { summarize } from "../../batch/summary.js";
import { describeError, usageError } from "../../program/errors.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { assertOutFolder } from "../../running/out-folder.js";
import { savedOptions } from "../../running/saved-options.js";
import { listenForStopSignals } from "../../running/signals.js";

export async function batch(invocation: Invocation, name: string): Promise<ExitCode> {
  const { flags, host, output, project } = invocation;
  const { limit, dryRun } = flags;
  const { input: rows = "", out = "", key, redo, only, budget, timeout, cache, offline, concurrency } = flags;
  if (only && redo === undefined) throw usageError("--only needs --redo.");
  if (limit && redo !== undefined)
    throw usageError("--redo takes no --limit. Name the rows to redo with --only.");
  // The test of the folder writes to it.
  if (!dryRun) assertOutFolder(out);
  const workflow = await project.workflow(name);
  const store = await project.backend.store();
  const runtime = await project.runtime({ offline, store, concurrency });
  // A row that is resumed by itself must not copy its files into the batch's folder.
  const { out: _out, ...context } = savedOptions(invocation);

  const errors = new RowErrors(output);
  const view = batchView(output, errors);
  let hasStarted = false;
  const onEvent = (event: BatchEvent): void => {
    hasStarted ||= event.type === "batch.started";
    view.show(event);
  };
  const { signal, detach, stopListening } = listenForStopSignals({
    hasStarted: () => hasStarted,
    notice: (message) => output.notice(message),
    exit(code) {
      view.close();
      if (hasStarted) output.notice(`Jobs may still be running. To collect them, ${runAgain(name, flags)}`);
      process.exit(code);
    },
  });
  try {
    const result = await runtime.batch(workflow, {
      rows,
      out,
      key,
      redo,
      only,
      limit,
      dryRun,
      budget,
      maxCalls: flags.maxCalls,
      timeout,
      cache,
      context,
      signal,
      detach,
      onEvent,
      new: flags.new,
      encoding: flags.encoding,
      buyAgain: flags.buyAgain,
      ...view.listeners,
      report: async (finished) =>
        host.studio &&
        (await host.studio.reports()).batchReport(host.studio.pages, store, finished, host.version),
    });
    if (dryRun)
      output.print("This was a dry run: every row passed its check, and nothing was run or written.");
    else await summarize(invocation, store, result, errors);
    return EXIT[result.status];
  } catch (error) {
    // Once rows have started, money may have been spent, so this is no longer a refusal.
    if (!hasStarted) throw error;
    output.error(`${describeError(error)}\nThe rows' work is kept. To continue, ${runAgain(name, flags)}`);
    return EXIT.failed;
  } finally {
    view.close();
    stopListening();
  }
}
