import type {
  ApprovalRequest,
  Asker,
  FileValue,
  JournalRecord,
  Json,
  RunControls,
  RunEvent,
  RunResult,
} from "@replicate-agent/engine";
import { hasJobs } from "@replicate-agent/engine";
import type {
  Coordinator,
  ExpressionScope,
  Position,
  ResolvedPlan,
  RunCreated,
  RunScope,
  RuntimeScope,
  StepOutcome,
  Tracer,
} from "@replicate-agent/engine/internal";
import {
  both,
  countingCalls,
  createRunScope,
  type History,
  inputPaths,
  isNonSuccess,
  Journal,
  RUN_BUDGET,
  RUN_CALL_LIMIT,
  reservedAsCall,
  rootPosition,
  runToCompletion,
  type Secrets,
  settledAsCall,
  sleep,
  startScope,
  toData,
  toNanos,
} from "@replicate-agent/engine/internal";
import type { BudgetSpec, LogEntry, PassEntry, SubmittedPass } from "../log-entries.js";
import { isJournalRecord } from "../log-entries.js";
import type { LogClient } from "./log-client.js";
import { Progress } from "./progress.js";

/**
 * How long to wait for an answer, since the person may have left. After this time the run pauses, and can be approved
 * like any paused run.
 */
const APPROVAL_TIMEOUT_MS = 10 * 60_000;
const APPROVAL_POLL_MS = 300;
/**
 * The depth at which to start counting nesting. It is negative because an outcome or an event wraps values that may
 * already be nested as deep as the limit allows.
 */
const WRAPPER_DEPTH = -8;

export interface PassSetup {
  readonly id: string;
  /** Identifies this try at the pass. Unlike the pass's id, the key changes after a `pass.again` entry. */
  readonly key: string;
  readonly pass: SubmittedPass;
  readonly plan: ResolvedPlan;
  /** The run's history at the start of the pass. */
  readonly history: History;
  readonly secrets: Secrets;
  readonly tracer: Tracer | undefined;
}

/**
 * A run's scope on one worker. It logs everything that this worker does, and applies what the other workers have
 * logged.
 */
export class SharedRun {
  readonly run: RunScope;
  readonly root: Position;
  readonly progress: Progress = new Progress();
  /** The run's own budget, if it has one. */
  readonly budgetSpec: BudgetSpec | undefined;
  readonly callLimitSpec: BudgetSpec | undefined;
  /** The paths of the steps that are being run again here, and whose start the listener has already heard of. */
  readonly repeatedSteps: Set<string> = new Set();
  retriesElsewhere = 0;
  result: RunResult | undefined;

  private readonly plan: ResolvedPlan;
  private readonly expressionScope: ExpressionScope;
  private readonly budgetSpecs: readonly BudgetSpec[];
  private readonly secretsShared: Set<string>;

  constructor(
    runtime: RuntimeScope,
    private readonly log: LogClient,
    { id, key, pass, plan, history, secrets, tracer }: PassSetup,
  ) {
    const { settings, calls } = history;
    const { cwd, inputDir = cwd, blanks } = history.created as RunCreated;
    const writer = { append: (record: JournalRecord) => this.send(record), sync: () => log.sync() };
    const journal = new Journal(writer, history, secrets, runtime.store.filesDir);

    const openedFiles = new Map<string, FileValue>();
    const controls = {
      onEvent: this.publishEvent,
      onProgress: this.publishProgress,
      onApproval: pass.asks ? this.ask : undefined,
    };
    const local = createRunScope(
      runtime,
      id,
      journal,
      { settings, cwd, openedFiles, seenNotices: new Set() },
      controls,
    );
    for (const [path, copy] of journal.decode(pass.files) as [string, FileValue][])
      openedFiles.set(path, copy);
    for (const [name, value] of Object.entries(journal.decode(pass.variables) ?? {}))
      secrets.setVariable(name, value);
    local.cancellation.share((names) => this.send({ type: "pass.halted", names }));
    this.secretsShared = new Set(secrets.texts);

    const initialSpend = { brought: toNanos(calls.cost().usd), dearest: [...calls.dearest] };
    this.budgetSpec =
      settings.budget === undefined
        ? undefined
        : { key, label: RUN_BUDGET, limit: toNanos(settings.budget), ...initialSpend };
    this.callLimitSpec =
      settings.maxCalls === undefined
        ? undefined
        : {
            key: `${key}-calls`,
            label: RUN_CALL_LIMIT,
            limit: settings.maxCalls,
            unit: "calls",
            brought: calls.paidCalls(),
          };
    this.budgetSpecs = [this.budgetSpec ?? [], this.callLimitSpec ?? [], pass.purses].flat();
    const budgets = this.budgetSpecs.map((spec) =>
      spec.unit === "calls" ? countingCalls(log.budget(spec)) : log.budget(spec),
    );
    const budget = budgets.length > 0 ? budgets.reduce((inner, outer) => both(inner, outer)) : local.budget;

    const coordinator: Coordinator = {
      isShared: true,
      admitStart: (provider, window) =>
        hasJobs(provider) || provider.startsPerMinute !== undefined
          ? log.admitStart(provider, window.notBefore - Date.now())
          : local.coordinator.admitStart(provider, window),
      tryClaim: (claimed, step) => runtime.store.claim(`${key} ${claimed}`, `${key} ${claimed} ${step}`),
    };
    this.run = { ...local, budget, coordinator };
    this.root = rootPosition(this.run, tracer);

    const sharedPaths = new Map(journal.decode(pass.paths) as [string, string][]);
    const localPath = inputPaths(inputDir, settings.allowDirs);
    const input = journal.decode(pass.input);
    secrets.remember(input);
    this.plan = plan;
    this.expressionScope = startScope(
      input,
      (text) => sharedPaths.get(text) ?? localPath(text),
      secrets.variable,
      blanks,
    );
  }

