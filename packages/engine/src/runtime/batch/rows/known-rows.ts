import type { BatchEntry, JournalRecord } from "../../../journal/records.js";

/** What a batch's journal says about its rows, and about how they were read. */
export class KnownRows {
  /** The folder of every row that the batch has ever had, by identity. */
  readonly folders: Map<string, string> = new Map();
  /**
   * Maps the identity that a row has today to the earlier identity that it keeps, for rows that now read differently.
   */
  readonly aliases: Map<string, string> = new Map();
  /** The encoding of files that are not Unicode. */
  encoding: string | undefined;
  /** The batch was begun by a version that recorded no encoding, and that did not check the names of columns. */
  isLegacy = false;
  private hasOpened = false;

  constructor(records: readonly JournalRecord[] = []) {
    for (const record of records) this.apply(record);
  }

  apply(entry: BatchEntry | JournalRecord): void {
    if (entry.type === "batch.opened") {
      if (!this.hasOpened) this.isLegacy = entry.encoding === undefined;
      this.hasOpened = true;
      this.encoding = entry.encoding ?? this.encoding;
    } else if (entry.type === "batch.grew") {
      for (const row of entry.rows) this.folders.set(...row);
      for (const alias of entry.aliases ?? []) this.aliases.set(...alias);
    }
  }

  has(identity: string): boolean {
    return this.folders.has(identity) || this.aliases.has(identity);
  }
}
