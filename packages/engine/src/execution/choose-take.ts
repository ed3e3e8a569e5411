import { randomBytes } from "node:crypto";
import { compact } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import type { RunScope } from "../calls/scopes.js";
import type { PlannedStep } from "../compiler/plan.js";
import type { Target } from "../compiler/target.js";
import type { StoredTake } from "../journal/take-history.js";
import { keyWithRetake } from "../journal/take-keys.js";
import type { Retake, TakeChanges, TakeChosen } from "../journal/take-records.js";
import { hashOf } from "../values/hash.js";
import type { InputHashes } from "./fingerprint.js";
import { claimSubstitute, fingerprintOf, inputHashesOf } from "./fingerprint.js";
import type { StepExecution } from "./step-execution.js";

/** Decides which take a step is to replay or make. It acts on a waiting request, and journals what it has decided. */
export class TakeChooser {
  private readonly path: string;
  /** The agents of the step's own action. A fallback's key may stay the same when the step's input changes. */
  private readonly targets: readonly Target[];
  private inputs: Promise<InputHashes> | undefined;

  constructor(
    private readonly run: RunScope,
    private readonly step: PlannedStep,
    private readonly execution: StepExecution,
  ) {
    const { callees } = step.actions[0];
    this.path = execution.path;
    this.targets = callees.length > 0 ? callees : step.callees;
  }

  /** @param finishesCall Whether a call that is already paid for is finished before the step acts on a request. */
  async choose(finishesCall: boolean): Promise<void> {
    const { path, execution } = this;
    const { takes } = this.run.journal.history;
    const choice = this.targets
      .map((target) => takes.choice(path, execution.baseKeyOf(target)))
      .find(Boolean);
    const request = takes.waitingRequest(path);
    const latest = takes.latestRetake(path);
    const kept = this.takeToKeep(choice);
    execution.retake = choice?.retake;

    if (request && finishesCall && this.hasCall()) execution.isReplaced = true;
    else if (request?.use !== undefined) await this.goBack(request.use);
    else if (request) await this.record({ retake: this.newRetake(request, await this.inputHashes()) });
    else if (kept) await this.goBack(kept.number);
    else if (!choice && !this.hasResult()) await this.followEdit(latest);
    else if (latest && latest.id !== choice?.retake?.id) this.reportLapse(latest, choice?.retake ?? {});
  }

  /**
   * An edit can give a step back a key under which it once had another take. Its current take was chosen later, so it
   * stays if it was made from the same inputs.
   */
  private takeToKeep(choice: TakeChosen | undefined): StoredTake | undefined {
    const { history } = this.run.journal;
    const current = history.currentTake(this.path);
    if (!current || current.retake?.id === choice?.retake?.id) return undefined;
    return this.targets.some((target) => history.takes.fits(current, this.baseKeysOf(target)))
      ? current
      : undefined;
  }

  private async goBack(number: number): Promise<void> {
    const { path, execution, run } = this;
    const { takes } = run.journal.history;
    const take = takes.of(path)[number - 1];
    const target = take && this.step.callees.find((each) => takes.fits(take, this.baseKeysOf(each)));
    if (take && target) {
      const key = keyWithRetake(execution.baseKeyOf(target), take.retake?.id);
      return this.record({ retake: take.retake, use: { take: number, key } });
    }
    run.notice(`Take ${number} of ${path} is not used, since the step's inputs have changed.`, path);
    await this.record({ retake: execution.retake });
  }

  /**
   * Follows an edit that has changed the step's key. If a take was chosen earlier for this agent and these inputs, under
   * another key or id, the step gets that take. Otherwise its latest take is carried over.
   */
  private async followEdit(latest: Retake | undefined): Promise<void> {
    const { history } = this.run.journal;
    // A handler's call has no takes of its own, and a step that has begun its plain call finishes it.
    if (!latest && (history.callerOf(this.path) !== this.path || this.hasCall())) return;

    const retakes = history.takes.retakes.get(await this.fingerprint());
    const earlier = await claimSubstitute(this.run, this.path, retakes);
    if (earlier) await this.record({ retake: earlier.retake });
    else if (latest) await this.carryOver(latest);
    if (earlier && latest) this.reportLapse(latest, earlier.retake);
  }

