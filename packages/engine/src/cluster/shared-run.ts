import type { FileValue, Json } from "@replicate-agent/core";
import type { ApprovalRequest, Asker } from "../calls/approvals.js";
import { type Allowance, both, type Purse, RUN_BUDGET } from "../calls/budget.js";
import { startScope } from "../compiler/expression-scope.js";
import { isConstruct, type Plan } from "../compiler/plan.js";
import { toNanos } from "../compiler/pricing.js";
import { isStop, type RunContext, type StepOutcome } from "../execution/position.js";
import type { History } from "../journal/history.js";
import type { RunCreated } from "../journal/records.js";
import type { RunHold } from "../journal/store.js";
import { type LiveRun, liveRun, type Services } from "../runtime/open-run.js";
import { type Course, finishPass } from "../runtime/run-locally.js";
import { type Tracing, traced } from "../runtime/tracing/tracing.js";
import type { RunEvent, RunResult } from "../runtime/types.js";
import { sleep } from "../values/abort.js";
import { toData } from "../values/data.js";
import { inputPaths } from "../values/input-paths.js";
import type { Secrets } from "../values/secrets.js";
import type { Link } from "./cluster.js";
import { isJournalRecord, type LogEntry, type Pass, type PassEntry } from "./entries.js";
import { Progress } from "./progress.js";

/** The person may have gone without a word. After this long the run pauses, and can be approved as any other. */
const ASKING_MS = 10 * 60_000;
const ASKING_POLL_MS = 300;
/** An outcome or an event wraps values that may be as deep as the limit allows. */
const WRAPPING = -8;

export interface PassSetup {
  readonly id: string;
  /** Unlike the pass's id, it changes when the pass begins again. */
  readonly key: string;
  readonly pass: Pass;
  /** Equipped. */
  readonly plan: Plan;
  /** As the pass found it. */
  readonly history: History;
  readonly secrets: Secrets;
  readonly tracing: Tracing | undefined;
}

/** A live run that tells other workers all that it does, and learns what they do. */
export class SharedRun {
  readonly run: LiveRun;
  readonly progress: Progress = new Progress();
  /** The purse of the run's own budget, if it has one. */
  readonly purse: Purse | undefined;
  retriesElsewhere = 0;
  result: RunResult | undefined;
  private readonly course: Course;
  private readonly purses: readonly Purse[];
  private readonly secretsShared: Set<string>;

  constructor(
    services: Services,
    private readonly link: Link,
    { id, key, pass, plan, history, secrets, tracing }: PassSetup,
  ) {
    const { settings, calls } = history;
    const { cwd, inputDir = cwd, blanks } = history.created as RunCreated;
    const hold: RunHold = {
      append: (record) => this.send(record),
      sync: () => link.sync(),
      cancelRequested: async () => false,
      release: async () => {},
    };
    const opened = new Map<string, FileValue>();
    const onEvent = ({ run: _run, ...event }: RunEvent): void =>
      this.send({ type: "pass.event", event: this.store(event) });
    const held = { id, hold, history, secrets, told: new Set<string>(), settings, cwd, opened };
    const live = liveRun(services, held, { onEvent, onApproval: pass.asks ? this.ask : undefined });
    const { journal, stops } = live;
    for (const [path, copy] of journal.load(pass.files) as [string, FileValue][]) opened.set(path, copy);
    for (const [name, value] of Object.entries(journal.load(pass.variables) ?? {}))
      secrets.setVariable(name, value);
    stops.share((names) => this.send({ type: "pass.halted", names }));
    this.secretsShared = new Set(secrets.texts);

    const before = { brought: toNanos(calls.cost().usd), dearest: [...calls.dearest] };
    this.purse =
      settings.budget === undefined
        ? undefined
        : { key, label: RUN_BUDGET, limit: toNanos(settings.budget), ...before };
    this.purses = this.purse ? [this.purse, ...pass.purses] : pass.purses;
    const allowances = this.purses.map((purse) => link.allowance(purse));
    const wins = (prize: string, step: string): Promise<boolean> =>
      services.store.claim(`${key} ${prize}`, `${key} ${prize} ${step}`);
    const run = {
      ...live,
      budget:
        allowances.length > 0
          ? allowances.reduce((inner: Allowance, outer) => both(inner, outer))
          : live.budget,
      peers: { admitStart: link.admitStart, wins },
    };
    // A step that holds others begins on one worker and may end on another, which no span can.
    const hasSpan = ({ works }: Plan["steps"][number]): boolean =>
      works.every((work) => !isConstruct(work) || work.kind === "value" || work.kind === "approval");
    this.run = tracing ? traced(run, tracing, hasSpan) : run;

    const shared = new Map(journal.load(pass.paths) as [string, string][]);
    const here = inputPaths(inputDir, settings.allowDirs);
    const input = journal.load(pass.input);
    secrets.remember(input);
    const around = startScope(input, (text) => shared.get(text) ?? here(text), secrets.variable, blanks);
    this.course = { plan, around };
  }

