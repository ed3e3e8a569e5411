import type { FileValue } from "@replicate-agent/core";
import { evaluate, type Scope, valuesRead } from "../dataflow/scope.js";
import { buildInput } from "../inputs/build.js";
import { type Given, gather, partBound } from "../inputs/gather.js";
import type { Target } from "../plan/target.js";
import type { PlannedStep } from "../plan/types.js";
import { hashOf } from "../values/hash.js";
import { type Arrival, once, type RunContext } from "./context.js";
import { applyTransform, type Entry, staysFromPerson } from "./gate.js";

/** One step at one place in a run, with the values that came to it. Each thing here is worked out at most once. */
export class Visit {
  /** Hashes of the local files that its inputs named, by path. */
  private readonly files: Record<string, string> = {};
  /** The agents that its handler has called, directly or not. */
  readonly agents: Set<string> = new Set();
  /** After every transform. */
  readonly scope: () => Promise<Scope>;
  private readonly keys = new Map<Target, string>();
  private readonly inputs = new Map<Target, Promise<unknown>>();
  private readonly transforms;
  private readonly rawScope: Scope;

  constructor(
    private readonly run: RunContext,
    readonly path: string,
    step: PlannedStep,
    entry: Extract<Entry, { skip?: undefined }>,
    arrival: Arrival,
  ) {
    this.transforms = [...step.incoming, step].flatMap(({ transform }) => transform ?? []);
    this.rawScope = arrival.scope(entry.raw);
    this.scope = once(async () => {
      if (this.transforms.length === 0) return this.rawScope;
      const remembered = this.recall(this.transformKey());
      if (remembered)
        return arrival.scope({
          value: remembered.value,
          fromPerson: this.transforms.every((hook) => staysFromPerson(hook, this.rawScope)),
        });
      return arrival.scope(await applyTransform(step.transform, arrival.scope(await entry.flow())));
    });
  }

  /** Changes when the target's definition does, or a value that it reads. */
  keyOf(target: Target): string {
    let key = this.keys.get(target);
    if (key === undefined) {
      const { expressions } = target.mapping;
      const { flow } = this.rawScope;
      const previous = this.transforms.length > 0 ? flow.value : partBound(target, flow);
      const read = expressions.length > 0 ? this.mapped(target) : previous;
      key = hashOf([target.definition, read, this.transforms.length > 0 && this.transformKey()]);
      this.keys.set(target, key);
    }
    return key;
  }

  async given(target: Target): Promise<Given> {
    const notice = (message: string): void => this.run.notice(message, this.path);
    return gather(target, await this.scope(), { cwd: this.run.cwd, notice });
  }

  input(target: Target): Promise<unknown> {
    const input = this.inputs.get(target) ?? this.build(target);
    this.inputs.set(target, input);
    return input;
  }

  /** The local files behind the target's call, also when that was reattached and no input was built. */
  filesOf(target: Target): Record<string, string> | undefined {
    if (Object.keys(this.files).length > 0) return this.files;
    return this.recall(`files ${this.keyOf(target)}`)?.value as Record<string, string> | undefined;
  }

  /**
   * To be called before any step inside this one runs. Their keys are made from what transforms and payload
   * functions gave, so that is journalled, in case it would come out otherwise on a resume.
   */
  async fix(target: Target): Promise<void> {
    if (this.transforms.length > 0) this.note(this.transformKey(), (await this.scope()).flow.value);
    if (target.agent.buildPayload) this.note(this.keyOf(target), await this.input(target));
  }

  private async build(target: Target): Promise<unknown> {
    const remembered = target.agent.buildPayload && this.recall(this.keyOf(target));
    if (remembered) return remembered.value;
    const input = await buildInput(target, await this.given(target), { openFile: this.openFile });
    if (Object.keys(this.files).length > 0)
      this.run.journal.note(this.path, `files ${this.keyOf(target)}`, this.files);
    return input;
  }

  /** What the expressions give, so that `list[index]` does not depend on the rest of the list; failing that, what they read. */
  private mapped({ mapping: { expressions } }: Target): unknown {
    try {
      if (this.transforms.length === 0)
        return expressions.map((expression) => evaluate(expression, this.rawScope));
    } catch {
      // The step reports the error when it builds its input.
    }
    return { read: valuesRead(expressions, this.rawScope) };
  }

  private readonly openFile = (path: string): FileValue => {
    const file = this.run.openFile(path);
    this.files[path] = file.sha256;
    return file;
  };

  private readonly transformKey = once(() =>
    hashOf([
      this.rawScope.flow.value,
      this.transforms.map((hook) => [hook.source, hook.reads(this.rawScope)]),
    ]),
  );

  private recall(key: string): { value: unknown } | undefined {
    return this.run.journal.recall(this.path, key);
  }

  private note(key: string, value: unknown): void {
    if (!this.recall(key)) this.run.journal.note(this.path, key, value);
  }
}
