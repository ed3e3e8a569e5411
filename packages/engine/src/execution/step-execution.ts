import type { FileValue } from "@replicate-agent/core";
import { evaluate, type Scope, valuesRead } from "../compiler/expression-scope.js";
import { type Given, gather, partBound } from "../compiler/inputs/bind-input.js";
import { withEmptyBlanks } from "../compiler/inputs/blanks.js";
import { buildInput } from "../compiler/inputs/build.js";
import type { PlannedStep } from "../compiler/plan.js";
import type { Target } from "../compiler/target.js";
import { definitionAs } from "../compiler/target.js";
import { hashAs, hashOf } from "../values/hash.js";
import { applyTransform, type Entry, staysFromPerson } from "./conditions.js";
import type { Arrival, RunContext } from "./position.js";

/** One step at one place in a run, with the values that came to it. Each thing here is worked out at most once. */
export class Visit {
  /** The key of each of the step's callees, which changes when its definition does, or a value that it reads. */
  readonly keys: readonly string[];
  /** The agents that its handler has called, directly or not. */
  agents: Set<string> | undefined;
  /** The target whose input could not be built. */
  refused: Target | undefined;
  /** Hashes of the local files that its inputs named, by path. */
  private files: Record<string, string> | undefined;
  private inputs: Map<Target, unknown> | undefined;
  private transformed: Promise<Scope> | undefined;
  private readonly rawScope: Scope;
  /** Set if it has transforms. */
  private readonly transformKey: string | false;

  constructor(
    private readonly run: RunContext,
    readonly path: string,
    private readonly step: PlannedStep,
    private readonly entry: Extract<Entry, { skip?: undefined }>,
    private readonly arrival: Arrival,
  ) {
    this.rawScope = arrival.scope(entry.raw);
    this.transformKey = this.makeTransformKey((value) => this.hash(value));
    this.keys = step.callees.map((target) => this.makeKey(target));
  }

  keyOf(target: Target): string {
    return this.keys[this.step.callees.indexOf(target)] ?? this.makeKey(target);
  }

  /** The keys that the first release's command and library gave the target. They hashed secrets as they were. */
  formerKeysOf(target: Target): string[] {
    return (["command", "library"] as const).map((bundle) => {
      const hash = (value: unknown): string => hashAs(bundle, value);
      return hash([definitionAs(bundle, target), this.readBy(target), this.makeTransformKey(hash)]);
    });
  }

  /** After every transform. */
  async scope(): Promise<Scope> {
    if (!this.transformKey) return this.rawScope;
    this.transformed ??= this.transform(this.transformKey);
    return this.transformed;
  }

  async given(target: Target): Promise<Given> {
    return this.gather(target, await this.scope());
  }

  /** A promise only if user code has to be waited for. */
  input(target: Target): unknown {
    const input = this.inputs?.get(target) ?? this.build(target);
    // What needs no waiting has run no user code and read no file, and so need not be kept.
    if (input instanceof Promise) this.inputs = (this.inputs ?? new Map()).set(target, input);
    return input;
  }

  /** The local files behind the target's call, also when that was reattached and no input was built. */
  filesOf(target: Target): Record<string, string> | undefined {
    return (
      this.files ?? (this.recall(`files ${this.keyOf(target)}`)?.value as Record<string, string> | undefined)
    );
  }

  /**
   * To be called before any step inside this one runs. Their keys are made from what transforms and payload
   * functions gave, so that is journalled, in case it would come out otherwise on a resume.
   */
  async fix(target: Target): Promise<void> {
    if (this.transformKey) this.note(this.transformKey, (await this.scope()).flow.value);
    if (target.agent.buildPayload) this.note(this.keyOf(target), await this.input(target));
  }

  private hash(value: unknown): string {
    return hashOf(this.run.journal.secrets.forKey(value));
  }

  private makeTransformKey(hash: (value: unknown) => string): string | false {
    const { rawScope: scope, step } = this;
    return (
      step.transforms.length > 0 &&
      hash([scope.flow.value, step.transforms.map((hook) => [hook.source, hook.reads(scope)])])
    );
  }

  private makeKey(target: Target): string {
    return this.hash([target.definition, this.readBy(target), this.transformKey]);
  }

  private readBy(target: Target): unknown {
    if (target.mapping.expressions.length > 0) return this.mapped(target);
    const { flow } = this.rawScope;
    return this.transformKey ? flow.value : partBound(target, flow);
  }

  /** What the expressions give, so that `list[index]` does not depend on the rest of the list; failing that, what they read. */
  private mapped({ mapping: { expressions } }: Target): unknown {
    try {
      const scope = withEmptyBlanks(expressions, this.rawScope);
      if (!this.transformKey) return expressions.map((expression) => evaluate(expression, scope));
    } catch {
      // The step reports the error when it builds its input.
    }
    return { read: valuesRead(expressions, this.rawScope) };
  }

  private async transform(key: string): Promise<Scope> {
    const { step, entry, arrival, rawScope } = this;
    const remembered = this.recall(key);
    const flow = remembered
      ? {
          value: remembered.value,
          fromPerson: step.transforms.every((hook) => staysFromPerson(hook, rawScope)),
        }
      : await applyTransform(step.transform, arrival.scope((await entry.flow?.()) ?? entry.raw));
    return arrival.scope(remembered ? flow : { ...flow, value: await this.keepNewFiles(flow.value) });
  }

  /** Copies in the files that a transform has named. One that cannot be kept is reported by the step that uses it. */
  private keepNewFiles(value: unknown): Promise<unknown> {
    return this.run.files.keep(value).catch(() => value);
  }

  private gather(target: Target, scope: Scope): Given {
    return gather(target, scope, {
      cwd: this.run.cwd,
      notice: (message) => this.run.notice(message, this.path),
    });
  }

  private build(target: Target): unknown {
    const remembered = target.agent.buildPayload && this.recall(this.keyOf(target));
    if (remembered) return remembered.value;
    const openFile = (path: string): FileValue => {
      const file = this.run.openFile(path);
      this.files ??= {};
      this.files[path] = file.sha256;
      return file;
    };
    const from = (scope: Scope): unknown => {
      const input = buildInput(target, this.gather(target, scope), {
        openFile,
        isRunsFile: (path) => this.run.files.holds(path),
      });
      return input instanceof Promise ? input.then((built) => this.noteFiles(target, built)) : input;
    };
    return this.transformKey ? this.scope().then(from) : from(this.rawScope);
  }

  private noteFiles(target: Target, input: unknown): unknown {
    if (this.files) this.run.journal.note(this.path, `files ${this.keyOf(target)}`, this.files);
    return input;
  }

  private recall(key: string): { value: unknown } | undefined {
    return this.run.journal.recall(this.path, key);
  }

  private note(key: string, value: unknown): void {
    if (!this.recall(key)) this.run.journal.note(this.path, key, value);
  }
}
