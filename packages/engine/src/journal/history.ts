import { join, relative } from "node:path";
import type { ErrorInfo, Json } from "@replicate-agent/core";
import { holdsPart } from "../values/codec.js";
import type { RunSettings } from "../workflow/running/options.js";
import { CallHistory } from "./call-history.js";
import type { StepOutline } from "./outline.js";
import { byStaticPath } from "./outline.js";
import type {
  ApprovalAnswered,
  ApprovalRequested,
  JournalRecord,
  RunCreated,
  RunFinished,
  RunInvalidated,
  StepDecided,
  StepFailed,
  StepRestored,
  StepRetrying,
  StepRouted,
  StepSucceeded,
} from "./records.js";
import { byPath, isWithin } from "./step-path.js";

/** The prefix of the keys of a handler's notes. Invalidating a step removes these notes. */
export const HANDLER_NOTE: string = "handler ";

/**
 * The state of a run, as a pure fold of its records: `apply` is the only thing that changes it, and it reads nothing
 * but the record. The same fold serves a live run and a resumed one.
 */
export class History {
  created: RunCreated | undefined;
  settings: RunSettings = {};
  /** How many passes have begun: the first, and one for each resume. */
  passes = 0;
  /** How the latest pass ended, if it has ended. Collecting jobs afterwards does not change this record. */
  ending: RunFinished | undefined;
  outline: readonly StepOutline[] = [];
  /** The steps of `outline` at any depth, by static path. */
  outlineSteps: ReadonlyMap<string, StepOutline> = new Map();
  /**
   * Each step's current result: its latest success, unless the step has since restarted, failed, been skipped or been
   * invalidated.
   */
  readonly currentResults: Map<string, StepSucceeded> = new Map();
  /** The redos that have been applied, by id. */
  readonly redos: Map<string, RunInvalidated> = new Map();
  readonly pins: Map<string, string> = new Map();
  readonly restored: Map<string, StepRestored> = new Map();
  readonly calls: CallHistory = new CallHistory();
  /** The latest question of each step that has asked one. */
  readonly questions: Map<string, ApprovalRequested> = new Map();
  /** The file hashes and secret marks whose loss stopped the latest pass. */
  damaged: readonly string[] = [];
  readonly secretsRead: Extract<JournalRecord, { type: "secret.read" }>[] = [];

  private invalidated: readonly string[] = [];
  private readonly decisions = new Map<string, StepDecided>();
  /** Every success of each step that has had one, oldest first. */
  private readonly successes = new Map<string, StepSucceeded[]>();
  private readonly notes = new Map<string, Map<string, Json>>();
  private readonly answers = new Map<string, ApprovalAnswered>();
  private readonly handledFailures = new Map<string, StepFailed>();
  private readonly retries = new Map<string, StepRetrying>();
  private readonly routes = new Map<string, StepRouted>();

