import { openAsBlob } from "node:fs";
import { access, constants } from "node:fs/promises";
import { extname } from "node:path";
import {
  type FileValue,
  fileDetails,
  InputError,
  isFile,
  messageOf,
  type RemoteCopy,
  replaceLeaves,
} from "@replicate-agent/core";
import { httpFetch } from "../http/fetch.js";
import type { Api } from "./api.js";
import { isFileUrl, isOwnHost } from "./hosts.js";
import { IdleTimeout } from "./idle-timeout.js";
import { read } from "./replies.js";

export const MAX_UPLOAD_BYTES: number = 99_999_999;

/** A URL must outlast the queue and the cold boot of the prediction that reads it. */
const FRESH_FOR_MS = 20 * 60_000;
/** An upload shows no progress, so it is given the time that its size needs at 100 kB a second. */
const BYTES_PER_MS = 100;

/** Turns the files in an input into URLs that Replicate can read. */
export class Uploads {
  private readonly uploaded = new Map<string, Promise<RemoteCopy>>();

  constructor(private readonly api: Api) {}

  async replaceFiles(input: object, signal: AbortSignal): Promise<Record<string, unknown>> {
    return (await replaceLeaves(input, isFile, (file) => this.urlOf(file, signal))) as Record<
      string,
      unknown
    >;
  }

  private async urlOf(file: FileValue, signal: AbortSignal): Promise<string> {
    const { remote } = fileDetails(file);
    if (remote && isFresh(remote) && (await this.isServed(remote.url, signal))) return remote.url;
    const key = `${file.sha256}${extname(file.path)}`;
    // Another call's upload may have been aborted with its run, which is no failure of this one.
    const shared = this.uploaded.get(key);
    const earlier = shared && (await shared.catch(() => undefined));
    if (earlier && isFresh(earlier)) return earlier.url;
    const upload = this.upload(file, signal);
    this.uploaded.set(key, upload);
    return (await upload).url;
  }

  /** Replicate may drop an output early, and finding that out from a prediction would waste one. */
  private async isServed(url: string, signal: AbortSignal): Promise<boolean> {
    const { origin, idleMs } = this.api.settings;
    if (!isFileUrl(new URL(url), origin)) return false;
    const publicOnly = !isOwnHost(new URL(url), origin);
    const idleTimeout = new IdleTimeout(idleMs, signal);
    try {
      return (
        await httpFetch(url, { headers: { range: "bytes=0-0" }, publicOnly, signal: idleTimeout.signal })
      ).ok;
    } catch {
      return false;
    } finally {
      idleTimeout.end();
    }
  }

  private async upload(file: FileValue, signal: AbortSignal): Promise<RemoteCopy> {
    const { idleMs, retryTimeoutMs } = this.api.settings;
    await access(file.path, constants.R_OK).catch((cause) => {
      throw new InputError(`Cannot read ${file.path}: ${messageOf(cause)}`, {
        code: "unreadable_file",
        cause,
      });
    });
    const content = await openAsBlob(file.path, { type: file.mediaType });
    const body = new FormData();
    // Models tell a file's type from its extension. The rest of the name may be private, so a hash is sent instead.
    body.set("content", content, `${file.sha256.slice(0, 16)}${extname(file.path).slice(0, 16)}`);
    const reply = await this.api.sendWithRetry(
      {
        method: "POST",
        path: "/files",
        body,
        read: read.upload,
        idleMs: idleMs + Math.round(content.size / BYTES_PER_MS),
      },
      { action: `upload ${file.path}`, timeoutMs: retryTimeoutMs, signal },
    );
    return { url: reply.urls.get, expiresAt: Date.parse(reply.expires_at ?? "") - this.api.clockSkewMs || 0 };
  }
}

function isFresh({ expiresAt }: RemoteCopy): boolean {
  return expiresAt - Date.now() > FRESH_FOR_MS;
}
