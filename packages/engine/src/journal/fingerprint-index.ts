import type { StepOutline } from "./outline.js";

/** Something that a step has done in place of its plain call: it has chosen another take, or gone to its fallback. */
export interface Substitute {
  /** It stays the same when another step takes the substitute over. */
  readonly id: string;
  readonly step: string;
  /** The workflow's steps, by static path, as they were defined at the time. */
  readonly outlineSteps: ReadonlyMap<string, StepOutline>;
}

/**
 * Finds substitutes by their step's fingerprint, which is a hash of its agent and its inputs. The table of calls cannot
 * find their results after an edit, since those did not come from the request that the step sends first.
 */
export class FingerprintIndex<Entry extends Substitute> {
  private readonly byFingerprint = new Map<string, Map<string, Entry>>();
  /** The step that has each substitute, by the fingerprint and the id. */
  private readonly holders = new Map<string, string>();

  get isEmpty(): boolean {
    return this.byFingerprint.size === 0;
  }

  /** Gives each step's latest substitute for this fingerprint, by step. */
  get(fingerprint: string): ReadonlyMap<string, Entry> {
    return this.byFingerprint.get(fingerprint) ?? new Map();
  }

  /** Adds a substitute, and takes it from the step that had it before. */
  add(fingerprint: string, entry: Entry): void {
    const { id, step } = entry;
    const former = this.holders.get(`${fingerprint} ${id}`);
    if (former !== undefined && this.get(fingerprint).get(former)?.id === id)
      this.remove(fingerprint, former);
    this.holders.set(`${fingerprint} ${id}`, step);
    const entries = this.byFingerprint.get(fingerprint) ?? new Map<string, Entry>();
    this.byFingerprint.set(fingerprint, entries.set(step, entry));
  }

  remove(fingerprint: string, step: string): void {
    this.byFingerprint.get(fingerprint)?.delete(step);
  }
}
