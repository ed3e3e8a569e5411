import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { FileValue, NewFile, RunStore } from "@replicate-agent/engine";
import { createFileValue, isIntact, sha256Of } from "@replicate-agent/engine";
import { fileIndexOf, RunFiles, typeOf, UPLOADS } from "@replicate-agent/engine/internal";
import { LRUCache } from "lru-cache";

const MAX_REMEMBERED = 50_000;
/** A file in the store is named by this many characters of its SHA-256. */
const NAME_LENGTH = 16;

/** Finds the store's files by their hashes and by their paths, and takes uploads. */
export class StoredFiles {
  private readonly byHash = new LRUCache<string, FileValue>({ max: MAX_REMEMBERED });
  private readonly byPath = new LRUCache<string, FileValue>({ max: MAX_REMEMBERED });
  private readonly uploads: RunFiles;

  constructor(private readonly store: RunStore) {
    this.uploads = new RunFiles(store.filesDir, UPLOADS);
  }

  /** Notes files that a reply is about to name, so that the requests for them need no search. */
  remember(files: readonly FileValue[]): void {
    for (const file of files) {
      this.byHash.set(file.sha256, file);
      this.byPath.set(file.path, file);
    }
  }

  async upload(content: AsyncIterable<Uint8Array>, type: NewFile): Promise<FileValue> {
    const file = await this.uploads.save(content, type);
    this.remember([file]);
    return file;
  }

  /** Gives a copy of the file that still has this hash, if the store has one. */
  async find(sha256: string): Promise<FileValue | undefined> {
    const known = this.byHash.get(sha256);
    if (known && (await isIntact(known))) return known;
    for await (const path of this.candidates(sha256)) {
      const file = await this.read(path);
      if (file?.sha256 === sha256) return file;
    }
    return undefined;
  }

  knownAt(path: string): FileValue | undefined {
    return this.byPath.get(path);
  }

  /** Hashes a file in the store, and remembers it. */
  async read(path: string): Promise<FileValue | undefined> {
    const stats = await stat(path).catch(() => undefined);
    const sha256 = stats?.isFile() && (await sha256Of(path));
    if (!stats || !sha256) return undefined;
    const { mediaType } = await typeOf({ name: path }, path);
    const file = createFileValue(
      { path, mediaType, sha256 },
      { bytes: stats.size, modifiedAt: stats.mtimeMs },
    );
    this.remember([file]);
    return file;
  }

  /** The index knows only the latest run that has a file, and none from an earlier release, so the folders come next. */
  private async *candidates(sha256: string): AsyncGenerator<string> {
    const { filesDir } = this.store;
    if (filesDir === undefined) return;
    const indexed = await fileIndexOf(this.store, UPLOADS)?.find(sha256);
    if (indexed) yield indexed;

    const namesIn = (dir: string): Promise<string[]> => readdir(dir).catch(() => []);
    for (const folder of new Set([UPLOADS, ...(await namesIn(filesDir))])) {
      for (const name of await namesIn(join(filesDir, folder)))
        if (name.startsWith(sha256.slice(0, NAME_LENGTH))) yield join(filesDir, folder, name);
    }
  }
}
