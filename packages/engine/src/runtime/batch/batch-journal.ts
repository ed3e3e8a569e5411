import { hash, randomBytes } from "node:crypto";
import { dirname } from "node:path";
import { compact } from "@replicate-agent/core";
import type { Copy } from "../../journal/copy.js";
import { History } from "../../journal/history.js";
import { Journal } from "../../journal/journal.js";
import type { BatchEntry, JournalRecord } from "../../journal/records.js";
import type { NewRun, RunHold, RunStore } from "../../journal/store.js";
import { hasCode } from "../../values/errors.js";
import { Secrets } from "../../values/secrets.js";
import type { RunStatus } from "../../workflow/running/result.js";
import { releasingOnError } from "../open-run.js";
import { badOut, outIsBusy, readMarker, writeMarker } from "./out/marker.js";
import { Names } from "./out/names.js";
import { KnownRows } from "./rows/known-rows.js";
import type { Row, Sheet } from "./rows/sheet.js";
import type { BatchLimits } from "./spending.js";
import type { RowTask } from "./validate-rows.js";

/** The properties of a batch that may not change between its passes. */
export interface BatchIdentity extends Pick<NewRun, "workflow" | "offline"> {
  readonly out: string;
  readonly key: string | undefined;
}

const NO_HOLD: RunHold = {
  append() {},
  sync: async () => {},
  cancelRequested: async () => false,
  release: async () => {},
};

/** A batch's own journal. A process that holds this journal has the sole right to run the batch. */
export class BatchJournal {
  readonly journal: Journal;
  readonly known: KnownRows = new KnownRows();
  /** The folder of every row that the batch has ever had, by identity. */
  readonly folders: ReadonlyMap<string, string> = this.known.folders;
  /** The identity of the row that each edited row continues, by the edited row's identity. */
  readonly continued: Map<string, string> = new Map();
  /** The files that each row's run has in `out`, by the run's id. */
  readonly copies: Map<string, readonly Copy[]> = new Map();
  redos: Omit<Extract<BatchEntry, { type: "batch.redoing" }>, "type"> = { redos: {} };
  private key: string | undefined;
  private readonly written = new Set<string>();

  private constructor(
    readonly id: string,
    readonly out: string,
    private readonly hold: RunHold,
    records: readonly JournalRecord[],
  ) {
    this.journal = new Journal(hold, new History(records), new Secrets(), undefined);
    for (const record of records) this.apply(record);
  }

  /** Takes hold of the batch in `out`, if there is one. */
  static async find(
    store: RunStore,
    { out, workflow, offline, key }: BatchIdentity,
    isReadOnly?: boolean,
  ): Promise<BatchJournal | undefined> {
    const marker = await readMarker(out);
    if (!marker) return undefined;

    const stored = await store.get(marker.batch);
    const refuse = (problem: string, remedy: string): Error =>
      badOut(`The batch in ${out} ${problem}. ${remedy}, or choose another folder to start anew.`);
    if (!stored) {
      const origin = marker.stateDir === undefined ? "" : `, which was ${marker.stateDir}`;
      throw refuse(
        "is not in this state folder, so every row would be bought again",
        `Use the one that it began with${origin}`,
      );
    }
    if (stored.workflow !== workflow) throw refuse(`is of "${stored.workflow}"`, "Run that workflow");
    if (stored.offline !== offline) {
      throw stored.offline
        ? refuse("is offline, and this one is real", "Stay offline")
        : refuse("is real, and this one is offline", "Run it for real");
    }

    const batchJournal = await BatchJournal.hold(store, stored.id, out, isReadOnly);
    if (batchJournal.key === key) return batchJournal;
    await batchJournal.release();
    const way = batchJournal.key === undefined ? "content" : `the key "${batchJournal.key}"`;
    throw refuse(`matches its rows by ${way}, and would otherwise buy them all again`, "Keep to that");
  }

  /** A journal that is read-only takes no hold, so it leaves the store as it is, even while a pass is running. */
  static async hold(store: RunStore, id: string, out: string, isReadOnly?: boolean): Promise<BatchJournal> {
    if (isReadOnly) return new BatchJournal(id, out, NO_HOLD, await store.records(id));
    const hold = await store.hold(id).catch((error) => {
      throw hasCode(error, "run_held") ? outIsBusy(out) : error;
    });
    return releasingOnError(hold, async () => new BatchJournal(id, out, hold, await store.records(id)));
  }

