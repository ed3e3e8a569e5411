import type { CallKey } from "./records.js";

/** Remembers which occurrence of a request each step has, since steps with identical requests each want their own answer. */
export class Occurrences {
  private readonly byStep = new Map<string, number>();
  private readonly used = new Set<string>();

  assign(step: string, { request, occurrence }: CallKey): void {
    this.byStep.set(`${request} ${step}`, occurrence);
    this.used.add(`${request} ${occurrence}`);
  }

  of(step: string, request: string): number | undefined {
    return this.byStep.get(`${request} ${step}`);
  }

  isUsed({ request, occurrence }: CallKey): boolean {
    return this.used.has(`${request} ${occurrence}`);
  }
}