  /**
   * If the step's inputs are still the same, it keeps its take. Otherwise each of the take's changes holds as long as
   * the input that it alters is the same.
   */
  private async carryOver(latest: Retake): Promise<void> {
    const inputs = await this.inputHashes();
    if (hashOf(inputs) === hashOf(latest.inputs)) return this.record({ retake: latest });

    const [target] = this.targets as [Target];
    const isSame = (name: string): boolean => inputs[name] === latest.inputs[name];
    // An input that the step does not give may be made from any of those that it gives.
    const isGiven = (name: string): boolean => Object.hasOwn(inputs, name);
    const set = Object.entries(latest.set ?? {}).filter(
      ([name]) => isSame(name) && (isGiven(name) || !target.agent.buildPayload),
    );
    const readers = this.execution.inputsReadingNote(target);
    const keepsNote = (readers.length > 0 ? readers : ["prompt"]).every(
      (name) => isGiven(name) && isSame(name),
    );
    const kept = {
      set: set.length > 0 ? Object.fromEntries(set) : undefined,
      note: keepsNote ? latest.note : undefined,
      noPaths: latest.noPaths,
    };

    this.reportLapse(latest, kept);
    if (kept.set || kept.note !== undefined) await this.record({ retake: this.newRetake(kept, inputs) });
  }

  private reportLapse({ set = {}, note }: TakeChanges, kept: TakeChanges): void {
    const names = Object.keys(set).filter((name) => !Object.hasOwn(kept.set ?? {}, name));
    const lapsed = names.map((name) => `the value set for "${name}"`);
    if (note !== undefined && note !== kept.note) lapsed.push("the note");
    if (lapsed.length === 0) return;
    const verb = lapsed.length === 1 ? "has" : "have";
    this.run.notice(`The input of ${this.path} has changed, so ${listOf(lapsed)} ${verb} lapsed.`, this.path);
  }

  private newRetake({ set, note, noPaths }: TakeChanges, inputs: InputHashes): Retake {
    const number = this.run.journal.history.takes.of(this.path).length + 1;
    return compact({ id: randomBytes(6).toString("hex"), number, set, note, noPaths, inputs });
  }

  private async record(choice: Pick<TakeChosen, "retake" | "use">): Promise<void> {
    const fingerprint = await this.fingerprint();
    const keys = this.step.callees.flatMap((target) => this.baseKeysOf(target));
    this.run.journal.append({ type: "take.chosen", step: this.path, keys, fingerprint, ...choice });
    this.execution.retake = choice.retake;
  }

  /** Today's key, and any under which an earlier release stored a take of the same inputs. */
  private baseKeysOf(target: Target): string[] {
    const stored = this.run.journal.history.takes.of(this.path).flatMap(({ keys }) => keys);
    const former = this.execution.formerKeysOf(target).filter((key) => stored.includes(key));
    return [...new Set([this.execution.baseKeyOf(target), ...former])];
  }

  private hasResult(): boolean {
    const { history } = this.run.journal;
    return this.targets.some((target) =>
      this.baseKeysOf(target).some((key) => history.success(this.path, key)),
    );
  }

  private hasCall(): boolean {
    const { calls } = this.run.journal.history;
    return this.step.callees.some((target) =>
      calls.of(this.path, this.execution.keyOf(target)).some(({ end }) => end?.status !== "failed"),
    );
  }

  private async fingerprint(): Promise<string> {
    return fingerprintOf(this.targets[0] as Target, await this.inputHashes());
  }

  private inputHashes(): Promise<InputHashes> {
    this.inputs ??= inputHashesOf(this.run, this.execution, this.targets[0] as Target);
    return this.inputs;
  }
}
