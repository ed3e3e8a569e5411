import { isDeepStrictEqual } from "node:util";
import type { Spend } from "../values/money.js";
import { spendOf, totalCost } from "../values/money.js";
import type { CallState } from "./call-history.js";
import type { Substitute } from "./fingerprint-index.js";
import { FingerprintIndex } from "./fingerprint-index.js";
import type { CallIntended, StepFailed, StepSucceeded } from "./records.js";
import { baseKeyOf, keyWithRetake, retakeIdOf } from "./take-keys.js";
import type { Retake, TakeChosen, TakeRequested } from "./take-records.js";

/** One distinct result of a step that calls an agent or a tool. */
export interface StoredTake {
  readonly number: number;
  /** The latest record of this result. */
  success: StepSucceeded;
  /** The keys that the step has had with this result. An edit that changes no request adds one. */
  readonly keys: string[];
  readonly retake: Retake | undefined;
  /** The call that gave the result. For a handler or a tool-calling loop, it is the last call of a model. */
  readonly call: CallIntended | undefined;
  readonly spend: Spend;
}

interface StepTakes {
  readonly takes: StoredTake[];
  /** The key with which the step last ran. */
  key: string;
  choices?: Map<string, TakeChosen> | undefined;
  request?: TakeRequested;
  /** The calls of the steps inside it, since its last take. */
  innerCalls?: CallState[] | undefined;
  isSkipped?: boolean;
}

/** The part of a run's history that is about takes: those that each step has made, has chosen and has been asked for. */
export class TakeHistory {
  /** Every take of every step, in the order in which they were made. */
  readonly all: StoredTake[] = [];
  /** The latest failure of each step that has not run again since. */
  readonly failures: Map<string, StepFailed> = new Map();
  /** The takes that were asked for and that steps have chosen. */
  readonly retakes: FingerprintIndex<Substitute & { readonly retake: Retake }> = new FingerprintIndex();

  private readonly steps = new Map<string, StepTakes>();
  /** The steps that have not yet acted on their request. */
  private readonly waiting = new Set<string>();
  /** The steps that have acted on their request, and have had no outcome since. */
  private readonly begun = new Set<string>();
  /** The requests whose takes, or the steps that read those, have not all been made. */
  private readonly open = new Set<TakeRequested>();

  /** The paths of the steps that have called something, and were not skipped afterwards. */
  paths(): string[] {
    return [...this.steps].flatMap(([path, { isSkipped }]) => (isSkipped ? [] : [path]));
  }

  of(step: string): readonly StoredTake[] {
    return this.steps.get(step)?.takes ?? [];
  }

  /** Whether any step has been asked for a take that it has not begun. */
  get hasRequests(): boolean {
    return this.waiting.size > 0;
  }

  latestRequest(step: string): TakeRequested | undefined {
    return this.steps.get(step)?.request;
  }

  /** The request that the step has yet to act on. */
  waitingRequest(step: string): TakeRequested | undefined {
    return this.waiting.has(step) ? this.latestRequest(step) : undefined;
  }

  /** Whether the step has been asked for a take, and has neither given it nor failed. */
  isUnfinished(step: string): boolean {
    return this.waiting.has(step) || this.begun.has(step);
  }

  hasChoices(step: string): boolean {
    return this.steps.get(step)?.choices !== undefined;
  }

  choice(step: string, baseKey: string): TakeChosen | undefined {
    return this.steps.get(step)?.choices?.get(baseKey);
  }

  /** The take that the step had been asked for when it last ran. */
  latestRetake(step: string): Retake | undefined {
    const state = this.steps.get(step);
    return state && retakeUnder(state, state.key);
  }

  /** The base keys that the step had when it last ran, as far as the journal shows them. */
  latestKeys(step: string): string[] {
    const keys = this.steps.get(step)?.key.split(",").map(baseKeyOf) ?? [];
    return [...keys, ...(this.choice(step, keys[0] ?? "")?.keys ?? [])];
  }

  /** Whether a take was made from the inputs that give one of these base keys. */
  fits(take: StoredTake, baseKeys: readonly string[]): boolean {
    const hasAny = ({ keys }: StoredTake, wanted: readonly string[]): boolean =>
      keys.some((key) => wanted.includes(baseKeyOf(key)));
    // Two keys that have had the same take stand for the same inputs.
    const alike = this.of(take.success.step).filter((other) => hasAny(other, baseKeys));
    return hasAny(
      take,
      alike.flatMap(({ keys }) => keys.map(baseKeyOf)),
    );
  }

  /** Whether a call was made for a take in whose place its step has chosen another. */
  isReplaced({ step, key }: CallIntended): boolean {
    const choice = this.choice(step, baseKeyOf(key));
    return choice !== undefined && choice.retake?.id !== retakeIdOf(key);
  }

  isOpen(request: TakeRequested): boolean {
    return this.open.has(request);
  }