  constructor(records: readonly JournalRecord[] = []) {
    for (const record of records) this.apply(record);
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
      case "run.continued":
        if (!record.keepsAnswers) this.answers.clear();
        break;
      case "run.outlined":
        this.outline = record.steps;
        this.outlineSteps = byStaticPath(record.steps);
        break;
      case "run.redrawn":
        this.redos.set(record.redo, record);
        this.invalidate(record.steps);
        break;
      case "run.started":
        this.settings = record.settings;
        this.ending = undefined;
        this.passes += 1;
        this.damaged = [];
        this.calls.beginPass();
        break;
      case "secret.read":
        this.secretsRead.push(record);
        break;
      case "result.damaged":
        this.damaged = [...new Set([...this.damaged, record.part])];
        break;
      case "result.discarded":
        this.discard(record.part);
        break;
      case "model.pinned":
        this.pins.set(record.name, record.model);
        break;
      case "step.restored":
        this.restored.set(record.step, record);
        break;
      case "step.decided":
        this.decisions.set(`${record.step} ${record.key}`, record);
        if (record.skip !== undefined) this.currentResults.delete(record.step);
        break;
      case "step.succeeded":
        this.currentResults.set(record.step, record);
        this.successes.set(record.step, [...(this.successes.get(record.step) ?? []), record]);
        this.handledFailures.delete(record.step);
        this.conclude(record.step);
        break;
      case "step.failed":
        this.currentResults.delete(record.step);
        this.conclude(record.step);
        if (record.tolerance) this.handledFailures.set(record.step, record);
        // A step that only ran out of visits resumes where it stopped, so the handled failures inside it are kept.
        else if (record.error.code !== "max_visits") this.reopen(record.step);
        break;
      case "step.retrying":
        this.reopen(record.step);
        this.retries.set(record.step, record);
        break;
      case "step.routed":
        this.routes.set(record.step, record);
        break;
      case "step.noted":
        this.notes.set(record.step, (this.notes.get(record.step) ?? new Map()).set(record.key, record.value));
        break;
      case "approval.requested":
        this.questions.set(record.step, record);
        break;
      case "approval.answered":
        this.answers.set(`${record.step} ${record.key}`, record);
        break;
      case "run.finished": {
        this.ending = record;
        const waiting = new Set(record.waiting);
        for (const { step } of this.openQuestions()) if (!waiting.has(step)) this.questions.delete(step);
        if (record.status !== "succeeded") break;
        // The only reason to resume a run that has succeeded is to retry its handled failures, so they are cleared.
        this.clearHandledFailures(() => true);
        this.invalidated = [];
        break;
      }
      default:
        if (record.type === "call.intended") this.currentResults.delete(record.step);
        this.calls.apply(record, this.outlineSteps);
    }
  }

  decision(step: string, key: string): StepDecided | undefined {
    return this.decisions.get(`${step} ${key}`);
  }

  success(step: string, key: string): StepSucceeded | undefined {
    return this.successes.get(step)?.findLast((success) => success.key === key);
  }

  note(step: string, key: string): Json | undefined {
    return this.notes.get(step)?.get(key);
  }

  hasNotes(step: string): boolean {
    return this.notes.has(step);
  }

  /** Whether the run goes on from this step's failure, rather than trying the step again. */
  hasHandledFailure(step: string): boolean {
    return this.handledFailures.has(step);
  }

  /** Gives the path of the first step whose value contains this file hash or secret mark. */
  producerOf(part: string): string | undefined {
    return [...this.restored.values(), ...this.currentResults.values()].find(({ value }) =>
      holdsPart(value, part),
    )?.step;
  }

  answer(step: string, key: string): ApprovalAnswered | undefined {
    return this.answers.get(`${step} ${key}`);
  }

  allAnswers(): ApprovalAnswered[] {
    return [...this.answers.values()];
  }

  openQuestions(): ApprovalRequested[] {
    return [...this.questions.values()].filter(({ step, key }) => !this.answer(step, key)).sort(byPath);
  }

  handledFailure(step: string, key: string): ErrorInfo | undefined {
    const failure = this.handledFailures.get(step);
    return failure?.key === key ? failure.error : undefined;
  }

  retrying(step: string): StepRetrying | undefined {
    return this.retries.get(step);
  }

  routed(step: string, attempt: number): StepRouted | undefined {
    const route = this.routes.get(step);
    return route?.attempt === attempt ? route : undefined;
  }

  hasSucceeded(step: string): boolean {
    return this.successes.has(step) || this.restored.has(step);
  }

  /** Whether a redo has invalidated the step. An invalidated step must not be answered from the cache. */
  isInvalidated(step: string): boolean {
    return isWithin(step, this.invalidated);
  }

  private invalidate(steps: readonly string[]): void {
    this.invalidated = [...this.invalidated, ...steps];
    this.calls.invalidate(steps);
    for (const step of this.successes.keys()) if (isWithin(step, steps)) this.successes.set(step, []);
    for (const [step, notes] of this.notes) {
      if (isWithin(step, steps))
        for (const key of notes.keys()) if (key.startsWith(HANDLER_NOTE)) notes.delete(key);
    }
    for (const records of [this.currentResults, this.handledFailures, this.retries]) {
      for (const [key, { step }] of records) if (isWithin(step, steps)) records.delete(key);
    }
  }

  /** Forgets every result that holds the file or mark, so that the steps which gave them run again. */
  private discard(part: string): void {
    this.calls.discard(part);
    for (const [step, successes] of this.successes)
      this.successes.set(
        step,
        successes.filter(({ value }) => !holdsPart(value, part)),
      );
    for (const records of [this.currentResults, this.restored]) {
      for (const [step, { value }] of records) if (holdsPart(value, part)) records.delete(step);
    }
    for (const notes of this.notes.values()) {
      for (const [key, value] of notes) if (holdsPart(value, part)) notes.delete(key);
    }
  }

  /**
   * When the input's folder changes, adds the same files in the new folder to those that each result is checked
   * against.
   */
  private followInputs(from: string | undefined, to: string | undefined): void {
    if (from === undefined || to === undefined || from === to) return;
    const follow = (success: StepSucceeded): StepSucceeded => {
      if (!success.files) return success;
      const moved = Object.entries(success.files).map(([path, hash]) => [
        join(to, relative(from, path)),
        hash,
      ]);
      return { ...success, files: { ...Object.fromEntries(moved), ...success.files } };
    };
    for (const [step, successes] of this.successes) this.successes.set(step, successes.map(follow));
  }

  /**
   * Clears the handled failures inside a step, so that a retry of the step also retries the steps that failed inside
   * it.
   */
  private reopen(step: string): void {
    this.retries.delete(step);
    this.clearHandledFailures((path) => path.startsWith(`${step}/`) || path.startsWith(`${step}[`));
  }

  private clearHandledFailures(shouldClear: (path: string) => boolean): void {
    for (const [path, { tolerance }] of this.handledFailures) {
      if (tolerance === "for_good" || !shouldClear(path)) continue;
      this.handledFailures.delete(path);
      this.retries.delete(path);
    }
  }

  private conclude(step: string): void {
    this.routes.delete(step);
    this.calls.forgetEnded(step);
  }
}
