import { type FileValue, findLeaves } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { RunScope } from "../calls/scopes.js";
import type { ExpressionScope } from "../compiler/expression-scope.js";
import { evaluate, valuesRead } from "../compiler/expression-scope.js";
import { formerStepKeys } from "../compiler/format-1.js";
import { valuesReadWithin } from "../compiler/group-reads.js";
import type { BoundInput } from "../compiler/inputs/bind-input.js";
import { bindInput, partBound } from "../compiler/inputs/bind-input.js";
import { withEmptyBlanks } from "../compiler/inputs/blanks.js";
import { buildInput } from "../compiler/inputs/build.js";
import { inputsReadingNote, withChanges, withTake } from "../compiler/inputs/take-changes.js";
import type { PlannedAction, PlannedStep } from "../compiler/plan.js";
import type { Target } from "../compiler/target.js";
import { FILES_NOTE } from "../journal/history.js";
import { keyWithRetake } from "../journal/take-keys.js";
import type { Retake } from "../journal/take-records.js";
import { hashOf } from "../values/hash.js";
import type { Admitted, StepInputs } from "./conditions.js";
import { applyTransform, staysTrusted } from "./conditions.js";
import type { FallbackState } from "./fallback.js";

/** One step at one path in a run, with the values that came to it. It makes the step's keys and builds its inputs, each once. */
export class StepExecution {
  /** The names of the registered agents that the step's handler has called, directly or not. */
  readonly calledAgents: Set<string> = new Set();
  /** The take that the step was asked for, if any. It is settled before the step is replayed or tried. */
  retake: Retake | undefined;
  /** Another take has been asked for, so the step only finishes the call that it has already paid for. */
  isReplaced = false;
  /** It is settled after the take, and before the step is replayed or tried. */
  fallback: FallbackState = "unused";

  private readonly keys = new Map<Target, string>();
  private readonly inputs = new Map<Target, Promise<unknown>>();
  /** The hashes of the local files that the step's inputs named, by path. */
  private files: Record<string, string> | undefined;
  private transformed: Promise<ExpressionScope> | undefined;
  private readonly rawScope: ExpressionScope;
  /** The step's transforms with the values that they read, or `false` if it has none. */
  private readonly transforms: unknown;
  private readonly transformKey: string | false;

  /** @param outerRetake The id of the take that this step is a part of, as a handler's call is. */
  constructor(
    private readonly run: RunScope,
    readonly path: string,
    private readonly step: PlannedStep,
    private readonly admitted: Admitted,
    private readonly arriving: StepInputs,
    private readonly outerRetake: string | undefined,
  ) {
    const scope = arriving.scope(admitted.raw);
    const transforms = step.transforms.map((transform) => [transform.source, transform.reads(scope)]);
    this.rawScope = scope;
    this.transforms = transforms.length > 0 && [scope.previous.value, transforms];
    this.transformKey = this.transforms !== false && this.hash(this.transforms);
    // Secrets that the run learns later would change a key, so the keys are made now.
    for (const target of step.callees) this.baseKeyOf(target);
  }

  get retakeId(): string | undefined {
    return this.retake?.id ?? this.outerRetake;
  }

  /** The key under which the target's result is stored. */
  keyOf(target: Target): string {
    return keyWithRetake(this.baseKeyOf(target), this.retakeId);
  }

  /** The part of the key that all takes share. It changes with the target's definition, or with a value that it reads. */
  baseKeyOf(target: Target): string {
    const key =
      this.keys.get(target) ?? this.hash([target.digest, this.valuesReadBy(target), this.transformKey]);
    this.keys.set(target, key);
    return key;
  }

  formerKeysOf(target: Target): string[] {
    return formerStepKeys(target, this.valuesReadBy(target), this.transforms);
  }

  hashOfValuesReadWithin(group: PlannedAction): string {
    return this.hash(valuesReadWithin(group, this.rawScope));
  }

  /** The key under which a failure of the whole step is stored. It is empty if the step calls nothing itself. */
  get failureKey(): string {
    return this.step.callees.map((target) => this.keyOf(target)).join();
  }

  /** Gives the step's scope after every transform. */
  async scope(): Promise<ExpressionScope> {
    if (!this.transforms) return this.rawScope;
    this.transformed ??= this.transform();
    return this.transformed;
  }

  /** Gives what the step's mapping makes of its scope, before any schema or payload function is applied. */
  async boundInput(target: Target, take?: { number: number; note: string }): Promise<BoundInput> {
    const { run, path } = this;
    return bindInput(target, withTake(await this.scope(), target, take), {
      cwd: run.cwd,
      notice: (message) => run.notice(message, path),
    });
  }

