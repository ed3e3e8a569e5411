import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  compact,
  DefinitionError,
  fileDetails,
  filesIn,
  InputError,
  isPlainObject,
  type Json,
  messageOf,
  StoreError,
} from "@replicate-agent/core";
import type { Plan } from "../compiler/plan.js";
import type { StepOutcome } from "../execution/outcomes.js";
import { decode, encode } from "../values/codec.js";
import { isIntact, removeStalePartials, writeWhole } from "../values/disk.js";
import { hashOf } from "../values/hash.js";
import type { Secrets } from "../values/secrets.js";

const FORMAT = 1;

interface Checkpoint {
  readonly format: number;
  readonly workflow: string;
  readonly run: string;
  readonly offline: boolean;
  /** Hash of the run's input. */
  readonly input: string;
  readonly index: number;
  readonly step: string;
  /** Hash of the previous step's result, so that the files of different runs cannot be mixed. */
  readonly after: string | null;
  readonly value?: Json;
  readonly group?: Json;
  readonly skip?: string;
}

export type Restored = {
  readonly step: string;
  readonly value?: unknown;
  readonly group?: unknown;
  readonly skip?: string | undefined;
};

/** One file for each step of a sequence, from which a later run can restore it. */
export class Checkpoints {
  private previous: string | null = null;
  private readonly inputHash: string;

  constructor(
    readonly dir: string,
    private readonly plan: Plan,
    input: unknown,
    private readonly offline: boolean,
  ) {
    if (plan.workflow.shape !== "sequence") {
      throw new DefinitionError(
        `Checkpoints are for sequential workflows, and "${plan.workflow.name}" is a DAG. Any run resumes by its id.`,
        { code: "not_sequential" },
      );
    }
    this.inputHash = hashOf(input);
  }

  async prepare(): Promise<void> {
    const earlier = await this.read(0).catch(() => undefined);
    if (this.offline && earlier?.offline === false) {
      throw refusal(
        `${this.dir} holds the checkpoints of a real run, which an offline one would replace. Use another folder.`,
      );
    }
    await mkdir(this.dir, { recursive: true }).catch((cause) => {
      throw new InputError(`Cannot write checkpoints to ${this.dir}: ${messageOf(cause)}`, {
        code: "bad_checkpoint",
        cause,
      });
    });
    await removeStalePartials(this.dir);
  }

  /** Writes a step's checkpoint atomically. It must be called for each step in order. */
  async write(run: string, index: number, outcome: StepOutcome, secrets: Secrets): Promise<void> {
    if (index === 0) this.previous = null;
    const step = this.plan.steps[index]?.id as string;
    const value = outcome.status === "succeeded" ? secrets.hide(outcome.value) : undefined;
    const isGroup = outcome.status === "succeeded" && (outcome.members ?? outcome.inner);
    const group = isGroup ? compact({ members: outcome.members, inner: outcome.inner }) : undefined;
    const skip = outcome.status === "skipped" ? secrets.hide(outcome.reason) : undefined;

    const checkpoint: Checkpoint = {
      format: FORMAT,
      workflow: this.plan.workflow.name,
      run,
      offline: this.offline,
      input: this.inputHash,
      index,
      step,
      after: this.previous,
      ...(skip === undefined
        ? { value: encode(value), group: group && encode(secrets.hide(group)) }
        : { skip }),
    };
    this.previous = hashOf([this.previous, value]);

    try {
      await writeWhole(this.path(index), [`${JSON.stringify(checkpoint, null, 2)}\n`], {
        writer: run,
        mode: 0o600,
      });
    } catch (cause) {
      throw new StoreError(`Cannot write ${this.path(index)}: ${messageOf(cause)}`, {
        code: "store_unwritable",
        cause,
      });
    }
  }

  /** Reads the checkpoints of the steps before `count`. It refuses any that is missing or does not match this run. */
  async restore(count: number): Promise<Restored[]> {
    const { steps, workflow } = this.plan;
    if (count >= steps.length) {
      throw refusal(
        `Cannot resume from step ${count}: the steps of "${workflow.name}" are 0 to ${steps.length - 1}.`,
      );
    }

    const restored: Restored[] = [];
    let after: string | null = null;
    for (let index = 0; index < count; index += 1) {
      const checkpoint = await this.read(index);
      const { step, skip } = checkpoint;
      const value = skip === undefined ? decode(checkpoint.value ?? null) : undefined;
      const problem = this.problemWith(checkpoint, index, after) ?? (await problemWithFiles(value));
      if (problem) throw refusal(`The checkpoint ${this.path(index)} ${problem}`);
      restored.push({ step, value, skip, group: checkpoint.group && decode(checkpoint.group) });
      after = hashOf([after, value]);
    }
    return restored;
  }

  private problemWith(checkpoint: Checkpoint, index: number, after: string | null): string | undefined {
    const expected = this.plan.steps[index]?.id;
    if (checkpoint.format !== FORMAT)
      return `has format ${checkpoint.format}, and this version reads format ${FORMAT}.`;
    if (checkpoint.input !== this.inputHash) return "was made with a different input.";
    if (checkpoint.offline !== this.offline) {
      return checkpoint.offline
        ? "holds an offline placeholder, and this run is real."
        : "is real, and this run is offline.";
    }
    if (checkpoint.step !== expected)
      return `is of step "${checkpoint.step}", but step ${index} is now "${expected}".`;
    if (checkpoint.after !== after)
      return `does not follow the one before it, which is newer. Resume from ${index}.`;
    return undefined;
  }

  private async read(index: number): Promise<Checkpoint> {
    const path = this.path(index);
    try {
      const checkpoint: unknown = JSON.parse(await readFile(path, "utf8"));
      if (!isPlainObject(checkpoint) || !("format" in checkpoint)) throw new Error("it is not a checkpoint");
      return checkpoint as unknown as Checkpoint;
    } catch (cause) {
      const missing = (cause as NodeJS.ErrnoException).code === "ENOENT";
      throw refusal(
        missing
          ? `The checkpoint ${path} is missing.`
          : `Cannot read the checkpoint ${path}: ${messageOf(cause)}`,
      );
    }
  }

  private path(index: number): string {
    return join(this.dir, `${this.plan.workflow.name}_step_${index}.json`);
  }
}

/** Reports a file that is gone or damaged, unless its link has not expired, since it can then be downloaded again. */
async function problemWithFiles(value: unknown): Promise<string | undefined> {
  for (const file of filesIn(value)) {
    if ((fileDetails(file).remote?.expiresAt ?? 0) < Date.now() && !(await isIntact(file)))
      return `needs the file ${file.path}, which is gone or damaged.`;
  }
  return undefined;
}

function refusal(message: string): InputError {
  return new InputError(message, { code: "bad_checkpoint" });
}
