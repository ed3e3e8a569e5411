import { LazyMap } from "./lazy-map.js";
import type { Sample } from "./records.js";

/** Numbers the steps that make the same request, and gives a step the same number each time. */
export class Samples {
  private readonly byRequest = new LazyMap<{ steps: Map<string, number>; used: Set<number>; next: number }>();

  take(step: string, request: string): Sample {
    const known = this.samplesOf(request);
    while (known.used.has(known.next)) known.next += 1;
    const sample = { request, occurrence: known.steps.get(step) ?? known.next };
    this.note(step, sample);
    return sample;
  }

  note(step: string, { request, occurrence }: Sample): void {
    const known = this.samplesOf(request);
    known.steps.set(step, occurrence);
    known.used.add(occurrence);
  }

  /** A step in another process has this number. */
  giveUp(step: string, { request }: Sample): void {
    this.samplesOf(request).steps.delete(step);
  }

  private samplesOf(request: string) {
    const known = this.byRequest.get(request) ?? {
      steps: new Map<string, number>(),
      used: new Set<number>(),
      next: 0,
    };
    this.byRequest.set(request, known);
    return known;
  }
}