  inputsReadingNote(target: Target): string[] {
    return inputsReadingNote(target, this.rawScope);
  }

  /** Gives what the target is called with. */
  input(target: Target): Promise<unknown> {
    const input = this.inputs.get(target) ?? this.build(target);
    this.inputs.set(target, input);
    return input;
  }

  /**
   * Gives the hashes of the local files that the target's input named. The journal has them if the call was reattached
   * and no input was built.
   */
  filesOf(target: Target): Record<string, string> | undefined {
    return (
      this.files ??
      (this.recall(FILES_NOTE + this.keyOf(target))?.value as Record<string, string> | undefined)
    );
  }

  /**
   * Journals what the step's transforms and payload function gave. It must be called before any step inside this one
   * runs, since their keys are made from those values, which might come out differently on a resume.
   */
  async recordInputs(target: Target): Promise<void> {
    const { transformKey } = this;
    if (transformKey) this.noteOnce(transformKey, (await this.scope()).previous.value);
    if (target.agent.buildPayload) this.noteOnce(this.keyOf(target), await this.input(target));
  }

  private hash(value: unknown): string {
    return hashOf(this.run.journal.secrets.forKey(value));
  }

  private valuesReadBy(target: Target): unknown {
    const { transforms } = this;
    const rawScope = withTake(this.rawScope, target);
    const { expressions } = target.mapping;
    if (expressions.length === 0)
      return transforms ? rawScope.previous.value : partBound(target, rawScope.previous);

    // The results of the expressions are used where possible, so that `list[index]` does not depend on the rest of the list.
    try {
      const scope = withEmptyBlanks(expressions, rawScope);
      if (!transforms) return expressions.map((expression) => evaluate(expression, scope));
    } catch {
      // The step reports the error when it builds its input.
    }
    return { read: valuesRead(expressions, rawScope) };
  }

  private async transform(): Promise<ExpressionScope> {
    const { step, admitted, arriving, rawScope } = this;
    const recorded = this.recall(this.transformKey as string);
    if (recorded) {
      const trusted = step.transforms.every((transform) => staysTrusted(transform, rawScope));
      return arriving.scope({ value: recorded.value, trusted });
    }

    const previous = await applyTransform(step.transform, arriving.scope(await admitted.transformed()));
    // The files that a transform has named are copied to the store. If a copy fails, the step that uses the file
    // reports it.
    const value = await this.run.files.keep(previous.value).catch(() => previous.value);
    return arriving.scope({ ...previous, value });
  }

  private async build(target: Target): Promise<unknown> {
    const { run } = this;
    const recorded = target.agent.buildPayload && this.recall(this.keyOf(target));
    if (recorded) return recorded.value;

    const openFile = (path: string): FileValue => {
      const file = run.openFile(path);
      this.files = { ...this.files, [path]: file.sha256 };
      return file;
    };
    const [changedTarget, bound] = await this.inputOfTake(target);
    const input = await buildInput(changedTarget, bound, {
      openFile,
      isRunFile: (path) => run.files.holds(path),
    });
    if (this.files) run.journal.note(this.path, FILES_NOTE + this.keyOf(target), this.files);
    return input;
  }

  /** Gives the target and its bound input, with the changes that a person has made for this take. */
  private async inputOfTake(target: Target): Promise<[Target, BoundInput]> {
    const { run, path, retake } = this;
    if (!retake) return [target, await this.boundInput(target)];

    const { set, note } = run.journal.decode({ set: retake.set ?? {}, note: retake.note ?? "" }) as {
      set: Record<string, unknown>;
      note: string;
    };
    const bound = await this.boundInput(target, { number: retake.number, note });
    const isRead = this.inputsReadingNote(target).length > 0;
    const notice = (message: string): void => run.notice(`${path} ${message}`, path);
    const setTexts = new Set(retake.noPaths ? findLeaves(set, isText) : []);
    const pathOf = (text: string): string | undefined =>
      setTexts.has(text) ? undefined : bound.pathOf(text);
    return withChanges(
      target,
      { ...bound, pathOf },
      { set, note: note && !isRead ? note : undefined },
      notice,
    );
  }

  private recall(key: string): { value: unknown } | undefined {
    return this.run.journal.recall(this.path, key);
  }

  private noteOnce(key: string, value: unknown): void {
    if (!this.recall(key)) this.run.journal.note(this.path, key, value);
  }
}
