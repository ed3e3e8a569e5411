import type { FileValue } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { Approvals } from "../calls/approvals.js";
import type { Budget } from "../calls/budget.js";
import { both, LocalBudget } from "../calls/budget.js";
import { countingCalls, RUN_CALL_LIMIT } from "../calls/call-limit.js";
import { CallTable } from "../calls/call-table.js";
import { CancellationScope } from "../calls/cancellation.js";
import { localCoordinator } from "../calls/coordinator.js";
import type { RunScope, RuntimeScope } from "../calls/scopes.js";
import { fileIndexOf } from "../journal/file-index.js";
import { History } from "../journal/history.js";
import { Journal } from "../journal/journal.js";
import type { JournalRecord } from "../journal/records.js";
import type { NewRun, RunHold } from "../journal/store.js";
import { hasCode } from "../values/errors.js";
import { fileOpener } from "../values/local-file.js";
import { toNanos } from "../values/money.js";
import { RunFiles } from "../values/run-files.js";
import { Secrets } from "../values/secrets.js";
import type { RunControls, RunSettings } from "../workflow/running/options.js";
import { noticeGiver } from "./announcer.js";
import { emitterFor, safeListener, withRecording } from "./listeners.js";
import type { InnerControls } from "./types.js";

/** What a run's scope is made from, besides its journal. */
export interface RunSetup {
  readonly settings: RunSettings;
  readonly cwd: string;
  readonly secrets: Secrets;
  /** The notices that need not be given again. */
  readonly seenNotices: Set<string>;
  /** The local files that have been read, by path. */
  readonly openedFiles: Map<string, FileValue>;
}

export interface OpenRun<Setup extends RunSetup> {
  readonly run: RunScope;
  readonly hold: RunHold;
  readonly checked: Setup;
  /** The run's input, with its files as copies in the store. */
  readonly input: unknown;
}

export interface OpenRunOptions<Setup extends RunSetup> {
  /** The id of a stored run, or a run to create. */
  readonly run: string | NewRun;
  readonly controls: InnerControls;
  /**
   * Checks the run, and throws to refuse it before anything has changed. A new run is created only after this has
   * passed.
   */
  check(history: History, records: readonly JournalRecord[]): Promise<Setup>;
  /** Journals what has to come before the pass, and gives the run's input. */
  prepare?(run: RunScope, checked: Setup): Promise<unknown>;
}

/** The one way to open a run: take hold of it, fold its journal, check it, and make its scope. The caller releases the hold. */
export async function openRun<Setup extends RunSetup>(
  runtime: RuntimeScope,
  options: OpenRunOptions<Setup>,
): Promise<OpenRun<Setup>> {
  const { store } = runtime;
  const id = isText(options.run) ? options.run : options.run.id;
  let hold = isText(options.run) ? await store.hold(id) : undefined;
  try {
    const records = hold ? await store.records(id, { lazy: true }) : [];
    const history = new History(records);
    const checked = await options.check(history, records);
    hold ??= await store.create(options.run as NewRun);

    const onCost = options.controls.onCost && safeListener("onCost", options.controls.onCost);
    const journal = new Journal(hold, history, checked.secrets, store.filesDir, onCost);
    const run = createRunScope(runtime, id, journal, checked, options.controls);
    return { run, hold, checked, input: await options.prepare?.(run, checked) };
  } catch (error) {
    await hold?.release();
    throw error;
  }
}

/** Opens a run without its definitions, which is enough to finish or cancel the jobs in its journal. */
export function openRunForJobs(
  runtime: RuntimeScope,
  id: string,
  onEvent: RunControls["onEvent"],
): Promise<OpenRun<RunSetup>> {
  const check = async ({ calls }: History): Promise<RunSetup> => {
    const jobs = [...calls.open.values()].filter(({ intent }) => intent.sent);
    // A provider that cannot be used at all, as when its token is missing, fails the whole request. Otherwise each of
    // its jobs would only be reported as unreachable.
    for (const [name, model] of new Map(jobs.map(({ intent }) => [intent.provider, intent.model]))) {
      await runtime.catalog
        .provider(name)
        .describe?.(model)
        .catch((error) => {
          if (hasCode(error, "unauthenticated")) throw error;
        });
    }
    return {
      settings: {},
      cwd: process.cwd(),
      secrets: new Secrets(),
      seenNotices: new Set(),
      openedFiles: new Map(),
    };
  };
  return openRun(runtime, { run: id, controls: { onEvent, noticesOnly: true }, check });
}

/** Makes the scope of a run that has this process to itself. */
export function createRunScope(
  runtime: RuntimeScope,
  id: string,
  journal: Journal,
  { settings, cwd, seenNotices, openedFiles }: Omit<RunSetup, "secrets">,
  controls: InnerControls,
): RunScope {
  const { history, secrets } = journal;
  const { calls } = history;
  for (const { name, marks } of history.secretsRead) secrets.recallVariable(name, marks);
  for (const shared of runtime.sharedBudgets)
    shared.join(id, { nanos: calls.reservedNanos(), calls: calls.open.size, dearest: calls.dearest });

  const own = new LocalBudget(toNanos(settings.budget ?? Infinity), toNanos(calls.cost().usd), calls.dearest);
  const limit =
    settings.maxCalls === undefined
      ? []
      : [new LocalBudget(settings.maxCalls, calls.paidCalls(), [], RUN_CALL_LIMIT, "calls")];
  const others = [...limit, ...runtime.sharedBudgets].map((each) =>
    each.unit === "calls" ? countingCalls(each) : each,
  );
  const emit = emitterFor(id, history, secrets, withRecording(journal, controls));
  return {
    runtime,
    id,
    cwd,
    settings,
    journal,
    files: new RunFiles(runtime.store.filesDir, id, fileIndexOf(runtime.store, id)),
    calls: new CallTable(),
    budget: others.reduce<Budget>(both, own),
    approvals: new Approvals(journal, emit, controls.onApproval),
    cancellation: new CancellationScope(),
    coordinator: localCoordinator(),
    visitedSteps: new Map(),
    attendedCalls: new Set(),
    openFile: fileOpener(openedFiles),
    emit,
    notice: noticeGiver(emit, seenNotices),
  };
}

export async function releasingOnError<T>(hold: RunHold, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    await hold.release();
    throw error;
  }
}
