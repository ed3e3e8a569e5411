import type { RunStore } from "@replicate-agent/engine";

/**
 * A list in the store that only grows, and on whose order all processes agree. Each entry is a claim on its position,
 * which a store gives only once.
 */
export class Ledger<Entry> {
  private readonly entries: Entry[] = [];

  constructor(
    private readonly store: RunStore,
    private readonly name: string,
  ) {}

  async read(): Promise<readonly Entry[]> {
    for (;;) {
      const { length } = this.entries;
      const claimant = await this.store.claimant(this.positionOf(length));
      if (claimant === undefined) return this.entries;
      this.entries[length] = JSON.parse(claimant)[1];
    }
  }

  /**
   * Adds the entry that `decide` gives for the list as it stands, with no other entry in between. `decide` may be asked
   * again, and may give nothing or throw.
   */
  async append(decide: (entries: readonly Entry[]) => Entry | undefined): Promise<void> {
    for (;;) {
      const entries = await this.read();
      const [position, entry] = [this.positionOf(entries.length), decide(entries)];
      if (entry === undefined || (await this.store.claim(position, JSON.stringify([position, entry]))))
        return;
    }
  }

  private positionOf(index: number): string {
    return `ledger ${this.name} ${index}`;
  }
}
