import { join, relative } from "node:path";
import type { ErrorInfo, Json } from "@replicate-agent/core";
import { holdsPart } from "../values/codec.js";
import type { RunSettings } from "../workflow/running/options.js";
import { AttemptHistory } from "./attempt-history.js";
import { CallHistory } from "./call-history.js";
import type { StepOutline } from "./outline.js";
import { byStaticPath, isRemovedOrEdited } from "./outline.js";
import { QuestionHistory } from "./question-history.js";
import type {
  ApprovalAnswered,
  FilesMade,
  ItemsReturned,
  JournalRecord,
  RunCreated,
  RunFinished,
  StepDecided,
  StepFailed,
  StepRestored,
  StepSucceeded,
  StepsRenamed,
} from "./records.js";
import { renamer } from "./renames.js";
import { isWithin, withoutIndexes } from "./step-path.js";
import type { StoredTake } from "./take-history.js";
import { TakeHistory } from "./take-history.js";
import type { TakeRequested } from "./take-records.js";

/** The prefix of the keys of a handler's notes. Invalidating a step removes these notes. */
export const HANDLER_NOTE: string = "handler ";

/** The prefix of the keys of the notes that hold the hashes of the local files which a step has read. */
export const FILES_NOTE: string = "files ";

/**
 * The state of a run, as a pure fold of its records: `apply` is the only thing that changes it, and it reads nothing
 * but the record. The same fold serves a live run and a resumed one.
 */
export class History {
  /** The records so far, in which each step has its latest id. */
  readonly records: JournalRecord[] = [];
  created: RunCreated | undefined;
  settings: RunSettings = {};
  /** How many passes have begun: the first, and one for each resume. */
  passes = 0;
  /** How many passes in a row have been recoveries in which nothing has ended. */
  fruitlessRecoveries = 0;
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
  /** The steps with a current result that the latest complete pass did not come to. */
  passedOver: Set<string> = new Set();
  readonly takes: TakeHistory = new TakeHistory();
  /** For the id of each request for takes, how many rejections there had been before it. */
  readonly requests: Map<string, number> = new Map();
  readonly pins: Map<string, string> = new Map();
  readonly restored: Map<string, StepRestored> = new Map();
  readonly calls: CallHistory = new CallHistory();
  readonly attempts: AttemptHistory = new AttemptHistory();
  readonly questions: QuestionHistory = new QuestionHistory();
  /** The file hashes and secret marks whose loss stopped the latest pass. */
  damaged: readonly string[] = [];
  /** How each file that a pure tool made was first made, by its hash. */
  readonly madeFiles: Map<string, FilesMade> = new Map();
  readonly secretsRead: Extract<JournalRecord, { type: "secret.read" }>[] = [];

  private isRecovery = false;
  private isPassManaged = false;
  private invalidated: readonly string[] = [];
  private readonly decisions = new Map<string, StepDecided>();
  /** Every success of each step that has had one, oldest first. */
  private readonly successes = new Map<string, StepSucceeded[]>();
  private readonly notes = new Map<string, Map<string, Json>>();
  /** The steps that depend on a take which has been asked for, until they or the pass have ended. */
  private readonly outdated = new Set<string>();
  /** The failures that this pass does not try again, since it is only for a take of another step. */
  private heldFailures = new Map<string, StepFailed>();
  /** The workflow's steps as they were defined when each step last succeeded. */
  private readonly outlinesOfResults = new Map<string, History["outlineSteps"]>();

  constructor(records: readonly JournalRecord[] = []) {
    for (const record of records) this.apply(record);
  }

  /** Whether `recover()` is to carry the run on: it was begun in the background, or its latest pass was. */
  get isManaged(): boolean {
    return this.created?.managed === true || this.isPassManaged;
  }

  /** Gives the history as it would be after these renames, and leaves this one as it is. */
  renamed(renames: StepsRenamed | undefined): History {
    return renames ? new History(this.records.map(renamer(renames))) : this;
  }