  /** Applies an entry that another process has written. */
  receive(entry: LogEntry): void {
    const { journal, cancellation } = this.run;
    if (isJournalRecord(entry)) {
      if (entry.type === "step.retrying") this.retriesElsewhere += 1;
      journal.history.apply(entry);
    } else if (entry.type === "pass.secrets") journal.secrets.add(entry.texts);
    else if (entry.type === "pass.halted") cancellation.haltAt(entry.names);
    else if (entry.type === "pass.canceled") cancellation.cancel();
    else if (entry.type === "pass.drained") cancellation.drain();
    else {
      if (entry.type === "pass.ended") this.result = journal.decode(entry.result) as RunResult;
      this.progress.apply(entry);
    }
  }

  append(entry: PassEntry): void {
    this.progress.apply(entry);
    this.send(entry);
  }

  /**
   * Logs a node's outcome, with the visited steps, open approvals and attended calls that this worker has gathered
   * since it last ended a node.
   */
  endNode(graphId: string, index: number, outcome: StepOutcome): void {
    const { journal, approvals, visitedSteps, attendedCalls } = this.run;
    const visited = [...visitedSteps];
    visitedSteps.clear();
    this.append({
      type: "pass.left",
      stage: graphId,
      position: index,
      isHeld: isNonSuccess(outcome),
      outcome: this.encode(outcome),
      visited,
      waiting: this.encode(approvals.waiting.splice(0)),
      reattached: [...attendedCalls].filter((call) => journal.history.calls.open.has(call)),
    });
  }

  /**
   * Merges every worker's visited steps, open approvals and attended calls into this scope, for the result of the
   * pass.
   */
  mergeWorkerState(): void {
    const { journal, approvals, visitedSteps, attendedCalls } = this.run;
    for (const { visited, waiting, reattached } of this.progress.ends) {
      for (const [step, wasReplayed] of visited)
        visitedSteps.set(step, wasReplayed || visitedSteps.get(step) === true);
      approvals.waiting.push(...(journal.decode(waiting) as ApprovalRequest[]));
      for (const call of reattached) attendedCalls.add(call);
    }
  }

  async runWorkflow(position: Position): Promise<void> {
    this.result = await runToCompletion(position, this.plan, this.expressionScope);
    this.append({ type: "pass.ended", result: this.encode(this.result) });
  }

  /** Settles the reservations of ended calls, since a worker may have been lost between a call's end and its settlement. */
  async settleEndedCalls(): Promise<void> {
    const { calls } = this.run.journal.history;
    const ended = calls.unsettled().filter(({ end }) => end);
    await Promise.all(
      this.budgetSpecs.flatMap((spec) =>
        ended.map(({ intent }) =>
          spec.unit === "calls"
            ? this.log.settle(spec, reservedAsCall(intent), settledAsCall(calls.settlementOf(intent)))
            : this.log.settle(spec, intent, calls.settlementOf(intent)),
        ),
      ),
    );
  }

  private readonly publishEvent = ({ run: _run, ...event }: RunEvent): void => {
    if (event.type === "step.started" && this.repeatedSteps.delete(event.step)) return;
    this.send({ type: "pass.event", event: this.encode(event) });
  };

  /** The submitter works out the rest of a run's progress from its events. */
  private readonly publishProgress: RunControls["onProgress"] = ({ run: _run, ...progress }) => {
    if (progress.type === "members") this.send({ type: "pass.event", event: progress });
  };

  private readonly ask: Asker = async ({ step }, { signal }) => {
    const { history } = this.run.journal;
    const key = history.questions.latest.get(step)?.key ?? "";
    await this.log.sync();
    const deadline = Date.now() + APPROVAL_TIMEOUT_MS;
    while (Date.now() < deadline) {
      const answer = history.questions.answerTo({ step, key });
      if (answer || this.progress.declined.delete(step)) return answer;
      await sleep(APPROVAL_POLL_MS, signal);
      await this.log.catchUp();
    }
    return undefined;
  };

  private encode(value: unknown): Json {
    return this.run.journal.encode(toData(value, "The value", WRAPPER_DEPTH));
  }

  /**
   * Logs an entry, preceded by any secrets that the other workers lack. Once this worker has detached from the run,
   * it logs only call records, because only the records of paid work are still true.
   */
  private send(entry: LogEntry): void {
    const { journal, cancellation } = this.run;
    if (cancellation.detached.aborted && !entry.type.startsWith("call.")) return;

    const texts = journal.secrets.texts.filter((text) => !this.secretsShared.has(text));
    for (const text of texts) this.secretsShared.add(text);
    if (texts.length > 0) this.log.append({ type: "pass.secrets", texts });
    this.log.append(entry);
  }
}
