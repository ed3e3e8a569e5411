import { createHash, randomUUID } from "node:crypto";
import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  linkSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { FileValue, NewFile } from "@replicate-agent/core";
import {
  compact,
  createFileValue,
  fileDetails,
  filesIn,
  InputError,
  mapLeaves,
  messageOf,
  StoreError,
} from "@replicate-agent/core";
import { isIntact, partialIn, sha256Of, statsOf, syncFile, syncFolder, withFile } from "./disk.js";
import { extensionOf, typeOf } from "./file-type.js";

const MAX_REMEMBERED = 1000;

/**
 * The latest copy of each file that this process has put in a store. Other runs hard-link to it to avoid another copy.
 */
const copies = new Map<string, Promise<FileValue | undefined>>();

/** The files that are being given their names, by SHA-256. Identical files take turns, so that the later links to the earlier. */
const publishing = new Map<string, Promise<unknown>>();

/** Remembers where the store last put the file with each SHA-256. */
export interface FileIndex {
  find(sha256: string): Promise<string | undefined>;
  note(sha256: string, path: string): Promise<void>;
}

/**
 * The folder of one run's files. A file is named by its content, and appears only once it is completely on disk.
 * Identical files in different runs are hard links to one file, so the disk keeps it until the last of those runs is
 * removed.
 */
export class RunFiles {
  private folder: string | undefined;
  private hasTempDirs = false;

  /** Without a `filesDir`, the files go to a temporary folder. */
  constructor(
    private readonly filesDir: string | undefined,
    private readonly run: string,
    private readonly index?: FileIndex,
  ) {}

  private get dir(): string {
    const { filesDir, run } = this;
    this.folder ??= filesDir ? join(filesDir, run) : join(tmpdir(), `replicate-agent-${randomUUID()}`);
    return this.folder;
  }

  readonly save = async (
    content: Uint8Array | AsyncIterable<Uint8Array>,
    file: FileToSave,
  ): Promise<FileValue> => {
    const partial = this.newTempPath();
    const hash = createHash("sha256");
    const descriptor = this.diskSync(() => openSync(partial, "wx", 0o600));

    try {
      for await (const chunk of content instanceof Uint8Array ? [content] : content) {
        hash.update(chunk);
        this.diskSync(() => writeFileSync(descriptor, chunk));
      }
    } catch (error) {
      rmSync(partial, { force: true });
      throw error;
    } finally {
      this.diskSync(() => closeSync(descriptor));
    }

    return this.disk(this.publish(partial, hash.digest("hex"), file));
  };

  /**
   * Gives the value with each file replaced by a copy in this run's folder. The copies are made before the first
   * `await`, so code that then writes to the same path cannot change them.
   */
  async keep(value: unknown): Promise<unknown> {
    const files = [...new Set(filesIn(value))].filter(({ path }) => !this.holds(path));
    if (files.length === 0) return value;

    const kept = await Promise.all(files.map((file) => this.intactCopy(file)));
    const changed = files.find((_, at) => !kept[at]);
    if (changed) {
      throw new InputError(
        `${changed.path} was changed or removed before it could be kept. Calls that run at once must not share a path: write to context.tempDir.`,
        { code: "file_changed" },
      );
    }

    const replacements = new Map<unknown, unknown>(files.map((file, at) => [file, kept[at]]));
    return mapLeaves(value, (leaf) => replacements.get(leaf) ?? leaf);
  }

  /**
   * Gives the file's copy in this run's folder, making it if need be. It gives nothing if the file's content has
   * changed.
   */
  async intactCopy(file: FileValue): Promise<FileValue | undefined> {
    if (this.holds(file.path))
      return basename(file.path).startsWith(stemOf(file.sha256)) && (await isIntact(file)) ? file : undefined;

    const key = `${this.filesDir} ${file.sha256}${extensionOf(file.path)}`;
    const earlier = copies.get(key);
    const copy = earlier
      ? earlier.then((existing) => this.linkOrCopy(file, existing))
      : this.copyFrom(file.path, file);
    copies.delete(key);
    copies.set(
      key,
      copy.catch(() => undefined),
    );
    if (copies.size > MAX_REMEMBERED) copies.delete(copies.keys().next().value as string);
    return copy;
  }

  /**
   * Copies `source` into this run's folder as `file`. It gives nothing if `source` does not have that file's content.
   */
  async copyFrom(source: string, file: FileValue): Promise<FileValue | undefined> {
    if (!statsOf(source)?.isFile()) return undefined;

    const partial = this.newTempPath();
    const copy = async (): Promise<FileValue | undefined> => {
      copyFileSync(source, partial, constants.COPYFILE_FICLONE);
      chmodSync(partial, 0o600);
      return (await sha256Of(partial)) === file.sha256
        ? this.publish(partial, file.sha256, newFileOf(file))
        : undefined;
    };
    return this.disk(copy()).finally(() => rmSync(partial, { force: true }));
  }

