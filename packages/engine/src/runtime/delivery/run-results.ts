import { type FileValue, filesIn } from "@replicate-agent/core";
import { History } from "../../journal/history.js";
import type { JournalRecord } from "../../journal/records.js";
import { type RunStore, type StoredRun, unknownRun } from "../../journal/store.js";
import { decode } from "../../values/codec.js";
import { Mask } from "../../values/mask.js";

export interface StepValueAt {
  readonly step: string;
  readonly value: unknown;
}

/** What a run has to deliver. It reads the journal once, and decodes much less of it than `showRun` does. */
export class RunResults {
  readonly history: History;
  /** The current result of each step that has one, in the order in which the steps first succeeded. */
  readonly steps: readonly StepValueAt[];
  readonly output: unknown;
  private mask: Mask | undefined;

  private constructor(
    readonly run: StoredRun,
    readonly records: readonly JournalRecord[],
    readonly filesDir: string | undefined,
  ) {
    const history = new History(records);
    const paths = history.records.flatMap((record) =>
      record.type === "step.succeeded" || record.type === "step.restored" ? [record.step] : [],
    );
    this.history = history;
    this.steps = [...new Set(paths)].flatMap((step) => {
      const result =
        history.restored.get(step) ??
        (history.isOutdated(step) ? undefined : history.currentResults.get(step));
      return result?.value === undefined ? [] : [{ step, value: decode(result.value, filesDir) }];
    });
    const output = history.ending?.output;
    this.output = output === undefined ? undefined : decode(output, filesDir);
  }

  static async read(store: RunStore, id: string): Promise<RunResults> {
    const run = await store.get(id);
    if (!run) throw unknownRun(id);
    return new RunResults(run, await store.records(id, { lazy: true }), store.filesDir);
  }

  /** Whether the latest pass was stopped from outside. The steps that it did not come to may still be current. */
  get wasCutShort(): boolean {
    const { ending } = this.history;
    return !ending || ["canceled", "detached", "drained"].includes(ending.error?.code ?? "");
  }

  /** Gives the files that models have made for the run, in any take. */
  filesOfModels(): FileValue[] {
    return this.filesOf("call.ended");
  }

  /** Gives the files that any step has had as its result, in any take. */
  filesOfSteps(): FileValue[] {
    return this.filesOf("step.succeeded");
  }

  /** Masks the credentials in one of the run's values, with those that its steps have given under any name. */
  masked<T>(value: T): T {
    if (!this.mask) {
      this.mask = new Mask();
      for (const step of this.steps) this.mask.apply(step.value);
    }
    return this.mask.apply(value);
  }

  private filesOf(type: JournalRecord["type"]): FileValue[] {
    return this.records.flatMap((record) =>
      record.type === type && "value" in record ? filesIn(decode(record.value ?? null, this.filesDir)) : [],
    );
  }
}
