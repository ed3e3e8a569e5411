import type { CallState } from "./call-history.js";
import { LazyMap } from "./lazy-map.js";
import type { StepOutline } from "./records.js";
import { withoutIndexes } from "./step-path.js";

/**
 * The calls of a run's earlier passes, by what they asked. After an edit that leaves a step's request as it was, such
 * as a new id or a reformatted function, the step takes its old call over and does not buy the same again.
 */
export class SpareCalls {
  private readonly byRequest = new LazyMap<Set<CallState>>();
  private outline: readonly StepOutline[] = [];
  /** Whether the step at each place is a group. */
  private places: Map<string, boolean> | undefined;

  add(call: CallState): void {
    const { request } = call.intent.sample;
    this.byRequest.set(request, (this.byRequest.get(request) ?? new Set<CallState>()).add(call));
  }

  delete(call: CallState): void {
    this.byRequest.get(call.intent.sample.request)?.delete(call);
  }

  setOutline(outline: readonly StepOutline[]): void {
    this.outline = outline;
    this.places = undefined;
  }

  /** The step's own, latest first, and then those of steps that the workflow no longer has. */
  candidates(step: string, request: string): CallState[] {
    const calls = [...(this.byRequest.get(request) ?? [])];
    const own = calls.filter(({ intent }) => intent.step === step).reverse();
    return [...own, ...calls.filter(({ intent }) => this.isGone(intent.step))];
  }

  /** What a handler or a model calls is in no outline, so a path counts only as far as the first step that is no group. */
  private isGone(path: string): boolean {
    this.places ??= new Map(placesIn(this.outline, ""));
    let place = "";
    for (const id of withoutIndexes(path).split("/")) {
      const isGroup = this.places.get(place + id);
      if (!isGroup) return isGroup === undefined;
      place += `${id}/`;
    }
    return true;
  }
}

function placesIn(steps: readonly StepOutline[], prefix: string): [string, boolean][] {
  return steps.flatMap(({ id, steps: inner }) => [
    [prefix + id, inner !== undefined],
    ...placesIn(inner ?? [], `${prefix}${id}/`),
  ]);
}