  pathOf(sha256: string, extension: string): string {
    return join(this.dir, stemOf(sha256) + extension);
  }

  /** Whether this is the path of one of the run's files. */
  holds(path: string): boolean {
    return dirname(path) === this.dir;
  }

  /** A new folder for one call's own use. */
  makeTempDir(): string {
    const dir = join(this.dir, "tmp", randomUUID());
    this.hasTempDirs = true;
    this.diskSync(() => mkdirSync(dir, { recursive: true, mode: 0o700 }));
    return dir;
  }

  /**
   * Removes the folders that this process's calls have used. With `all`, it also removes the folders and the partial
   * files that killed processes have left.
   */
  async removeTemp(all: boolean): Promise<void> {
    const names =
      all && this.filesDir ? await readdir(this.dir).catch(() => []) : this.hasTempDirs ? ["tmp"] : [];
    this.hasTempDirs = false;
    // Any file that cannot be removed now is removed by the next pass, or when the run is pruned.
    for (const name of names.filter(
      (each) => each === "tmp" || (each.endsWith(".part") && each.startsWith(".")),
    ))
      await rm(join(this.dir, name), { recursive: true, force: true }).catch(() => {});
  }

  /**
   * Hard-links to an existing copy where possible, so that a large file given to many rows takes disk space only once.
   */
  private async linkOrCopy(file: FileValue, existing: FileValue | undefined): Promise<FileValue | undefined> {
    if (!existing || !(await isIntact(existing))) return this.copyFrom(file.path, file);
    if (this.holds(existing.path))
      return createFileValue(
        existing,
        compact({ ...fileDetails(existing), mainOf: fileDetails(file).mainOf }),
      );

    const link = this.linkTo(existing.path);
    if (!link) return this.copyFrom(existing.path, file);
    return this.disk(this.name(link, file.sha256, newFileOf(file)));
  }

  /** Gives a whole temporary file its name. If the store already has an identical file, a link to that takes its place. */
  private publish(partial: string, sha256: string, file: FileToSave): Promise<FileValue> {
    const publishNow = async (): Promise<FileValue> => {
      const twin = await this.index?.find(sha256);
      const link = twin !== undefined && (await sha256Of(twin)) === sha256 && this.linkTo(twin);
      if (link) rmSync(partial);
      else await withFile(openSync(partial, "r+"), syncFile);
      return this.name(link || partial, sha256, file);
    };

    const turn = publishing.get(sha256)?.then(publishNow, publishNow) ?? publishNow();
    publishing.set(sha256, turn);
    return turn.finally(() => publishing.get(sha256) === turn && publishing.delete(sha256));
  }

  /** Gives a temporary file whose content is on disk its lasting name. */
  private async name(partial: string, sha256: string, file: FileToSave): Promise<FileValue> {
    const { extension, mediaType } = await typeOf(file, partial);
    const path = this.pathOf(sha256, extension);
    const { size: bytes, mtimeMs: modifiedAt, nlink } = statSync(partial);

    renameSync(partial, path);
    // A rename does nothing if both names are links to one file.
    if (nlink > 1) rmSync(partial, { force: true });
    await Promise.all([syncFolder(this.dir), syncFolder(dirname(this.dir)), this.index?.note(sha256, path)]);
    const { remote, mainOf } = file;
    return createFileValue({ path, mediaType, sha256 }, compact({ bytes, modifiedAt, remote, mainOf }));
  }

  /** Makes a temporary hard link to a file. It gives nothing if the disk has no hard links, or the file is gone. */
  private linkTo(path: string): string | undefined {
    const link = this.newTempPath();
    try {
      linkSync(path, link);
      return link;
    } catch {
      return undefined;
    }
  }

  private newTempPath(): string {
    this.diskSync(() => mkdirSync(this.dir, { recursive: true, mode: 0o700 }));
    return partialIn(this.dir, randomUUID());
  }

  /** Reports a failed disk operation as a store error, so that it is not mistaken for a failed download. */
  private disk<T>(operation: Promise<T>): Promise<T> {
    return operation.catch((cause) => Promise.reject(this.unwritable(cause)));
  }

  private diskSync<T>(operation: () => T): T {
    try {
      return operation();
    } catch (cause) {
      throw this.unwritable(cause);
    }
  }

  private unwritable(cause: unknown): StoreError {
    return new StoreError(`Cannot write to ${this.dir}: ${messageOf(cause)}`, {
      code: "store_unwritable",
      cause,
    });
  }
}

type FileToSave = NewFile & { readonly mainOf?: string | undefined };

/** Gives the options with which to save a file again under the same name and type. */
export function newFileOf(file: FileValue): FileToSave {
  const { remote, mainOf } = fileDetails(file);
  return compact({ name: file.path, mediaType: file.mediaType, remote, mainOf });
}

function stemOf(sha256: string): string {
  return sha256.slice(0, 16);
}
