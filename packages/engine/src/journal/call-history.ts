import type { JobHandle, Json } from "@replicate-agent/core";
import { failureClassOf } from "../values/budget-rule.js";
import { holdsPart } from "../values/codec.js";
import type { Cost, CostBasis, Settlement } from "../values/money.js";
import { basisOf, totalCost } from "../values/money.js";
import { costClassOf, reservedBy } from "../values/prices.js";
import { Occurrences } from "./occurrences.js";
import type { StepOutline } from "./outline.js";
import type { CallEnded, CallIntended, CallMoved, JournalRecord } from "./records.js";
import { isWithin } from "./step-path.js";

/** What the journal says about one call. */
export interface CallState {
  readonly intent: CallIntended & { readonly at: number };
  /** The workflow's steps, by static path, as they were defined when the call's step made it or took it over. */
  readonly outlineSteps: ReadonlyMap<string, StepOutline>;
  readonly handle?: JobHandle;
  /** The job was found by a search, and may be another program's. */
  readonly inferred?: boolean;
  /** The job's result with the links to its files, recorded before the files are fetched. */
  readonly linked?: Json;
  /** The jobs that the call may have started. It is set once a search for the job has been inconclusive. */
  readonly doubts?: readonly string[];
  readonly end?: CallEnded & { readonly at: number };
}

export function changesCost({ type }: { readonly type: string }): boolean {
  return type === "call.intended" || type === "call.dropped" || type === "call.ended";
}

/** The part of a run's history that is about calls: which are open, which steps have them, and what they cost. */
export class CallHistory {
  /** The calls that may have a job running, by id. */
  readonly open: Map<string, CallState> = new Map();
  /** The highest measured cost of one call by `costClassOf`, and of one failure by `failureClassOf`. */
  readonly dearest: Map<string, number> = new Map();
  readonly occurrences: Occurrences = new Occurrences();

  private spentNanos = 0;
  private unpriced = 0;
  private paid = 0;
  private readonly known = { billed: 0, computed: 0 };
  /** The calls that are open or have succeeded, by id. */
  private readonly usable = new Map<string, CallState>();
  /** The usable calls from earlier passes that this pass has not yet taken over or ended, by request. */
  private readonly earlier = new Map<string, Set<CallState>>();
  private readonly settlements = new Map<string, Settlement>();
  /** Each step's calls since it last had an outcome. */
  private readonly attempts = new Map<string, Set<CallState>>();

  /** @param outlineSteps The workflow's steps as of this record. */
  apply(record: JournalRecord, outlineSteps: CallState["outlineSteps"]): void {
    switch (record.type) {
      case "call.intended":
        this.begin({ intent: record, outlineSteps });
        break;
      case "call.started":
        update(this.open.get(record.call), { handle: record.handle, inferred: record.inferred });
        break;
      case "call.linked":
        update(this.open.get(record.call), { linked: record.result });
        break;
      case "call.doubted":
        update(this.open.get(record.call), { doubts: record.jobs });
        break;
      case "call.dropped":
        this.close(record.call);
        break;
      case "call.moved":
        this.move(record, outlineSteps);
        break;
      case "call.cached":
        this.occurrences.assign(record.step, record.sample);
        break;
      case "call.ended":
        this.count(record);
        // A canceled call does not use up an attempt.
        this.close(record.call, record.status === "canceled" ? undefined : record);
    }
  }

  /** The calls that a step has made under this key since it last had an outcome. */
  of(step: string, key: string): CallState[] {
    return [...(this.attempts.get(step) ?? [])].filter(({ intent }) => intent.key === key);
  }

  hasAny(step: string): boolean {
    return this.attempts.has(step);
  }

  /** The calls of every step that has had no outcome since it made them. */
  unsettled(): CallState[] {
    return [...this.attempts.values()].flatMap((calls) => [...calls]);
  }

  /** The calls of earlier passes with this request that are open or have succeeded, oldest first. */
  earlierWith(request: string): CallState[] {
    return [...(this.earlier.get(request) ?? [])];
  }

  reservedNanos(): number {
    return [...this.open.values()].reduce((sum, { intent }) => sum + intent.reserved, 0);
  }

  /** What the run has cost, with the calls in flight. */
  cost(open: Iterable<CallState> = this.open.values()): Cost {
    const reserved = Array.from(open, ({ intent }) => reservedBy(intent));
    return totalCost([{ nanos: this.spentNanos, unpriced: this.unpriced }, ...reserved]);
  }

