import { join, relative } from "node:path";
import type { ErrorInfo, JobHandle, Json } from "@replicate-agent/core";
import type {
  ApprovalAnswered,
  ApprovalRequested,
  CallEnded,
  CallIntended,
  JournalRecord,
  RunCreated,
  RunSettings,
  Sample,
  StepDecided,
  StepFailed,
  StepOutline,
  StepRestored,
  StepRetrying,
  StepRouted,
  StepSucceeded,
} from "./records.js";
import { SpareCalls } from "./spare-calls.js";
import { byPath, isWithin } from "./step-path.js";

export interface CallState {
  intent: CallIntended & { readonly at: number };
  handle?: JobHandle;
  end?: CallEnded & { readonly at: number };
  /** A step in this process has taken the call up. Not stored. */
  reattached?: boolean;
}

/** What a run's records add up to. The same fold serves a live run and a resumed one. */
export class History {
  created: RunCreated | undefined;
  settings: RunSettings = {};
  outline: readonly StepOutline[] = [];
  /** Each step's success, unless it has since been begun again, skipped or redrawn. */
  readonly standing: Map<string, StepSucceeded> = new Map();
  /** The ids of the redos that have been applied. */
  readonly redos: Set<string> = new Set();
  readonly pins: Map<string, string> = new Map();
  readonly restored: Map<string, StepRestored> = new Map();
  /** Calls that may have a job running, by id. */
  readonly openCalls: Map<string, CallState> = new Map();
  /** The latest question of each step that has asked one. */
  readonly questions: Map<string, ApprovalRequested> = new Map();
  spentNanos = 0;
  unpricedCalls = 0;

  readonly spares: SpareCalls = new SpareCalls();
  /** The calls that are open or have succeeded. */
  private readonly usable = new Map<string, CallState>();
  private redrawing: readonly string[] = [];
  private readonly costs = new Map<string, number>();
  private readonly decisions = new Map<string, StepDecided>();
  private readonly successes = new Map<string, StepSucceeded>();
  private readonly notes = new Map<string, Json>();
  private readonly answers = new Map<string, ApprovalAnswered>();
  private readonly tolerated = new Map<string, StepFailed>();
  private readonly retries = new Map<string, StepRetrying>();
  private readonly routes = new Map<string, StepRouted>();
  private readonly succeededSteps = new Set<string>();
  /** Each step's calls since it last had an outcome. */
  private readonly attempts = new Map<string, Set<CallState>>();
  private readonly samples = new Map<
    string,
    { steps: Map<string, number>; used: Set<number>; next: number }
  >();

  constructor(records: readonly JournalRecord[] = []) {
    for (const record of records) this.apply(record);
    for (const call of this.usable.values()) this.spares.add(call);
  }

  apply(record: JournalRecord): void {
    switch (record.type) {
      case "run.created":
        this.created = record;
        break;
      case "run.revised":
        this.followInputs(this.created?.inputDir, record.inputDir);
        this.created = record;
        break;
      case "run.outlined":
        this.outline = record.steps;
        this.spares.setOutline(record.steps);
        break;
      case "run.redrawn":
        this.redos.add(record.redo);
        this.redraw(record.steps);
        break;
      case "run.started":
        this.settings = record.settings;
        break;
      case "model.pinned":
        this.pins.set(record.name, record.model);
        break;
      case "step.restored":
        this.restored.set(record.step, record);
        break;
      case "step.decided":
        this.decisions.set(`${record.step} ${record.key}`, record);
        if (record.skip !== undefined) this.standing.delete(record.step);
        break;
      case "step.succeeded":
        this.standing.set(record.step, record);
        this.successes.set(`${record.step} ${record.key}`, record);
        this.succeededSteps.add(record.step);
        this.tolerated.delete(record.step);
        this.forgetEnded(record.step);
        break;
      case "step.failed":
        this.standing.delete(record.step);
        this.forgetEnded(record.step);
        if (record.tolerance) this.tolerated.set(record.step, record);
        else this.reopen(record.step);
        break;
      case "step.retrying":
        this.reopen(record.step);
        this.retries.set(record.step, record);
        break;
      case "step.routed":
        this.routes.set(record.step, record);
        break;
      case "step.noted":
        this.notes.set(`${record.step} ${record.key}`, record.value);
        break;
      case "approval.requested":
        this.questions.set(record.step, record);
        break;
      case "approval.answered":
        this.answers.set(`${record.step} ${record.key}`, record);
        break;
      case "run.finished": {
        const waiting = new Set(record.waiting);
        for (const { step } of this.openQuestions()) if (!waiting.has(step)) this.questions.delete(step);
        // To resume a run that has succeeded is to ask for what failed in it.
        if (record.status === "succeeded") this.forgive(() => true);
        if (record.status === "succeeded") this.redrawing = [];
        break;
      }
      case "call.intended":
        this.standing.delete(record.step);
        this.open(record);
        break;
      case "call.started":
        Object.assign(this.openCalls.get(record.call) ?? {}, { handle: record.handle });
        break;
      case "call.dropped":
        this.close(record.call);
        break;
      case "call.moved":
        this.move(record);
        break;
      case "call.cached":
        this.noteSample(record.step, record.sample);
        break;
      case "call.ended":
        this.spentNanos += record.cost ?? 0;
        if (record.cost === null) this.unpricedCalls += 1;
        else this.costs.set(record.call, record.cost);
        // A canceled call does not use up an attempt.
        this.close(record.call, record.status === "canceled" ? undefined : record);
    }
  }

  decision(step: string, key: string): StepDecided | undefined {
    return this.decisions.get(`${step} ${key}`);
  }

