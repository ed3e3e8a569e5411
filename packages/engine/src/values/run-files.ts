import { createHash, randomUUID } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join, sep } from "node:path";
import {
  compact,
  createFileValue,
  type FileValue,
  fileDetails,
  filesIn,
  isFile,
  messageOf,
  type NewFile,
  replaceLeaves,
  StoreError,
} from "@replicate-agent/core";
import mime from "mime";
import { UNKNOWN_MEDIA_TYPE } from "./local-file.js";

/** The folder of one run's files. They are named by content, and appear only when whole and on disk. */
export class RunFiles {
  private folder: string | undefined;

  /** Without a `filesDir` they go to a temporary folder. */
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
    const partial = join(this.dir, `${randomUUID()}.part`);
    const hash = createHash("sha256");
    let bytes = 0;
    await this.disk(mkdir(this.dir, { recursive: true, mode: 0o700 }));
    const handle = await this.disk(open(partial, "wx", 0o600));
    try {
      for await (const chunk of content instanceof Uint8Array ? [content] : content) {
        hash.update(chunk);
        bytes += chunk.byteLength;
        await this.disk(handle.appendFile(chunk));
      }
      await this.disk(handle.sync());
    } catch (error) {
      await handle.close();
      await rm(partial, { force: true });
      throw error;
    }
    await this.disk(handle.close());
    const sha256 = hash.digest("hex");
    const { extension, mediaType } = typeOf(file);
    const path = join(this.dir, `${sha256.slice(0, 16)}${extension}`);
    await this.disk(rename(partial, path));
    return createFileValue({ path, mediaType, sha256 }, compact({ bytes, remote: file.remote }));
  };

  /** Copies in the files of another run's value, so that pruning that run takes nothing from this one. */
  adopt(value: unknown): Promise<unknown> {
    return replaceLeaves(value, isFile, (file) =>
      this.save(createReadStream(file.path), {
        ...fileDetails(file),
        name: file.path,
        mediaType: file.mediaType,
      }),
    );
  }

  /** Copies in the files that are in no run's folder. */
  share(value: unknown): Promise<unknown> {
    const inside = join(this.filesDir ?? this.dir, sep);
    return replaceLeaves(value, isFile, async (file) =>
      file.path.startsWith(inside) ? file : this.adopt(file),
    );
  }

  /** Tells a fault of the disk from a fault of the download. */
  private async disk<T>(operation: Promise<T>): Promise<T> {
    try {
      return await operation;
    } catch (cause) {
      throw new StoreError(`Cannot write to ${this.dir}: ${messageOf(cause)}`, {
        code: "store_unwritable",
        cause,
      });
    }
  }
}

export function missingFile(value: unknown): FileValue | undefined {
  return filesIn(value).find((file) => !existsSync(file.path));
}

function typeOf({ name = "", mediaType }: NewFile): { extension: string; mediaType: string } {
  const declared = mediaType?.split(";")[0]?.trim().toLowerCase();
  const known = declared && declared !== UNKNOWN_MEDIA_TYPE ? declared : undefined;
  const suffix = /^\.[A-Za-z0-9]{1,12}$/.test(extname(name))
    ? extname(name).slice(1)
    : mime.getExtension(known ?? "");
  return {
    extension: suffix ? `.${suffix}` : "",
    mediaType: known ?? mime.getType(suffix ?? "") ?? UNKNOWN_MEDIA_TYPE,
  };
}
