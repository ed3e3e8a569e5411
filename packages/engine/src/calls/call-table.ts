import type { CallState } from "../journal/call-history.js";
import { isRemovedOrEdited } from "../journal/outline.js";
import type { CallKey } from "../journal/records.js";
import { baseKeyOf, retakeIdOf } from "../journal/take-keys.js";
import { readCache } from "./cache.js";
import type { Reply } from "./replies/reply.js";
import { replyIn } from "./replies/reply.js";
import type { RunScope } from "./scopes.js";

/** A call that a step is about to make. */
export interface CallQuery {
  readonly step: string;
  /** The step's key, which also tells whether the call is for a take that was asked for. */
  readonly key: string;
  /** The hash of the request, and then any other that the same request may be stored under. */
  readonly requests: readonly [string, ...string[]];
  readonly usesCache: boolean;
  readonly isChat: boolean;
  /** Whether the step would accept this reply. An earlier answer that it would refuse is not reused. */
  accepts(reply: Reply): boolean;
}

export type CallLookup =
  /** A call in this run's journal, which has succeeded or is still open. */
  | { readonly found: "call"; readonly call: CallState }
  | { readonly found: "cached"; readonly key: CallKey; readonly reply: Reply }
  /** The call has to be made, under this key. */
  | { readonly found: "nothing"; readonly key: CallKey };

/**
 * The table of calls. It finds a call by its request and its occurrence, in widening scopes: first this run's earlier
 * passes, which include the run that it continues, and then the whole store if the cache is on.
 */
export class CallTable {
  /** For each request, the lowest occurrence that this pass has not handed out. */
  private readonly nextOccurrence = new Map<string, number>();

  async find(run: RunScope, query: CallQuery): Promise<CallLookup> {
    const { step, requests, usesCache } = query;
    const call = await this.findEarlier(run, query);
    if (call) return { found: "call", call };

    const key = await this.keyFor(run, query);
    const wantsNewAnswer = retakeIdOf(query.key) !== undefined || run.journal.history.isInvalidated(step);
    for (const request of usesCache && !wantsNewAnswer ? requests : []) {
      const reply = await readCache(run, { ...key, request }, query.isChat);
      if (reply && query.accepts(reply)) return { found: "cached", key, reply };
    }
    return { found: "nothing", key };
  }

  /**
   * A step first looks among its own calls, latest first. It may then take a call of a step that has been removed or
   * edited, or that now has a result from other inputs. It never takes a call whose answer an unchanged step still has,
   * nor that of a take which another step has replaced. A take that was asked for finds only the calls that were made for it.
   */
  private async findEarlier(
    run: RunScope,
    { step, key, requests, accepts }: CallQuery,
  ): Promise<CallState | undefined> {
    const { journal, coordinator, attendedCalls } = run;
    const { calls, outlineSteps, takes } = journal.history;
    const isReleased = (call: CallState): boolean => {
      const current = journal.history.currentTake(call.intent.step);
      if (current && !takes.fits(current, [baseKeyOf(call.intent.key)])) return true;
      return isRemovedOrEdited(call.intent.step, call.outlineSteps, outlineSteps);
    };

    const earlier = requests.flatMap((request) => calls.earlierWith(request));
    const own = earlier.filter(({ intent }) => intent.step === step).reverse();
    const retake = retakeIdOf(key);
    const isOfRetake = ({ intent }: CallState): boolean => retakeIdOf(intent.key) === retake;
    const isChosen = ({ intent }: CallState): boolean => !takes.isReplaced(intent);
    const candidates = retake
      ? [...own.filter(isOfRetake), ...earlier.filter((call) => isOfRetake(call) && isReleased(call))]
      : [...own.filter(isChosen), ...own, ...earlier.filter((call) => isReleased(call) && isChosen(call))];
    for (const call of candidates) {
      const { intent, end } = call;
      const isUsable =
        end?.status === "succeeded" ? accepts(replyIn(journal, end)) : !attendedCalls.has(intent.call);
      if (isUsable && (await coordinator.tryClaim(intent.call, step))) return call;
    }
    return undefined;
  }

  /** Numbers the steps that make the same request, and gives a step the same number in every pass but for a new take. */
  private async keyFor(
    { journal, coordinator }: RunScope,
    { step, key: stepKey, requests: [request], usesCache }: CallQuery,
  ): Promise<CallKey> {
    const { occurrences } = journal.history.calls;
    const nextFree = (): number => {
      let occurrence = this.nextOccurrence.get(request) ?? 0;
      while (occurrences.isUsed({ request, occurrence })) occurrence += 1;
      this.nextOccurrence.set(request, occurrence + 1);
      return occurrence;
    };

    const own = retakeIdOf(stepKey) ? undefined : occurrences.of(step, request);
    let key = { request, occurrence: own ?? nextFree() };
    // Another process may have given the same number to another step, and both would then get one cached answer.
    while (usesCache && !(await coordinator.tryClaim(JSON.stringify(key), step)))
      key = { request, occurrence: nextFree() };
    return key;
  }
}