  success(step: string, key: string): StepSucceeded | undefined {
    return this.successes.get(`${step} ${key}`);
  }

  note(step: string, key: string): Json | undefined {
    return this.notes.get(`${step} ${key}`);
  }

  answer(step: string, key: string): ApprovalAnswered | undefined {
    return this.answers.get(`${step} ${key}`);
  }

  openQuestions(): ApprovalRequested[] {
    return [...this.questions.values()].filter(({ step, key }) => !this.answer(step, key)).sort(byPath);
  }

  toleratedFailure(step: string, key: string): ErrorInfo | undefined {
    const failure = this.tolerated.get(step);
    return failure?.key === key ? failure.error : undefined;
  }

  retrying(step: string): StepRetrying | undefined {
    return this.retries.get(step);
  }

  routed(step: string, attempt: number): StepRouted | undefined {
    const route = this.routes.get(step);
    return route?.attempt === attempt ? route : undefined;
  }

  reservedNanos(): number {
    return [...this.openCalls.values()].reduce((sum, { intent }) => sum + intent.reserved, 0);
  }

  costOfCall(call: string): number {
    return this.costs.get(call) ?? 0;
  }

  hasSucceeded(step: string): boolean {
    return this.succeededSteps.has(step) || this.restored.has(step);
  }

  /** Whether the step is to be drawn anew, which no cache may answer. */
  isRedrawn(step: string): boolean {
    return isWithin(step, this.redrawing);
  }

  /** The calls that a step has made, with this definition and these values, since it last had an outcome. */
  calls(step: string, key: string): CallState[] {
    return [...(this.attempts.get(step) ?? [])].filter(({ intent }) => intent.key === key);
  }

  /** The calls of every step that has had no outcome since. */
  unsettledCalls(): CallState[] {
    return [...this.attempts.values()].flatMap((calls) => [...calls]);
  }

  /** Numbers the steps that make the same request, and gives a step the same number each time. */
  sample(step: string, request: string): Sample {
    const known = this.samplesOf(request);
    while (known.used.has(known.next)) known.next += 1;
    const sample = { request, occurrence: known.steps.get(step) ?? known.next };
    this.noteSample(step, sample);
    return sample;
  }

  private noteSample(step: string, { request, occurrence }: Sample): void {
    const known = this.samplesOf(request);
    known.steps.set(step, occurrence);
    known.used.add(occurrence);
  }

  private samplesOf(request: string) {
    const known = this.samples.get(request) ?? {
      steps: new Map<string, number>(),
      used: new Set<number>(),
      next: 0,
    };
    this.samples.set(request, known);
    return known;
  }

  private open(intent: CallState["intent"]): void {
    this.close(intent.call);
    const state = { intent };
    this.openCalls.set(intent.call, state);
    this.usable.set(intent.call, state);
    this.assign(state);
  }

  private move({ call, step, key, attempt }: Pick<CallIntended, "call" | "step" | "key" | "attempt">): void {
    const state = this.usable.get(call);
    if (!state) return;
    this.spares.delete(state);
    this.attempts.get(state.intent.step)?.delete(state);
    state.intent = { ...state.intent, step, key, attempt };
    this.assign(state);
  }

  private assign(state: CallState): void {
    const { intent } = state;
    this.attempts.set(intent.step, (this.attempts.get(intent.step) ?? new Set<CallState>()).add(state));
    this.noteSample(intent.step, intent.sample);
  }

  private close(call: string, end?: CallState["end"]): void {
    const state = this.openCalls.get(call);
    if (!state) return;
    this.openCalls.delete(call);
    if (end?.status !== "succeeded") this.usable.delete(call);
    this.spares.delete(state);
    if (end) state.end = end;
    else this.attempts.get(state.intent.step)?.delete(state);
  }

  /** Calls that no step has concluded from are kept: they are paid for, and nobody has seen them. */
  private redraw(steps: readonly string[]): void {
    this.redrawing = [...this.redrawing, ...steps];
    for (const [call, state] of this.usable) {
      if (!isWithin(state.intent.step, steps)) continue;
      this.usable.delete(call);
      this.spares.delete(state);
    }
    for (const records of [this.successes, this.standing, this.tolerated, this.retries]) {
      for (const [key, { step }] of records) if (isWithin(step, steps)) records.delete(key);
    }
  }

  /** When the input's folder changes, the files of the same names in the new one are compared too. */
  private followInputs(from: string | undefined, to: string | undefined): void {
    if (from === undefined || to === undefined || from === to) return;
    for (const [key, success] of this.successes) {
      if (!success.files) continue;
      const moved = Object.entries(success.files).map(([path, hash]) => [
        join(to, relative(from, path)),
        hash,
      ]);
      this.successes.set(key, { ...success, files: { ...Object.fromEntries(moved), ...success.files } });
    }
  }

  /** A step that is tried again tries again what failed inside it. */
  private reopen(step: string): void {
    this.retries.delete(step);
    this.forgive((path) => path.startsWith(`${step}/`) || path.startsWith(`${step}[`));
  }

  private forgive(isMeant: (path: string) => boolean): void {
    for (const [path, { tolerance }] of this.tolerated) {
      if (tolerance === "for_good" || !isMeant(path)) continue;
      this.tolerated.delete(path);
      this.retries.delete(path);
    }
  }

  /** After an outcome the step starts afresh, so a resume tries a failed step again. */
  private forgetEnded(step: string): void {
    this.routes.delete(step);
    const calls = this.attempts.get(step);
    for (const call of calls ?? []) if (call.end) calls?.delete(call);
    if (calls?.size === 0) this.attempts.delete(step);
  }
}