  /** Takes in an entry that another process has made. */
  learn(entry: LogEntry): void {
    const { journal, stops } = this.run;
    if (isJournalRecord(entry)) {
      if (entry.type === "step.retrying") this.retriesElsewhere += 1;
      journal.history.apply(entry);
    } else if (entry.type === "pass.secrets") journal.secrets.add(entry.texts);
    else if (entry.type === "pass.halted") stops.haltAt(entry.names);
    else if (entry.type === "pass.canceled") stops.cancel();
    else if (entry.type === "pass.drained") stops.drain();
    else {
      if (entry.type === "pass.ended") this.result = journal.load(entry.result) as RunResult;
      this.progress.apply(entry);
    }
  }

  append(entry: PassEntry): void {
    this.progress.apply(entry);
    this.send(entry);
  }

  /** Logs a node's outcome. */
  leave(stage: string, position: number, outcome: StepOutcome): void {
    const { journal, approvals } = this.run;
    const visited = [...(journal.visited ?? [])];
    journal.visited?.clear();
    this.append({
      type: "pass.left",
      stage,
      position,
      isHeld: isStop(outcome),
      outcome: this.store(outcome),
      visited,
      waiting: this.store(approvals.waiting.splice(0)),
      reattached: [...journal.history.calls.open.values()].flatMap(({ intent, attended }) =>
        attended ? [intent.call] : [],
      ),
    });
  }

  /** Brings together what every worker has noted, for the end of the pass. */
  gatherNotes(): void {
    const { journal, approvals } = this.run;
    for (const { visited, waiting, reattached } of this.progress.ends) {
      for (const [step, wasReplayed] of visited)
        journal.visited?.set(step, wasReplayed || journal.visited.get(step) === true);
      approvals.waiting.push(...(journal.load(waiting) as ApprovalRequest[]));
      for (const call of reattached)
        Object.assign(journal.history.calls.open.get(call) ?? {}, { attended: true });
    }
  }

  async finish(run: RunContext): Promise<void> {
    this.result = await finishPass(run, this.course);
    this.append({ type: "pass.ended", result: this.store(this.result) });
  }

  /** A worker may have been lost between the end of a call and the end of its reservation. */
  async settleLost(): Promise<void> {
    const { calls } = this.run.journal.history;
    const ended = calls.unsettled().filter(({ end }) => end);
    await Promise.all(
      this.purses.flatMap((purse) =>
        ended.map(({ intent }) => this.link.settle(purse, intent, calls.settlementOf(intent))),
      ),
    );
  }

  private readonly ask: Asker = async ({ step }, { signal }) => {
    const { history } = this.run.journal;
    const key = history.questions.get(step)?.key ?? "";
    await this.link.sync();
    for (const until = Date.now() + ASKING_MS; Date.now() < until; await this.link.catchUp()) {
      const answer = history.answer(step, key);
      if (answer || this.progress.declined.delete(step)) return answer;
      await sleep(ASKING_POLL_MS, signal);
    }
    return undefined;
  };

  private store(value: unknown): Json {
    return this.run.journal.store(toData(value, "The value", WRAPPING));
  }

  /** Once this worker is leaving, only what it has paid for is still true of the run. */
  private send(entry: LogEntry): void {
    const { journal, stops } = this.run;
    if (stops.isDetached && !entry.type.startsWith("call.")) return;
    const texts = journal.secrets.texts.filter((text) => !this.secretsShared.has(text));
    for (const text of texts) this.secretsShared.add(text);
    if (texts.length > 0) this.link.append({ type: "pass.secrets", texts });
    this.link.append(entry);
  }
}
