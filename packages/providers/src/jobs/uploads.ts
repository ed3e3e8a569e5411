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
import { IdleTimeout } from "../http/idle-timeout.js";
import { isOwnHost } from "./hosts.js";
import type { ConnectionSettings } from "./settings.js";

/** A URL must outlast the queue and the cold boot of the job that reads it. */
const FRESH_FOR_MS = 20 * 60_000;

/** Where a service takes files. */
export interface FileHost {
  /** Whether the service itself serves a URL, so that its models can read it. */
  serves(url: URL): boolean;
  upload(file: OutgoingFile, signal: AbortSignal): Promise<RemoteCopy>;
}

export interface OutgoingFile {
  readonly content: Blob;
  /** The name to give the service. */
  readonly name: string;
  /** What is being done, in words that follow "Could not". */
  readonly action: string;
}

/** An upload shows no progress, so it is given the time that its size needs at 100 kB a second. */
export function uploadIdleMs({ idleMs }: ConnectionSettings, { size }: Blob): number {
  return idleMs + Math.round(size / 100);
}

/** Turns the files in an input into URLs that a service can read. Each file is uploaded once. */
export class Uploads {
  private readonly uploaded = new Map<string, Promise<RemoteCopy>>();

  constructor(
    private readonly settings: ConnectionSettings,
    private readonly host: FileHost,
  ) {}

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

  /** A service may drop an output early, and finding that out from a job would waste one. */
  private async isServed(url: string, signal: AbortSignal): Promise<boolean> {
    const { origin, idleMs } = this.settings;
    if (!this.host.serves(new URL(url))) return false;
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
    await access(file.path, constants.R_OK).catch((cause) => {
      throw new InputError(`Cannot read ${file.path}: ${messageOf(cause)}`, {
        code: "unreadable_file",
        cause,
      });
    });
    const content = await openAsBlob(file.path, { type: file.mediaType });
    // Models tell a file's type from its extension. The rest of the name may be private, so a hash is sent instead.
    const name = `${file.sha256.slice(0, 16)}${extname(file.path).slice(0, 16)}`;
    return this.host.upload({ content, name, action: `upload ${file.path}` }, signal);
  }
}

function isFresh({ expiresAt }: RemoteCopy): boolean {
  return expiresAt - Date.now() > FRESH_FOR_MS;
}
