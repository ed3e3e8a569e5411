import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { CostTotal, JournalRecord, NewRun, RunStatus } from "@replicate-agent/engine";
import { costsOf } from "@replicate-agent/engine/internal";
import type { LogEntry } from "../log-entries.js";
import { isJournalRecord } from "../log-entries.js";
import type { LogChunk, LogTail, PackedEntry } from "../protocol.js";
import { createJson, damaged, namesIn, readJson, remove, replaceJson } from "./disk.js";
import { Lease } from "./lease.js";

/** A longer entry is written to a file, and the log holds a reference to that file. */
const MAX_INLINE_CHARACTERS = 8000;

/**
 * The state of a run when it last stopped, as stored in `rest.json`. A run that is running or was interrupted has no
 * summary.
 */
export interface StopSummary {
  readonly status: RunStatus;
  readonly updatedAt: number;
  readonly costs: readonly CostTotal[];
}

/**
 * One run in the shared folder. Its log is kept in files that never change, each named after the index of its first
 * chunk.
 */
export class RunFolder {
  readonly lease: Lease;

  constructor(
    readonly id: string,
    private readonly dir: string,
  ) {
    this.lease = new Lease(this.path("holders"));
  }

  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  head(): Promise<(NewRun & { readonly createdAt: number }) | undefined> {
    return readJson(this.path("run.json"));
  }

  stopSummary(): Promise<StopSummary | undefined> {
    return readJson(this.path("rest.json"));
  }

  async markStopped(status: RunStatus): Promise<void> {
    const stopSummary: StopSummary = {
      status,
      updatedAt: Date.now(),
      costs: costsOf(this.id, await this.records()),
    };
    await this.removeSecrets();
    await replaceJson(this.path("rest.json"), stopSummary);
    await remove(this.path("copies"));
  }

  clearStopSummary(): Promise<void> {
    return remove(this.path("rest.json"));
  }

  removeSecrets(): Promise<void> {
    return remove(this.path("secret"));
  }

  /** Returns how many chunks of the log are in the folder. */
  async length(): Promise<number> {
    const last = (await this.numbersIn("log")).at(-1);
    return last === undefined ? 0 : last + (await this.segment(last)).length;
  }

  /** Writes chunks to the log. Returns false if another process has already written at that index. */
  async write({ from, batches: chunks }: LogTail): Promise<boolean> {
    return chunks.length === 0 || createJson(this.path("log", `${from}.json`), chunks);
  }

  /**
   * Copies the journal records of a chunk that is so far only in Temporal, in case Temporal's history is lost before
   * the chunk is archived.
   */
  async copy(index: number, entries: readonly PackedEntry[]): Promise<void> {
    const kept = entries.filter((entry) =>
      "file" in entry ? entry.type === "large" : isJournalRecord(entry),
    );
    if (kept.length > 0) await createJson(this.path("copies", `${index}.json`), kept);
  }

  /** Returns the chunks after the archived part of the log, as far as they can be rebuilt from the copies. */
  async copied(): Promise<LogTail> {
    const from = await this.length();
    const indexes = new Set(await this.numbersIn("copies"));
    const end = ([...indexes].at(-1) ?? -1) + 1;
    const chunks: LogChunk[] = [];
    for (let index = from; index < end; index += 1) {
      const path = this.path("copies", `${index}.json`);
      const entries = indexes.has(index) ? await readJson<PackedEntry[]>(path) : undefined;
      chunks.push({ entries: entries ?? [] });
    }
    return { from, batches: chunks };
  }

  /**
   * Returns the chunks that follow the first `chunksRead`: the archived chunks up to the start of `tail`, and then
   * the chunks of `tail`. The given participant's own chunks are returned empty.
   */
  async read(chunksRead: number, tail?: LogTail, participantId?: string): Promise<LogEntry[][]> {
    const end = tail?.from ?? Infinity;
    const chunks: LogChunk[] = [];
    const starts = chunksRead < end ? await this.numbersIn("log") : [];
    for (const [index, start] of starts.entries()) {
      if (start >= end || (starts[index + 1] ?? Infinity) <= chunksRead) continue;
      if (start > chunksRead + chunks.length) break;
      for (const chunk of (await this.segment(start)).slice(Math.max(0, chunksRead - start), end - start))
        chunks.push(chunk);
    }
    if (chunksRead + chunks.length < (tail?.from ?? starts.at(-1) ?? 0))
      throw damaged(this.path("log"), "lacks a part");
    const unpacked: LogEntry[][] = [];
    for (const { by, entries } of [...chunks, ...(tail?.batches ?? [])]) {
      const others = participantId && by === participantId ? [] : entries;
      unpacked.push((await Promise.all(others.map((entry) => this.unpack(entry)))).flat());
    }
    return unpacked;
  }

  private async records(): Promise<JournalRecord[]> {
    return (await this.read(0)).flat().filter(isJournalRecord);
  }

  async pack(entry: LogEntry): Promise<PackedEntry> {
    const isSecret = entry.type === "pass.secrets";
    if (!isSecret && JSON.stringify(entry).length <= MAX_INLINE_CHARACTERS) return entry;
    const packed = { type: isSecret ? "secret" : "large", file: `${randomUUID()}.json` } as const;
    await createJson(this.path(packed.type, packed.file), entry);
    return packed;
  }

  /**
   * Reads an entry that may be in a file. A missing secret is not an error, because secrets are removed when their
   * pass ends.
   */
  private async unpack(entry: PackedEntry): Promise<LogEntry[]> {
    if (!("file" in entry)) return [entry];
    const path = this.path(entry.type, entry.file);
    const unpacked = await readJson<LogEntry>(path);
    if (!unpacked && entry.type === "large") throw damaged(path, "is missing");
    return unpacked ? [unpacked] : [];
  }

  private async numbersIn(dir: "log" | "copies"): Promise<number[]> {
    const names = await namesIn(this.path(dir));
    return names
      .map((name) => Number.parseInt(name, 10))
      .filter(Number.isInteger)
      .sort((a, b) => a - b);
  }

  private async segment(start: number): Promise<LogChunk[]> {
    return (await readJson<LogChunk[]>(this.path("log", `${start}.json`))) ?? [];
  }
}
