import { lstatSync, mkdirSync, renameSync, rmdirSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { dirname, join, posix, relative, resolve } from "node:path";
import type { FileValue } from "@replicate-agent/core";
import { isText, listOf } from "@replicate-agent/core/internal";
import type { Copy } from "../../journal/copy.js";
import { isIntact, sha256Of, statsOf, writeWhole } from "../../values/disk.js";
import { foldName } from "../../values/file-names.js";
import type { Deliverable } from "./deliverable.js";

export interface OutFolderOptions {
  readonly dir: string;
  /** What goes between a name that is taken and its number. */
  readonly separator: string;
  readonly filesDir: string | undefined;
  /** What each run has in the folder, by its id. */
  readonly copies: ReadonlyMap<string, readonly Copy[]>;
  /** Stores what a run now has in the folder. */
  record(run: string, copies: readonly Copy[]): Promise<void> | void;
}

export interface UpdateOptions {
  /** Says whether a copy is to stay although it is not among the files to deliver. */
  readonly keeps?: (copy: Copy) => boolean;
  /** Gives the files that models made for the run. Any other file that is found in place may be the user's original. */
  readonly filesOfModels?: () => readonly FileValue[];
}

/**
 * A folder of results, in which each run has exactly the files that it was last given. A file is replaced or removed
 * only if its bytes are still those that were written here, and the store still has them.
 */
export class OutFolder {
  private readonly copies: Map<string, readonly Copy[]>;
  /** The run that has each path, by the path without its case. */
  private readonly holders = new Map<string, string>();
  /** The last number that was tried for each path, so that thousands of equal names are numbered in linear time. */
  private readonly numbers = new Map<string, number>();
  /** The new files that did not get the path which `save_as` asked for, with that path. */
  private readonly misnamed = new Map<string, string>();

  constructor(private readonly options: OutFolderOptions) {
    this.copies = new Map(options.copies);
    for (const [run, copies] of this.copies) this.hold(run, copies);
  }

  copiesOf(run: string): readonly Copy[] | undefined {
    return this.copies.get(run);
  }

  /** Takes these files, which were written before any record was kept, as the run's. */
  adopt(run: string, copies: readonly Copy[]): void {
    const free = copies.filter(({ path }) => !this.holders.has(foldName(path)));
    this.copies.set(run, free);
    this.hold(run, free);
  }

  /** Brings the run's files up to date. It gives the path of each, or nothing for one that the store has lost. */
  async update(
    run: string,
    wanted: readonly Deliverable[],
    { keeps = () => false, filesOfModels = () => [] }: UpdateOptions = {},
  ): Promise<(string | undefined)[]> {
    const update = new Update(await this.untouched(this.copies.get(run) ?? []));
    let made: Set<string> | undefined;
    const isMade = (hash: string): boolean => {
      made ??= new Set(filesOfModels().map(({ sha256 }) => sha256));
      return made.has(hash);
    };

    const paths: (string | undefined)[] = [];
    try {
      for (const file of wanted) {
        const isLost = !isText(file.content) && !(await isIntact(file.content));
        paths.push(isLost ? update.keepCopyOf(file.sha256) : await this.place(run, file, update, isMade));
      }
      for (const copy of [...update.old.values()]) {
        if (keeps(copy) || !this.isInStore(copy)) continue;
        this.remove(copy.path);
        update.old.delete(foldName(copy.path));
      }
      return paths;
    } finally {
      await this.save(run, [...update.placed.values(), ...update.old.values()]);
    }
  }

  /**
   * Gives numbered files the plain names that have since become free, as when two rows have swapped names. It returns
   * the new path of each file that has moved.
   */
  async renumber(runs: Iterable<string>): Promise<Map<string, string>> {
    const moves = new Map<string, string>();
    for (const run of runs) {
      const copies = this.copies.get(run) ?? [];
      if (!copies.some(({ plain }) => plain !== undefined)) continue;
      const moved = copies.map((copy) => {
        const { plain, ...rest } = copy;
        if (plain === undefined || this.holders.has(foldName(plain)) || this.statsAt(plain)) return copy;
        if (stampOf(this.statsAt(copy.path)) !== copy.stamp) return copy;
        renameSync(this.pathOf(copy.path), this.pathOf(plain));
        this.holders.set(foldName(plain), run);
        moves.set(copy.path, plain);
        return { ...rest, path: plain };
      });
      await this.save(run, moved);
    }
    for (const [from, to] of moves) {
      const asked = this.misnamed.get(from) ?? to;
      this.misnamed.delete(from);
      if (asked !== to) this.misnamed.set(to, asked);
    }
    return moves;
  }

  /** Tells of the new files whose `save_as` was taken or unsafe, if there are any. */
  get notice(): string | undefined {
    const changes = Array.from(this.misnamed, ([path, asked]) => `${JSON.stringify(asked)} as "${path}"`);
    if (changes.length === 0) return undefined;
    return `Saved under another name, because the one from save_as was unsafe, or is that of another or a retouched file: ${listOf(changes, 5)}.`;
  }

  /** Gives the copies that are still as they were written. Only a file whose size or time has changed is hashed. */
  private async untouched(copies: readonly Copy[]): Promise<Copy[]> {
    const found: Copy[] = [];
    for (const copy of copies) {
      const stats = this.statsAt(copy.path);
      const stamp = stampOf(stats);
      if (stamp === copy.stamp) found.push(copy);
      else if (stats?.isFile() && (await sha256Of(this.pathOf(copy.path))) === copy.sha256)
        found.push({ ...copy, stamp });
    }
    return found;
  }

  private async place(
    run: string,
    file: Deliverable,
    update: Update,
    isMade: (sha256: string) => boolean,
  ): Promise<string> {
    const plain = file.stem + file.extension;
    const paths = this.pathsFor(file, update);
    for (;;) {
      const path = paths.next().value;
      const key = foldName(path);
      if (update.taken.has(key) || (this.holders.get(key) ?? run) !== run) continue;
      // The path is held before anything is awaited, since other rows are being delivered meanwhile.
      const wasHeld = this.holders.has(key);
      this.holders.set(key, run);

      const old = update.old.get(key);
      const outcome = await this.put(run, file, path, old);
      if (outcome === "taken") {
        if (!wasHeld) this.holders.delete(key);
        continue;
      }

      update.taken.add(key);
      update.old.delete(key);
      if (outcome === "found" && !isText(file.content) && !isMade(file.sha256)) return path;
      if (old?.path !== path && file.asked !== undefined && file.asked.normalize() !== path)
        this.misnamed.set(path, file.asked);
      update.placed.set(key, this.copyAt(path, file, path === plain ? undefined : plain));
      return path;
    }
  }

  /** The plain path, then the numbered one that such a file had, and then new numbers. */
  private *pathsFor({ stem, extension }: Deliverable, update: Update): Generator<string, never> {
    const plain = stem + extension;
    yield plain;
    const earlier = update.numbered.get(plain) ?? [];
    while (earlier.length > 0) yield earlier.pop() as string;
    for (;;) {
      const number = (this.numbers.get(foldName(plain)) ?? 1) + 1;
      this.numbers.set(foldName(plain), number);
      yield `${stem}${this.options.separator}${number}${extension}`;
    }
  }

  /** Puts the file at this path, unless a file that is not ours is there. If that one has the same bytes, it is `found`. */
  private async put(
    writer: string,
    { content, sha256, bytes }: Deliverable,
    path: string,
    old: Copy | undefined,
  ): Promise<"ours" | "found" | "taken"> {
    if (old?.path === path && old.sha256 === sha256) return "ours";
    if (old && old.sha256 !== sha256 && !this.isInStore(old)) return "taken";
    if (old && old.path !== path) this.remove(old.path);

    const target = this.pathOf(path);
    const replaced = old?.path === path ? old : undefined;
    const stats = replaced ? undefined : this.statsAt(path);
    if (stats) return stats.size === bytes && (await sha256Of(target)) === sha256 ? "found" : "taken";

    // A path is taken only once the copy is whole, and never from a file that has appeared or changed meanwhile.
    const publish = async (partial: string): Promise<void> => {
      if (!replaced || stampOf(this.statsAt(path)) !== replaced.stamp)
        writeFileSync(target, "", { flag: "wx" });
      renameSync(partial, target);
    };
    mkdirSync(dirname(target), { recursive: true });
    return writeWhole(target, isText(content) ? [content] : { copyOf: content.path }, {
      writer,
      publish,
    }).then(
      () => "ours",
      (error) => (error.code === "EEXIST" ? "taken" : Promise.reject(error)),
    );
  }

  private copyAt(path: string, { content, sha256 }: Deliverable, plain: string | undefined): Copy {
    return {
      path,
      sha256,
      stamp: stampOf(this.statsAt(path)),
      ...(!isText(content) && { source: relative(this.options.filesDir ?? ".", content.path) }),
      ...(plain !== undefined && { plain }),
    };
  }

  /** A copy whose original the store has lost may be all that is left of a take. */
  private isInStore({ source }: Copy): boolean {
    return source === undefined || statsOf(resolve(this.options.filesDir ?? ".", source)) !== undefined;
  }

  /** Removes a file, and the folders that this leaves empty. */
  private remove(path: string): void {
    rmSync(this.pathOf(path), { force: true });
    try {
      for (let dir = posix.dirname(path); dir !== "."; dir = posix.dirname(dir)) rmdirSync(this.pathOf(dir));
    } catch {
      // The folder has other files in it.
    }
  }

  private async save(run: string, copies: readonly Copy[]): Promise<void> {
    for (const { path } of this.copies.get(run) ?? []) this.holders.delete(foldName(path));
    this.hold(run, copies);
    this.copies.set(run, copies);
    await this.options.record(run, copies);
  }

  private hold(run: string, copies: readonly Copy[]): void {
    for (const { path } of copies) this.holders.set(foldName(path), run);
  }

  private pathOf(path: string): string {
    return join(this.options.dir, path);
  }

  private statsAt(path: string): Stats | undefined {
    return lstatSync(this.pathOf(path), { throwIfNoEntry: false });
  }
}

/** The state of one update of one run's files. Its maps are by path without case. */
class Update {
  /** The run's copies that have not been replaced, removed or confirmed. */
  readonly old: Map<string, Copy>;
  readonly placed: Map<string, Copy> = new Map();
  readonly taken: Set<string> = new Set();
  /** The paths of the numbered copies, last first, by the plain path that they lack. */
  readonly numbered: Map<string, string[]> = new Map();

  constructor(copies: readonly Copy[]) {
    this.old = new Map(copies.map((copy) => [foldName(copy.path), copy]));
    for (const { path, plain } of copies.toReversed()) {
      if (plain === undefined) continue;
      const paths = this.numbered.get(plain) ?? [];
      paths.push(path);
      this.numbered.set(plain, paths);
    }
  }

  /** Confirms the copy that has this content, if there is one, and gives its path. */
  keepCopyOf(sha256: string): string | undefined {
    const [key, copy] = [...this.old].find(([, each]) => each.sha256 === sha256) ?? [];
    if (key === undefined || !copy) return undefined;
    this.old.delete(key);
    this.taken.add(key);
    this.placed.set(key, copy);
    return copy.path;
  }
}

export function stampOf(stats: Stats | undefined): string {
  return stats?.isFile() ? `${stats.size} ${stats.mtimeMs}` : "";
}