  apply(record: JournalRecord): void {
    if (record.type !== "steps.renamed") this.records.push(record);
    switch (record.type) {
      case "steps.renamed":
        Object.assign(this, this.renamed(record));
        break;
      case "run.created":
        this.created = record;
        break;
      case "run.revised":
        this.followInputs(this.created?.inputDir, record.inputDir);
        this.created = record;
        break;
      case "run.continued":
        if (!record.keepsAnswers) this.questions.forgetAnswers();
        break;
      case "run.outlined":
        this.outline = record.steps;
        this.outlineSteps = byStaticPath(record.steps);
        break;
      case "run.redrawn":
        this.requests.set(record.redo, this.questions.rejectionCount);
        this.invalidate(record.steps);
        break;
      case "run.started":
        this.settings = record.settings;
        this.ending = undefined;
        this.passes += 1;
        this.damaged = [];
        this.calls.beginPass();
        this.questions.endPass();
        this.fruitlessRecoveries = record.recovered ? this.fruitlessRecoveries + 1 : 0;
        this.isRecovery = record.recovered ?? false;
        this.isPassManaged = record.managed ?? (this.isRecovery && this.isPassManaged);
        break;
      case "take.requested": {
        const outdated = new Set(record.outdates);
        this.requestTakes(record);
        this.questions.withdraw((step) => outdated.has(step));
        this.ending = undefined;
        break;
      }
      case "take.chosen": {
        const success = this.takes.choose(record, this.outlineSteps);
        if (success) this.addSuccess(success);
        break;
      }
      case "step.outdated":
        this.currentResults.delete(record.step);
        break;
      case "items.returned":
        this.copyItems(record);
        break;
      case "files.made":
        for (const sha256 of record.files)
          if (sha256 && !this.madeFiles.has(sha256)) this.madeFiles.set(sha256, record);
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
        if (record.skip === undefined) break;
        this.currentResults.delete(record.step);
        this.takes.skip(record.step);
        break;
      case "step.succeeded":
        this.currentResults.set(record.step, record);
        this.addSuccess(record);
        this.noteTake(record);
        this.fruitlessRecoveries = 0;
        this.outdated.delete(record.step);
        this.passedOver.delete(record.step);
        this.outlinesOfResults.set(record.step, this.outlineSteps);
        this.attempts.succeed(record.step);
        this.calls.forgetEnded(record.step);
        break;
      case "step.failed":
        this.currentResults.delete(record.step);
        if (this.callerOf(record.step) === record.step) this.takes.fail(record);
        this.attempts.fail(record);
        this.calls.forgetEnded(record.step);
        break;
      case "step.retrying":
        this.attempts.retry(record, this.outlineSteps);
        break;
      case "step.routed":
        this.attempts.route(record);
        break;
      case "step.noted":
        this.notes.set(record.step, (this.notes.get(record.step) ?? new Map()).set(record.key, record.value));
        break;
      case "approval.requested":
        this.questions.latest.set(record.step, record);
        this.currentResults.delete(record.step);
        break;
      case "approval.answered":
        this.noteAnswer(record);
        break;
      case "run.finished":
        this.endPass(record);
        break;
      case "call.intended":
        this.currentResults.delete(record.step);
        if (this.callerOf(record.step) === record.step) this.takes.beginCall(record);
        this.calls.apply(record, this.outlineSteps);
        break;
      default:
        this.calls.apply(record, this.outlineSteps);
    }
  }

  decision(step: string, key: string): StepDecided | undefined {
    return this.decisions.get(`${step} ${key}`);
  }

  success(step: string, key: string): StepSucceeded | undefined {
    return this.successes.get(step)?.findLast((success) => success.key === key);
  }

  /** Every success of a step, oldest first. */
  successesOf(step: string): readonly StepSucceeded[] {
    return this.successes.get(step) ?? [];
  }

  /** The take that is the step's current result. */
  currentTake(step: string): StoredTake | undefined {
    const result = this.currentResults.get(step);
    return result && this.takes.of(step).findLast(({ success }) => success === result);
  }

  /** Whether a step's current result is no part of the run as it now stands. */
  isOutdated(step: string): boolean {
    return this.passedOver.has(step) || this.outdated.has(step);
  }

  /**
   * Gives the path of the declared step that a step belongs to. That is the step itself, unless it is in no outline, as
   * the calls of a handler are.
   */
  callerOf(step: string): string {
    for (let path = step; path !== ""; path = path.slice(0, Math.max(0, path.lastIndexOf("/"))))
      if (this.outlineSteps.has(withoutIndexes(path))) return path;
    return step;
  }

  note(step: string, key: string): Json | undefined {
    return this.notes.get(step)?.get(key);
  }

  hasNotes(step: string): boolean {
    return this.notes.has(step);
  }

  /** Gives the path of the first step whose value contains this file hash or secret mark. */
  producerOf(part: string): string | undefined {
    return [...this.restored.values(), ...this.currentResults.values()].find(({ value }) =>
      holdsPart(value, part),
    )?.step;
  }

  heldFailure(step: string, key: string): ErrorInfo | undefined {
    const failure = this.heldFailures.get(step);
    return failure?.key === key ? failure.error : undefined;
  }

  /** In a recovery, gives the failure of a step whose output had expired. Only a person may decide to buy that again. */
  expiredFailure(step: string, key: string): ErrorInfo | undefined {
    const failure = this.isRecovery ? this.takes.failures.get(step) : undefined;
    return failure?.key === key && failure.error.code === "output_expired" ? failure.error : undefined;
  }

