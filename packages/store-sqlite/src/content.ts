import type { Database } from "./database.js";
import { type Content, hashesOfBeginnings, holdsReferences, unpack } from "./packing.js";

/** A text of this many characters may be stored as the continuation of another, from a multiple of `STEP` characters on. */
const LONG_TEXT = 4096;
const STEP = 1024;

interface ContentRow {
  readonly base: string | null;
  readonly json: string;
}

/**
 * The table of large values, and of what refers to each. An owner is a run, or a value that holds another. The methods
 * that write must be called inside a transaction.
 */
export class ContentTable {
  constructor(private readonly database: Database) {}

  /** Stores those of the values that are new, and records that the owner refers to them all. */
  add(owner: string, parts: readonly Content[]): void {
    for (const part of parts) {
      if (!this.refer(owner, part.hash) || this.has(part.hash)) continue;
      if ("text" in part) this.addText(part.hash, part.text);
      else {
        this.insert(part.hash, null, part.json);
        this.add(part.hash, part.parts);
      }
    }
  }

  /**
   * Makes a function that loads values by their hashes. It reads each value once, so records that refer to the same
   * value share its memory.
   */
  loader(missing: () => Error): (hash: string) => unknown {
    const loaded = new Map<string, unknown>();
    const load = (hash: string): unknown => {
      const unread: (ContentRow & { readonly hash: string })[] = [];
      for (let next: string | null = hash; next !== null && !loaded.has(next); ) {
        const row: ContentRow | undefined = this.database.get(
          "SELECT base, json FROM content WHERE hash = ?",
          next,
        );
        if (!row) throw missing();
        unread.push({ hash: next, base: row.base, json: row.json });
        next = row.base;
      }
      for (const { hash: own, base, json } of unread.reverse()) {
        const value = this.database.parse(json);
        if (typeof value === "string") loaded.set(own, base === null ? value : loaded.get(base) + value);
        else loaded.set(own, holdsReferences(json) ? unpack(value, load) : value);
      }
      return loaded.get(hash);
    };
    return load;
  }

  /** Removes an owner's references, and the values that nothing else refers to. */
  removeOwner(owner: string): void {
    const orphans = this.heldOnlyBy([owner]);
    for (const each of [owner, ...orphans])
      this.database.run("DELETE FROM content_refs WHERE owner = ?", each);
    for (const hash of orphans) this.database.run("DELETE FROM content WHERE hash = ?", hash);
  }

  /** The size of the values that removing these owners would remove. */
  bytesHeldOnlyBy(owners: readonly string[]): number {
    const sql = `SELECT total(octet_length(json)) AS bytes FROM content WHERE hash IN (SELECT value FROM json_each(?))`;
    return this.database.get<{ bytes: number }>(sql, JSON.stringify(this.heldOnlyBy(owners)))?.bytes ?? 0;
  }

  private heldOnlyBy(owners: readonly string[]): string[] {
    const orphans: string[] = [];
    /** How many of each value's owners are going. */
    const going = new Map<string, number>();
    const hasOtherOwner = (hash: string): boolean =>
      this.database.get(
        "SELECT 1 FROM content_refs WHERE hash = ? LIMIT 1 OFFSET ?",
        hash,
        going.get(hash) ?? 0,
      ) !== undefined;

    for (let level = owners; level.length > 0; ) {
      const referred = level.flatMap((owner) =>
        this.database
          .all<{ hash: string }>("SELECT hash FROM content_refs WHERE owner = ?", owner)
          .map(({ hash }) => hash),
      );
      for (const hash of referred) going.set(hash, (going.get(hash) ?? 0) + 1);
      level = [...new Set(referred)].filter((hash) => !hasOtherOwner(hash));
      for (const hash of level) orphans.push(hash);
    }
    return orphans;
  }

  /**
   * The prompt of a conversation is the prompt before it with more at its end, so storing each whole would take room
   * by the square of the turns. A long text is therefore stored as its longest beginning of whole steps, which a later
   * text can continue, and then its rest. That beginning in turn continues the longest one that is already stored.
   */
  private addText(hash: string, text: string): void {
    const beginnings = text.length >= LONG_TEXT ? hashesOfBeginnings(text, STEP) : [];
    const stored = beginnings.findLastIndex((beginning) => this.has(beginning)) + 1;
    const rows = [
      { hash: beginnings.at(-1), from: stored, to: beginnings.length * STEP },
      { hash, from: beginnings.length, to: text.length },
    ];
    for (const row of rows) {
      const rest = text.slice(row.from * STEP, row.to);
      if (rest !== "")
        this.insert(row.hash as string, beginnings[row.from - 1] ?? null, JSON.stringify(rest));
    }
  }

  private insert(hash: string, base: string | null, json: string): void {
    this.database.run("INSERT INTO content VALUES (?, ?, ?)", hash, base, json);
    if (base !== null) this.refer(hash, base);
  }

  /** Gives false if the owner already referred to the value. */
  private refer(owner: string, hash: string): boolean {
    return this.database.run("INSERT OR IGNORE INTO content_refs VALUES (?, ?)", owner, hash) > 0;
  }

  private has(hash: string): boolean {
    return this.database.get("SELECT 1 FROM content WHERE hash = ?", hash) !== undefined;
  }
}
