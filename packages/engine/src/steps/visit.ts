import type { FileValue } from "@replicate-agent/core";
import { type Scope, valuesRead } from "../dataflow/scope.js";
import { buildInput } from "../inputs/build.js";
import { type Given, gather, partBound } from "../inputs/gather.js";
import type { Target } from "../plan/target.js";
import type { PlannedStep } from "../plan/types.js";
import { hashOf } from "../values/hash.js";
import { type Arrival, once, type RunContext } from "./context.js";
import { applyTransform, type Entry } from "./gate.js";

/** One step at one place in a run, with the values that came to it. Each thing here is worked out at most once. */
export class Visit {
  /** Hashes of the local files that its inputs named, by path. */
  readonly files: Record<string, string> = {};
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
      if (remembered) return arrival.scope({ value: remembered.value, fromPerson: entry.raw.fromPerson });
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
      const read = expressions.length > 0 ? valuesRead(expressions, this.rawScope) : previous;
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
    return remembered
      ? remembered.value
      : buildInput(target, await this.given(target), { openFile: this.openFile });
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
