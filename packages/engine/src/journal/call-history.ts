import type { JobHandle, Json } from "@replicate-agent/core";
import type { Settlement } from "../calls/budget.js";
import type { Cost } from "../compiler/pricing.js";
import { costClassOf, reservedBy, totalCost } from "../compiler/pricing.js";
import { holdsPart } from "../values/codec.js";
import { LazyMap } from "./lazy-map.js";
import type { CallEnded, CallIntended, JournalRecord } from "./records.js";
import { Samples } from "./samples.js";
import { SpareCalls } from "./spare-calls.js";
import { isWithin } from "./step-path.js";

export interface CallState {
  intent: CallIntended & { readonly at: number };
  handle?: JobHandle;
  /** The job was found by a search, and may be another program's. */
  inferred?: boolean;
  /** The job's result with its links, while its files have not been fetched. */
  linked?: Json;
  /** Set once a search has ended in doubt: the jobs that the call may have made. */
  doubts?: readonly string[];
  end?: CallEnded & { readonly at: number };
  /** A step in this pass has made the call or taken it up. Not stored. */
  attended?: boolean;
}

export function changesCost({ type }: { readonly type: string }): boolean {
  return type === "call.intended" || type === "call.dropped" || type === "call.ended";
}

/** What a run's `call.*` records add up to: which calls are open, whose they are, and what they cost. */
export class CallHistory {
  /** Calls that may have a job running, by id. */
  readonly open: LazyMap<CallState> = new LazyMap();
  readonly spares: SpareCalls = new SpareCalls();
  readonly samples: Samples = new Samples();
  /** The highest measured cost of one call, by `costClassOf`. */
  readonly dearest: LazyMap<number> = new LazyMap();
  /** The same for calls that failed and were charged. They raise what the next reserves, but do not measure a success. */
  readonly dearestFailure: LazyMap<number> = new LazyMap();
  private spentNanos = 0;
  private unpriced = 0;

  /** The calls that are open or have succeeded. */
  private readonly usable = new LazyMap<CallState>();
  private readonly settlements = new LazyMap<Settlement>();
  /** Each step's calls since it last had an outcome. */
  private readonly attempts = new LazyMap<Set<CallState>>();

  apply(record: JournalRecord): void {
    switch (record.type) {
      case "call.intended":
        this.begin(record);
        break;
      case "call.started":
        Object.assign(this.open.get(record.call) ?? {}, { handle: record.handle, inferred: record.inferred });
        break;
      case "call.linked":
        Object.assign(this.open.get(record.call) ?? {}, { linked: record.result });
        break;
      case "call.doubted":
        Object.assign(this.open.get(record.call) ?? {}, { doubts: record.jobs });
        break;
      case "call.dropped":
        this.close(record.call);
        break;
      case "call.moved":
        this.move(record);
        break;
      case "call.cached":
        this.samples.note(record.step, record.sample);
        break;
      case "call.ended":
        this.count(record);
        // A canceled call does not use up an attempt.
        this.close(record.call, record.status === "canceled" ? undefined : record);
    }
  }

  /** The calls that a step has made, with this definition and these values, since it last had an outcome. */
  of(step: string, key: string): CallState[] {
    return [...(this.attempts.get(step) ?? [])].filter(({ intent }) => intent.key === key);
  }

  hasAny(step: string): boolean {
    return this.attempts.has(step);
  }

  /** The calls of every step that has had no outcome since. */
  unsettled(): CallState[] {
    return [...this.attempts.values()].flatMap((calls) => [...calls]);
  }

  /** What the open calls have reserved, in nanodollars. */
  reservedNanos(): number {
    return [...this.open.values()].reduce((sum, { intent }) => sum + intent.reserved, 0);
  }

  /** What the run has cost, with the calls in flight. */
  cost(): Cost {
    const open = Array.from(this.open.values(), ({ intent }) => reservedBy(intent));
    return totalCost([{ nanos: this.spentNanos, unpriced: this.unpriced }, ...open]);
  }

  /** What a budget is to count for a call: its reservation for as long as it is open. */
  settlementOf({ call, reserved }: Pick<CallIntended, "call" | "reserved">): Settlement {
    return this.settlements.get(call) ?? { nanos: this.open.has(call) ? reserved : 0, measured: false };
  }

  /** The calls so far are those of earlier passes, which a step may take over. */
  beginPass(): void {
    for (const call of this.usable.values()) this.spares.add(call);
  }

  /** After an outcome the step starts afresh, so a resume tries a failed step again. */
  forgetEnded(step: string): void {
    const calls = this.attempts.get(step);
    if (!calls) return;
    for (const call of calls) if (call.end) calls.delete(call);
    if (calls.size === 0) this.attempts.delete(step);
  }

  /** Calls that no step has concluded from stay with their step: they are paid for, and nobody has seen them. */
  redraw(steps: readonly string[]): void {
    for (const [call, state] of this.usable) {
      if (!isWithin(state.intent.step, steps)) continue;
      this.usable.delete(call);
      this.spares.delete(state);
    }
  }

  /** No step may reuse a call whose answer holds this file or mark. */
  discard(part: string): void {
    for (const [call, state] of this.usable) {
      if (state.end?.status !== "succeeded" || !holdsPart(state.end.value, part)) continue;
      this.usable.delete(call);
      this.spares.delete(state);
      this.attempts.get(state.intent.step)?.delete(state);
    }
  }

  private count({ call, status, cost, measured = false }: CallEnded): void {
    const nanos = cost ?? 0;
    this.spentNanos += nanos;
    if (cost === null) this.unpriced += 1;
    const intent = this.open.get(call)?.intent;
    const dearest = measured ? this.dearest : status === "failed" && this.dearestFailure;
    if (intent && dearest)
      dearest.set(costClassOf(intent), Math.max(nanos, dearest.get(costClassOf(intent)) ?? 0));
    this.settlements.set(call, { nanos, measured });
  }

  private begin(intent: CallState["intent"]): void {
    this.close(intent.call);
    const state = { intent };
    this.open.set(intent.call, state);
    this.usable.set(intent.call, state);
    this.assign(state);
  }

  private move({ call, step, key, attempt }: Pick<CallIntended, "call" | "step" | "key" | "attempt">): void {
    const state = this.usable.get(call);
    if (!state) return;
    this.spares.delete(state);
    this.attempts.get(state.intent.step)?.delete(state);
    state.intent = { ...state.intent, step, key, attempt };
    this.assign(state);
  }

  private assign(state: CallState): void {
    const { intent } = state;
    this.attempts.set(intent.step, (this.attempts.get(intent.step) ?? new Set<CallState>()).add(state));
    this.samples.note(intent.step, intent.sample);
  }

  private close(call: string, end?: CallState["end"]): void {
    const state = this.open.get(call);
    if (!state) return;
    this.open.delete(call);
    if (end?.status !== "succeeded") this.usable.delete(call);
    this.spares.delete(state);
    if (end) state.end = end;
    else this.attempts.get(state.intent.step)?.delete(state);
  }
}