  request(request: TakeRequested): void {
    this.open.add(request);
    // Going back is free, so it withdraws the requests for new takes of what reads the step.
    if (request.use !== undefined) for (const step of request.outdates ?? []) this.waiting.delete(step);
    for (const step of request.steps) {
      this.stateOf(step).request = request;
      this.waiting.add(step);
    }
  }

  /** Forgets the requests of steps that a complete pass has not reached. */
  dropRequests(): void {
    this.waiting.clear();
    this.begun.clear();
    this.open.clear();
  }

  /** After a pass that was not stopped early, a request stays open only if one of its own steps has failed. */
  closeRequests(): void {
    const hasFailed = (step: string): boolean => this.failures.has(step);
    for (const request of this.open)
      if (!request.steps.some(hasFailed) && !request.outdates?.some(hasFailed)) this.open.delete(request);
  }

  /** Gives each step that has a new path a copy of its takes, and of its choices among them, at that path. */
  copy(newPathOf: (step: string) => string | undefined): void {
    for (const [path, { takes, choices }] of [...this.steps]) {
      const step = newPathOf(path);
      if (step === undefined || this.steps.has(step)) continue;
      const copies = takes.map((take) => ({
        ...take,
        keys: [...take.keys],
        success: { ...take.success, step },
      }));
      this.steps.set(step, { takes: copies, key: "", choices: choices && new Map(choices) });
      this.all.push(...copies);
    }
  }

  /** Gives the success that the step is to replay, if it goes back to an earlier take. */
  choose(record: TakeChosen, outlineSteps: Substitute["outlineSteps"]): StepSucceeded | undefined {
    const { step, keys, fingerprint, retake, use } = record;
    if (retake) this.retakes.add(fingerprint, { id: retake.id, step, outlineSteps, retake });
    else this.retakes.remove(fingerprint, step);

    const state = this.ran(step, keyWithRetake(keys[0] as string, retake?.id));
    state.choices ??= new Map();
    for (const key of keys) state.choices.set(key, record);
    state.innerCalls = undefined;
    if (this.waiting.delete(step)) this.begun.add(step);

    const take = use && state.takes[use.take - 1];
    if (!take) return undefined;
    if (!take.keys.includes(use.key)) take.keys.push(use.key);
    return { ...take.success, key: use.key };
  }

  beginCall({ step, key }: CallIntended): void {
    this.ran(step, key);
  }

  /** Counts the calls of a step inside `step`, such as a handler's call, towards the next take of `step`. */
  addInnerCalls(step: string, calls: readonly CallState[]): void {
    if (calls.length === 0) return;
    const state = this.stateOf(step);
    state.innerCalls ??= [];
    state.innerCalls.push(...calls);
  }

  /** @param ownCalls The calls that the step has made for this result. */
  succeed(success: StepSucceeded, ownCalls: readonly CallState[]): void {
    const { step, key, value } = success;
    this.begun.delete(step);
    this.failures.delete(step);
    if (key === "") return;

    const state = this.ran(step, key);
    const calls = [...(state.innerCalls ?? []), ...ownCalls];
    const call = calls.findLast(({ end }) => end?.status === "succeeded")?.intent;
    state.innerCalls = undefined;

    const isSame = (take: StoredTake): boolean =>
      (take.keys.includes(key) ||
        (take.retake?.id === retakeIdOf(key) && (!call || take.call?.call === call.call))) &&
      isDeepStrictEqual(take.success.value, value);
    const same = state.takes.findLast(isSame);
    if (same) {
      same.success = success;
      if (!same.keys.includes(key)) same.keys.push(key);
      return;
    }

    const take = {
      number: state.takes.length + 1,
      success,
      keys: [key],
      retake: retakeUnder(state, key),
      call,
      spend: spendOf(totalCost(calls.map(spendOfCall))),
    };
    state.takes.push(take);
    this.all.push(take);
  }

  fail(failure: StepFailed): void {
    const { step, key } = failure;
    this.begun.delete(step);
    if (!key) return;
    this.ran(step, key);
    this.failures.set(step, failure);
  }

  skip(step: string): void {
    const state = this.steps.get(step);
    if (state) state.isSkipped = true;
    this.failures.delete(step);
  }

  private ran(step: string, key: string): StepTakes {
    this.failures.delete(step);
    return Object.assign(this.stateOf(step), { key, isSkipped: false });
  }

  private stateOf(step: string): StepTakes {
    const state = this.steps.get(step) ?? { takes: [], key: "" };
    this.steps.set(step, state);
    return state;
  }
}

function retakeUnder({ choices }: StepTakes, key: string): Retake | undefined {
  const [first = ""] = key.split(",");
  const retake = choices?.get(baseKeyOf(first))?.retake;
  return retake?.id === retakeIdOf(first) ? retake : undefined;
}

function spendOfCall({ end }: CallState): Spend {
  return { nanos: end?.cost ?? 0, unpriced: end?.cost === null ? 1 : 0 };
}