  hasSucceeded(step: string): boolean {
    return this.successes.has(step) || this.restored.has(step);
  }

  /** Whether the step has had a result, and has not been edited since its latest one. */
  isUnchangedSinceResult(step: string): boolean {
    const then = this.outlinesOfResults.get(step);
    return then !== undefined && !isRemovedOrEdited(step, then, this.outlineSteps);
  }

  /** Whether a `run.redrawn` record has invalidated the step. Such a step must not be answered from the cache. */
  isInvalidated(step: string): boolean {
    return isWithin(step, this.invalidated);
  }

  private endPass(record: RunFinished): void {
    this.ending = record;
    this.fruitlessRecoveries = 0;
    // A cancellation from outside comes to no step, so it cannot say which results are in use.
    if (record.passedOver || record.status !== "canceled") {
      this.passedOver = new Set(record.passedOver);
      this.outdated.clear();
    }
    const goesRound = record.status === "paused" && this.questions.hasRetakesDue;
    this.heldFailures = new Map(goesRound ? this.takes.failures : []);
    this.questions.endPass();
    const waiting = new Set(record.waiting);
    this.questions.withdraw((step) => !waiting.has(step));
    if (record.status === "failed" || record.error?.code === "awaiting_approval") this.takes.closeRequests();
    if (record.status !== "succeeded") return;
    // The only reason to resume a run that has succeeded is to retry its handled failures, so they are cleared.
    this.attempts.clearHandledFailures();
    this.invalidated = [];
    this.takes.dropRequests();
  }

  private addSuccess(success: StepSucceeded): void {
    this.successes.set(success.step, [...this.successesOf(success.step), success]);
  }

  private noteTake(success: StepSucceeded): void {
    const { step, key } = success;
    const caller = key === "" ? step : this.callerOf(step);
    const calls = this.calls.of(step, key);
    if (caller === step) this.takes.succeed(success, calls);
    else this.takes.addInnerCalls(caller, calls);
  }

  private requestTakes(request: TakeRequested): void {
    this.takes.request(request);
    this.requests.set(request.request, this.questions.rejectionCount);
    if (request.alone) this.heldFailures = new Map(this.takes.failures);
    for (const step of request.steps) this.currentResults.delete(step);
    for (const step of request.outdates ?? []) this.outdated.add(step);
    this.questions.supersede(request);
  }

  /** A rejection asks for its new take in the same record, so no crash can come between the two. */
  private noteAnswer(answer: ApprovalAnswered): void {
    const steps = this.questions.noteAnswer(answer);
    if (steps.length === 0) return;

    // Several approvals may reject one take before the next is begun, and it then gets all their notes.
    const notes = [this.takes.waitingRequest(steps[0] as string)?.note, answer.note].filter(Boolean);
    const note = notes.length > 0 ? notes.join("\n") : undefined;
    const request = `${answer.step} ${answer.key}`;
    this.requestTakes({ type: "take.requested", request, steps, note, outdates: [answer.step], alone: true });
  }

  /** Results and answers are found by their keys, so those that belong to the other item are copied too, but never used. */
  private copyItems({ step: list, items }: ItemsReturned): void {
    const newPaths = new Map(items.map(([from, to]) => [`${list}[${from}]`, `${list}[${to}]`]));
    const newPathOf = (path: string): string | undefined => {
      const end = path.indexOf("]", list.length) + 1;
      return newPaths.get(path.slice(0, end))?.concat(path.slice(end));
    };
    const copyInto = <T>(map: Map<string, T>, copy: (value: T) => T): void => {
      for (const [key, value] of [...map]) {
        const moved = newPathOf(key);
        if (moved !== undefined && !map.has(moved)) map.set(moved, copy(value));
      }
    };
    const atNewPath = <T extends { step: string }>(record: T): T => ({
      ...record,
      step: newPathOf(record.step),
    });

    this.takes.copy(newPathOf);
    this.attempts.copy(newPathOf);
    this.questions.copy(newPathOf);
    copyInto(this.successes, (successes) => successes.map(atNewPath));
    copyInto(this.notes, (notes) => new Map(notes));
  }

  private invalidate(steps: readonly string[]): void {
    this.invalidated = [...this.invalidated, ...steps];
    this.calls.invalidate(steps);
    this.attempts.invalidate(steps);
    for (const step of this.successes.keys()) if (isWithin(step, steps)) this.successes.set(step, []);
    for (const [step, notes] of this.notes) {
      if (isWithin(step, steps))
        for (const key of notes.keys()) if (key.startsWith(HANDLER_NOTE)) notes.delete(key);
    }
    for (const step of this.currentResults.keys())
      if (isWithin(step, steps)) this.currentResults.delete(step);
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
}