  static async begin(
    store: RunStore,
    { out, workflow, offline, key }: BatchIdentity,
    encoding: string,
  ): Promise<BatchJournal> {
    const id = randomBytes(8).toString("hex");
    const batchJournal = new BatchJournal(
      id,
      out,
      await store.create({ id, workflow, offline, batch: id }),
      [],
    );
    try {
      await batchJournal.commit({ type: "batch.opened", out, key, encoding });
      await batchJournal.mark(store);
      return batchJournal;
    } catch (error) {
      await batchJournal.release();
      await store.remove(id);
      throw error;
    }
  }

  /** Ties the folder to this batch. */
  mark({ filesDir }: RunStore): Promise<void> {
    return writeMarker(this.out, { batch: this.id, stateDir: filesDir && dirname(filesDir) });
  }

  runOf({ identity }: Pick<Row, "identity">): string {
    return rowRunId(this.id, identity);
  }

  /** Gives the first row in a row's line of edits. */
  originalOf(identity: string): string {
    const line = new Set<string>();
    for (
      let at: string | undefined = identity;
      at !== undefined && !line.has(at);
      at = this.continued.get(at)
    )
      line.add(at);
    return [...line].at(-1) as string;
  }

  /** Begins a pass, and gives each new row a permanent folder. */
  async open(
    { rows, encoding }: Sheet,
    tasks: readonly RowTask[],
    { budget, maxCalls }: BatchLimits,
  ): Promise<void> {
    const names = new Names(this.folders.values());
    const added = rows
      .filter(({ identity }) => !this.folders.has(identity))
      .map(
        ({ identity, key }, at) =>
          [identity, names.take(key ?? `row-${this.folders.size + at + 1}`)] as const,
      );

    this.journal.append({ type: "run.started", settings: compact({ budget, maxCalls }) });
    const present = new Set(rows.map(({ identity }) => identity));
    const absent = [...this.folders.keys()].filter((identity) => !present.has(identity));
    this.journal.append({
      type: "batch.opened",
      out: this.out,
      key: this.key,
      encoding,
      absent: absent.length > 0 ? absent : undefined,
    });

    const aliases = rows.flatMap(({ alias, identity }) =>
      alias === undefined || this.known.aliases.get(alias) === identity ? [] : [[alias, identity] as const],
    );
    const continued = tasks.flatMap(({ row: { identity }, continues }) =>
      continues === undefined || this.continued.has(identity) ? [] : [[identity, continues] as const],
    );
    await this.commit({
      type: "batch.grew",
      rows: added,
      ...(aliases.length > 0 && { aliases }),
      ...(continued.length > 0 && { continued }),
    });
  }

  setRedos({ redos, requests }: BatchJournal["redos"]): Promise<void> {
    return this.commit({ type: "batch.redoing", redos, requests });
  }

  /** This is not synced. If a crash loses it, the next pass recognises the copies by their bytes. */
  noteCopies(run: string, copies: readonly Copy[]): void {
    const entry = { type: "batch.copied", run, copies } as const;
    this.apply(entry);
    this.journal.append(entry);
  }

  wrote(sha256: string): boolean {
    return this.written.has(sha256);
  }

  noteWritten(sha256: string): Promise<void> {
    return this.commit({ type: "batch.wrote", sha256 });
  }

  release(status?: RunStatus): Promise<void> {
    return this.hold.release(status);
  }

  private commit(entry: BatchEntry): Promise<void> {
    this.apply(entry);
    return this.journal.commit(entry);
  }

  private apply(entry: BatchEntry | JournalRecord): void {
    this.known.apply(entry);
    if (entry.type === "batch.opened") this.key = entry.key;
    else if (entry.type === "batch.grew")
      for (const pair of entry.continued ?? []) this.continued.set(...pair);
    else if (entry.type === "batch.redoing") this.redos = { redos: entry.redos, requests: entry.requests };
    else if (entry.type === "batch.copied") this.copies.set(entry.run, entry.copies);
    else if (entry.type === "batch.wrote") this.written.add(entry.sha256);
  }
}

/** Derives the id of a row's run from the row's identity, so that the link between them cannot be lost. */
export function rowRunId(batch: string, identity: string): string {
  return hash("sha256", `${batch} ${identity}`).slice(0, 16);
}

/** Whether the folder that a batch last wrote to still belongs to it. An unreadable folder counts as in use. */
export async function isInUse(store: RunStore, batch: string): Promise<boolean> {
  const opened = (await store.records(batch)).findLast((record) => record.type === "batch.opened");
  if (!opened) return false;
  return readMarker(opened.out).then(
    (marker) => marker?.batch === batch,
    () => true,
  );
}
