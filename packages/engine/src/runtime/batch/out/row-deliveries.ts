import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { filesIn } from "@replicate-agent/core";
import { recordDelivery } from "../../../journal/deliveries.js";
import type { RunStore } from "../../../journal/store.js";
import { foldName, safePath } from "../../../values/file-names.js";
import type { Deliverable } from "../../delivery/deliverable.js";
import { deliverableOf, labelSuffix, savedResults } from "../../delivery/deliverable.js";
import { findEarlierCopies } from "../../delivery/earlier-copies.js";
import { OutFolder } from "../../delivery/out-folder.js";
import { RunResults } from "../../delivery/run-results.js";
import type { BatchJournal } from "../batch-journal.js";
import type { RowResult } from "../types.js";
import type { BatchPass, RowTask } from "../validate-rows.js";
import { Names } from "./names.js";

const FILES = "files/";

/** Keeps each row of one pass supplied with exactly its current files in `out`. */
export class RowDeliveries {
  private readonly store: RunStore;
  private readonly folder: OutFolder;
  /** The rows that have left the file, by the first row of their line of edits. */
  private readonly absentByOriginal = new Map<string, string[]>();
  /** The same rows by the names that their files have, without case or extension. */
  private readonly absentByName = new Map<string, string[]>();
  private readonly removals = new Map<string, Promise<void>>();

  constructor(
    private readonly pass: BatchPass,
    private readonly batchJournal: BatchJournal,
  ) {
    const { copies, folders, out } = batchJournal;
    this.store = pass.services.store;
    this.folder = new OutFolder({
      dir: out,
      separator: ".",
      filesDir: this.store.filesDir,
      copies,
      record(run, now) {
        if (!isDeepStrictEqual(now, copies.get(run) ?? [])) batchJournal.noteCopies(run, now);
      },
    });

    const present = new Set(pass.sheet.rows.map(({ identity }) => identity));
    for (const identity of folders.keys()) {
      if (present.has(identity)) continue;
      addTo(this.absentByOriginal, batchJournal.originalOf(identity), identity);
      for (const { path } of copies.get(batchJournal.runOf({ identity })) ?? [])
        addTo(this.absentByName, foldName(path.replace(/\.\w+$/, "")), identity);
    }
  }

  /**
   * Brings a row's files up to date, and gives the path of each by its hash.
   *
   * @param hasRun Whether the row has had its turn in this pass. If not, nothing of it is removed.
   */
  async deliver(task: RowTask, results: RunResults, hasRun: boolean): Promise<RowResult["files"]> {
    const { store, batchJournal } = this;
    const { identity } = task.row;
    const { run } = results;
    const saved = savedResults(results, FILES);
    const wanted = [...saved, ...this.otherFiles(identity, results, saved)];

    if (hasRun) await this.removeReplaced(task, saved);
    await this.adoptEarlierCopies(identity, results);
    const paths = await this.folder.update(run.id, wanted, {
      keeps: () => !hasRun || results.wasCutShort,
      filesOfModels: () => results.filesOfModels(),
    });

    const files = wanted.flatMap(({ sha256 }, at) =>
      paths[at] === undefined ? [] : [[sha256, paths[at]] as const],
    );
    const copies = files.map(([sha256, path]) => [sha256, join(batchJournal.out, path)]);
    if (copies.length > 0) await recordDelivery(store, run.id, Object.fromEntries(copies));
    return Object.fromEntries(files);
  }

  /** Ends the pass. It gives the rows again, since a numbered file gets its plain name if another row has given that up. */
  async finish(rows: readonly RowResult[]): Promise<RowResult[]> {
    const moves = await this.folder.renumber(rows.flatMap(({ run }) => run ?? []));
    const { notice } = this.folder;
    if (notice) this.pass.notice(notice);
    return rows.map((row) => {
      const files = Object.entries(row.files);
      if (!files.some(([, path]) => moves.has(path))) return row;
      return {
        ...row,
        files: Object.fromEntries(files.map(([hash, path]) => [hash, moves.get(path) ?? path])),
      };
    });
  }

  /** Lists once each file that has no `save_as`, in the row's folder, named after the first step whose value contains it. */
  private otherFiles(
    identity: string,
    { steps, output, history }: RunResults,
    saved: readonly Deliverable[],
  ): Deliverable[] {
    const folder = `${this.folderOf(identity)}/`;
    const names = new Names();
    const listed = new Set(saved.map(({ sha256 }) => sha256));
    return [...steps, { step: "output", value: output }].flatMap(({ step, value }) =>
      filesIn(value).flatMap((file, index, all) => {
        if (listed.has(file.sha256)) return [];
        listed.add(file.sha256);
        const stem = step.replaceAll(/\]?\/|\[/g, "_") + (all.length === 1 ? "" : `_${index + 1}`);
        return [deliverableOf(file, folder + names.take(stem) + labelSuffix(history, step))];
      }),
    );
  }

  /**
   * Removes the files of the rows that this row has replaced: other versions of it, and rows that have left the file
   * and have one of its names. Their runs keep everything, so the files come back if those rows do.
   */
  private async removeReplaced(
    { row, savedNames = [] }: RowTask,
    saved: readonly Deliverable[],
  ): Promise<void> {
    const stems = [...saved.map(({ stem }) => stem), ...savedNames.map(({ name }) => FILES + safePath(name))];
    const replaced = [
      ...(this.absentByOriginal.get(this.batchJournal.originalOf(row.identity)) ?? []),
      ...stems.flatMap((stem) => this.absentByName.get(foldName(stem)) ?? []),
    ];
    for (const identity of replaced) {
      const removal = this.removals.get(identity) ?? this.removeFilesOf(identity);
      this.removals.set(identity, removal);
      await removal;
    }
  }

  private async removeFilesOf(identity: string): Promise<void> {
    const id = this.batchJournal.runOf({ identity });
    if (!this.folder.copiesOf(id) && (await this.store.get(id)))
      await this.adoptEarlierCopies(identity, await RunResults.read(this.store, id));
    await this.folder.update(id, []);
  }

  private async adoptEarlierCopies(identity: string, results: RunResults): Promise<void> {
    const { id } = results.run;
    if (this.folder.copiesOf(id)) return;
    this.folder.adopt(
      id,
      await findEarlierCopies(
        results,
        results.filesOfSteps(),
        this.batchJournal.out,
        this.folderOf(identity),
      ),
    );
  }

  private folderOf(identity: string): string {
    return FILES + this.batchJournal.folders.get(identity);
  }
}

function addTo(lists: Map<string, string[]>, key: string, item: string): void {
  const list = lists.get(key) ?? [];
  list.push(item);
  lists.set(key, list);
}
