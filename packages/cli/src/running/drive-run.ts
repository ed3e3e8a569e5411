import { resolve } from "node:path";
import type { Command, StartOptions } from "@replicate-agent/engine";
import {
  deliverRun,
  messageOf,
  ReplicateAgentError,
  type RunControls,
  type RunEvent,
  type RunResult,
  type Runtime,
  recordDelivery,
  resultFiles,
  showRun,
} from "@replicate-agent/engine";
import { describeError } from "../program/errors.js";
import { EXIT, type ExitCode } from "../program/exit-codes.js";
import type { Invocation } from "../program/invocation.js";
import { chooseView } from "../views/choose-view.js";
import type { EventOf, RunView } from "../views/view.js";
import { explainStop, mentionUnfinished, offerResume } from "./advice.js";
import { terminalAsker } from "./ask-approval.js";
import { canAsk } from "./ask-secrets.js";
import { assertOutFolder } from "./out-folder.js";
import { type SavedOptions, savedOptions } from "./saved-options.js";
import { listenForStopSignals } from "./signals.js";
import { unansweredRedos } from "./unanswered-redos.js";

/** Starts or resumes a run. Its result holds secret inputs, so only its events are shown. */
export type StartRun = (runtime: Runtime, controls: RunControls) => Promise<RunResult>;

export interface RunSetup {
  readonly context?: SavedOptions;
  readonly offline?: boolean;
  /** The command does not name a run, so if a run is resumed, the same command left it unfinished earlier. */
  readonly mayResume?: boolean;
}

/** Takes a run from the flags to its exit code: shows it, lets signals stop it, and delivers its files. */
export async function driveRun(
  invocation: Invocation,
  startRun: StartRun,
  {
    context = savedOptions(invocation),
    offline = invocation.flags.offline,
    mayResume = false,
  }: RunSetup = {},
): Promise<ExitCode> {
  const { flags, output, project } = invocation;
  const { budget, maxCalls, timeout, cache, checkpointDir } = flags;
  if (context.out !== undefined) assertOutFolder(context.out);
  const store = await project.backend.store();
  const runtime = await project.runtime({ offline, store, concurrency: context.concurrency });
  // A cluster's runs are not listed, because they include other people's runs and may be very many.
  const earlierRuns = flags.temporal === undefined ? await store.list() : [];
  const view = await chooseView(invocation, runtime.offline);

  const onApproval = canAsk() && !output.isJson ? terminalAsker(output, view) : undefined;

  const isDeliberatelyNew = flags.new || flags.resumeFrom !== undefined || flags.idempotencyKey !== undefined;
  let id: string | undefined;
  let hasCells = false;
  let finished: EventOf<"run.finished"> | undefined;
  const onEvent = (event: RunEvent): void => {
    // A command that follows a run and then takes it over sees it start twice.
    const isFirst = id === undefined;
    id = event.run;
    hasCells ||= "labels" in event && event.labels !== undefined;
    if (event.type === "run.finished") finished = event;
    else view.show(event);
    if (event.type === "run.started" && event.resumed && flags.idempotencyKey !== undefined) {
      if (isFirst) output.notice(`This key already has run ${id}, so no other is started.`);
    } else if (event.type === "run.started" && event.resumed && mayResume)
      output.notice(
        `Carrying on run ${id}, which this command began earlier. To start a new one, add --new.`,
      );
    if (event.type === "run.started" && !event.resumed && !isDeliberatelyNew)
      mentionUnfinished(invocation, earlierRuns, event.workflow);
  };
  const { signal, detach, stopListening } = listenForStopSignals({
    hasStarted: () => id !== undefined,
    notice: (message) => output.notice(message),
    exit(code) {
      view.close();
      if (id !== undefined) {
        output.notice(`Jobs may still be running. To stop them: ${project.backend.command("cancel", id)}`);
        offerResume(invocation, id);
      }
      process.exit(code);
    },
  });

  try {
    await startRun(runtime, {
      budget,
      maxCalls,
      timeout,
      cache,
      checkpointDir,
      context,
      signal,
      detach,
      onEvent,
      onApproval,
      ...view.listeners,
    });
    return await conclude(invocation, view, finished as EventOf<"run.finished">, context.out, hasCells);
  } catch (error) {
    // Once the run has started, money may have been spent, so this is no longer a refusal.
    if (id === undefined || (ReplicateAgentError.isInstance(error) && error.code === "worker_refused"))
      throw error;
    output.error(describeError(error));
    offerResume(invocation, id);
    return EXIT.failed;
  } finally {
    view.close();
    stopListening();
  }
}

/** The options that only a new run takes. */
export function startOptionsOf({ flags }: Invocation): Pick<StartOptions, "idempotencyKey" | "labels"> {
  return { idempotencyKey: flags.idempotencyKey, labels: flags.label };
}

/** Identifies this command to the engine, so that running the command again resumes a run that it left unfinished. */
export function commandOf({ flags, project }: Invocation): Command {
  return { key: project.files.map((file) => resolve(file)), new: flags.new };
}

async function conclude(
  invocation: Invocation,
  view: RunView,
  result: EventOf<"run.finished">,
  out: string | undefined,
  hasCells: boolean,
): Promise<ExitCode> {
  const { output } = invocation;
  const store = await invocation.project.backend.store();
  const delivery =
    out === undefined
      ? undefined
      : await deliverRun(store, result, out).catch((error) => {
          output.error(`Cannot copy the files to ${out}: ${messageOf(error)}. Resume with another --out.`);
        });
  const files = delivery?.files ?? (await resultFiles(store, result)).map(({ file }) => file.path);
  for (const notice of delivery?.notices ?? []) output.notice(notice);
  const isStoreNeeded = hasCells || result.status !== "succeeded";
  const stored = isStoreNeeded ? await showRun(store, result.id).catch(() => undefined) : undefined;
  view.finish({ ...result, files }, stored?.steps.filter(({ cells }) => cells) ?? []);
  // If this cannot be saved, a repeat of the redo only resumes the run.
  if (result.error?.code !== "detached")
    await unansweredRedos(store)
      .clear(result.id)
      .catch(() => {});
  if (out !== undefined && !delivery) {
    offerResume(invocation, result.id);
    return EXIT.failed;
  }
  if (result.status !== "succeeded") {
    explainStop(invocation, result, stored);
    return EXIT[result.status];
  }
  if (!delivery) {
    await recordDelivery(store, result.id, {}).catch((error) =>
      output.notice(`The delivery of the result was not saved: ${messageOf(error)}`),
    );
  } else if (files.length === 0) output.notice("The run made no files to copy to --out.");
  return EXIT[result.status];
}
