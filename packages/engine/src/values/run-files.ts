import { createHash, randomUUID } from "node:crypto";
import { constants, copyFileSync, mkdirSync, statSync } from "node:fs";
import { chmod, link, open, rename, rm } from "node:fs/promises";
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
import { isIntact, sha256Of, syncFolder } from "./disk.js";
import { extensionOf, typeOf } from "./file-type.js";

const MAX_REMEMBERED = 1000;

/**
 * The latest copy of each file that this process has put in a store. Other runs hard-link to it to avoid another copy.
 */
const copies = new Map<string, Promise<FileValue | undefined>>();

/** The folder of one run's files. A file is named by its content, and appears only once it is completely on disk. */
export class RunFiles {
  private folder: string | undefined;
  private scratch: string | undefined;

  /** Without a `filesDir`, the files go to a temporary folder. */
  constructor(
    private readonly filesDir: string | undefined,
    private readonly run: string,
  ) {}

  private get dir(): string {
    const { filesDir, run } = this;
    this.folder ??= filesDir ? join(filesDir, run) : join(tmpdir(), `replicate-agent-${randomUUID()}`);
    return this.folder;
  }

  readonly save = async (
    content: Uint8Array | AsyncIterable<Uint8Array>,
    file: NewFile,
  ): Promise<FileValue> => {
    const partial = this.newTempPath();
    const hash = createHash("sha256");
    const handle = await this.disk(open(partial, "wx", 0o600));

    try {
      for await (const chunk of content instanceof Uint8Array ? [content] : content) {
        hash.update(chunk);
        await this.disk(handle.appendFile(chunk));
      }
    } catch (error) {
      await rm(partial, { force: true });
      throw error;
    } finally {
      await this.disk(handle.close());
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
    if (!statSync(source, { throwIfNoEntry: false })?.isFile()) return undefined;

    const partial = this.newTempPath();
    const copy = async (): Promise<FileValue | undefined> => {
      copyFileSync(source, partial, constants.COPYFILE_FICLONE);
      await chmod(partial, 0o600);
      return (await sha256Of(partial)) === file.sha256
        ? this.publish(partial, file.sha256, newFileOf(file))
        : undefined;
    };
    return this.disk(copy()).finally(() => rm(partial, { force: true }));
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
    const dir = this.newTempPath();
    mkdirSync(dir);
    return dir;
  }

  /** Removes this process's temporary files. With `all`, it also removes those that killed processes have left. */
  async removeTemp(all: boolean): Promise<void> {
    if (this.scratch === undefined && !(all && this.filesDir)) return;
    this.scratch = undefined;
    // Any file that cannot be removed now is removed by the next pass, or when the run is pruned.
    await rm(join(this.dir, "tmp"), { recursive: true, force: true }).catch(() => {});
  }

  /**
   * Hard-links to an existing copy where possible, so that a large file given to many rows takes disk space only once.
   */
  private async linkOrCopy(file: FileValue, existing: FileValue | undefined): Promise<FileValue | undefined> {
    if (!existing || !(await isIntact(existing))) return this.copyFrom(file.path, file);
    if (this.holds(existing.path)) return existing;

    const partial = this.newTempPath();
    const isLinked = await link(existing.path, partial).then(
      () => true,
      () => false,
    );
    if (!isLinked) return this.copyFrom(existing.path, file);

    return this.disk(this.publish(partial, file.sha256, newFileOf(file))).finally(() =>
      rm(partial, { force: true }),
    );
  }

  private async publish(partial: string, sha256: string, file: NewFile): Promise<FileValue> {
    const { extension, mediaType } = await typeOf(file, partial);
    const path = this.pathOf(sha256, extension);

    const handle = await open(partial, "r+");
    const [{ size: bytes, mtimeMs: modifiedAt }] = await Promise.all([handle.stat(), handle.sync()]).finally(
      () => handle.close(),
    );

    await rename(partial, path);
    await Promise.all([this.dir, dirname(this.dir)].map(syncFolder));
    return createFileValue({ path, mediaType, sha256 }, compact({ bytes, modifiedAt, remote: file.remote }));
  }

  private newTempPath(): string {
    this.scratch = join(this.dir, "tmp");
    try {
      mkdirSync(this.scratch, { recursive: true, mode: 0o700 });
    } catch (cause) {
      throw this.unwritable(cause);
    }
    return join(this.scratch, randomUUID());
  }

  /** Reports a failed disk operation as a store error, so that it is not mistaken for a failed download. */
  private disk<T>(operation: Promise<T>): Promise<T> {
    return operation.catch((cause) => Promise.reject(this.unwritable(cause)));
  }

  private unwritable(cause: unknown): StoreError {
    return new StoreError(`Cannot write to ${this.dir}: ${messageOf(cause)}`, {
      code: "store_unwritable",
      cause,
    });
  }
}

/** Gives the options with which to save a file again under the same name and type. */
export function newFileOf(file: FileValue): NewFile {
  return compact({ name: file.path, mediaType: file.mediaType, remote: fileDetails(file).remote });
}

function stemOf(sha256: string): string {
  return sha256.slice(0, 16);
}