  costBasis(): CostBasis | undefined {
    return basisOf([{ nanos: this.spentNanos + this.reservedNanos(), ...this.known }]);
  }

  /** How many calls were not surely free, with those in flight. */
  paidCalls(open: readonly CallState[] = [...this.open.values()]): number {
    return this.paid + open.length;
  }

  /** Gives the amount that a budget counts for a call. While the call is open, the amount is its reservation. */
  settlementOf({ call, reserved }: Pick<CallIntended, "call" | "reserved">): Settlement {
    const isOpen = this.open.has(call);
    return this.settlements.get(call) ?? { nanos: isOpen ? reserved : 0, measured: false, isPaid: isOpen };
  }

  /** All calls so far become calls of earlier passes. */
  beginPass(): void {
    for (const call of this.usable.values()) addTo(this.earlier, call.intent.sample.request, call);
  }

  /** Forgets the ended calls of a step that has had an outcome, so that a resume tries a failed step again. */
  forgetEnded(step: string): void {
    const calls = this.attempts.get(step);
    if (!calls) return;
    for (const call of calls) if (call.end) calls.delete(call);
    if (calls.size === 0) this.attempts.delete(step);
  }

  /**
   * Prevents reuse of the calls within these steps. A call whose step has had no outcome yet stays with that step,
   * since the call is paid for and nobody has seen its answer.
   */
  invalidate(staticPaths: readonly string[]): void {
    for (const call of this.usable.values())
      if (isWithin(call.intent.step, staticPaths)) this.makeUnusable(call);
  }

  /** Prevents reuse of every call whose answer contains `part`, which is a file's SHA-256 or a secret's mark. */
  discard(part: string): void {
    for (const call of this.usable.values()) {
      if (call.end?.status !== "succeeded" || !holdsPart(call.end.value, part)) continue;
      this.makeUnusable(call);
      this.attempts.get(call.intent.step)?.delete(call);
    }
  }

  private count({ call, status, cost, basis, measured = false }: CallEnded): void {
    const nanos = cost ?? 0;
    this.spentNanos += nanos;
    if (cost === null) this.unpriced += 1;
    if (cost !== 0) this.paid += 1;
    if (basis) this.known[basis] += nanos;
    const hasFailed = status === "failed" && nanos > 0;
    this.settlements.set(call, { nanos, measured, hasFailed, isPaid: cost !== 0 });

    const intent = this.open.get(call)?.intent;
    if (!intent || !(measured || hasFailed)) return;
    const costClass = measured ? costClassOf(intent) : failureClassOf(costClassOf(intent));
    this.dearest.set(costClass, Math.max(nanos, this.dearest.get(costClass) ?? 0));
  }

  private begin(call: CallState): void {
    const id = call.intent.call;
    this.close(id);
    this.open.set(id, call);
    this.usable.set(id, call);
    this.assign(call);
  }

  private move({ call: id, step, key, attempt }: CallMoved, outlineSteps: CallState["outlineSteps"]): void {
    const call = this.usable.get(id);
    if (!call) return;
    this.removeFromEarlier(call);
    this.attempts.get(call.intent.step)?.delete(call);
    update(call, { intent: { ...call.intent, step, key, attempt }, outlineSteps });
    this.assign(call);
  }

  private assign(call: CallState): void {
    addTo(this.attempts, call.intent.step, call);
    this.occurrences.assign(call.intent.step, call.intent.sample);
  }

  private close(id: string, end?: CallState["end"]): void {
    const call = this.open.get(id);
    if (!call) return;
    this.open.delete(id);
    if (end?.status === "succeeded") this.removeFromEarlier(call);
    else this.makeUnusable(call);
    if (end) update(call, { end });
    else this.attempts.get(call.intent.step)?.delete(call);
  }

  private makeUnusable(call: CallState): void {
    this.usable.delete(call.intent.call);
    this.removeFromEarlier(call);
  }

  private removeFromEarlier(call: CallState): void {
    this.earlier.get(call.intent.sample.request)?.delete(call);
  }
}

/** A call is updated in place, so that code which is waiting for it sees what the next record says. */
function update(call: CallState | undefined, fields: Partial<CallState>): void {
  if (call) Object.assign(call, fields);
}

function addTo<T>(sets: Map<string, Set<T>>, key: string, item: T): void {
  sets.set(key, (sets.get(key) ?? new Set<T>()).add(item));
}
