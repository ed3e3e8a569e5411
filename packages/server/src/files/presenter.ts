import { homedir, tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import type { FileValue } from "@replicate-agent/engine";
import {
  fileDetails,
  filesIn,
  findLeaves,
  isFile,
  isRecord,
  setOwn,
  withoutHashes,
} from "@replicate-agent/engine";
import { isText } from "@replicate-agent/engine/internal";
import type { ApiFile } from "../schemas/common.js";
import type { StoredFiles } from "./stored-files.js";

/** Turns the engine's values into what a reply may hold: every file is a URL, and no text has a folder of the server or the hash of a secret. */
export class Presenter {
  /** Matches the path of one of the store's files, wherever it stands in a text. */
  private readonly storePath: RegExp;
  /** Matches the start of any other path on this machine. */
  private readonly ownFolder: RegExp;

  constructor(
    private readonly files: StoredFiles,
    filesDir: string | undefined,
    private readonly basePath: string,
  ) {
    const runFolder = `${literally(filesDir ? filesDir + sep : join(tmpdir(), "replicate-agent-"))}[\\w-]+`;
    this.storePath = new RegExp(`${runFolder}${literally(sep)}[\\da-f]{16}(?:\\.[A-Za-z0-9]{1,12})?`, "g");

    const folders = [...(filesDir ? [dirname(filesDir)] : []), process.cwd(), homedir(), tmpdir()];
    const longestFirst = folders.filter((dir) => dirname(dir) !== dir).sort((a, b) => b.length - a.length);
    this.ownFolder = new RegExp(`(?<![\\w./-])(?:${longestFirst.map(literally).join("|")})(?![\\w-])`, "g");
  }

  /** @param query Is added to each file's URL. */
  async present<Shown>(value: unknown, query: string = ""): Promise<Shown> {
    const { files, storePath } = this;
    files.remember(filesIn(value));
    const found = new Map<string, FileValue | undefined>();
    for (const text of findLeaves(value, isText)) {
      for (const [path] of text.matchAll(storePath))
        if (!found.has(path)) found.set(path, files.knownAt(path) ?? (await files.read(path)));
    }

    const urlOf = (file: FileValue | undefined): string =>
      file ? this.fileOf(file, query).url : "[missing file]";
    const show = (node: unknown): unknown => {
      if (isFile(node)) return this.fileOf(node, query);
      if (Array.isArray(node)) return node.map(show);
      if (isText(node)) {
        const file = files.knownAt(node);
        return file
          ? urlOf(file)
          : withoutHashes(node).replaceAll(storePath, (path) => urlOf(found.get(path)));
      }
      if (!isRecord(node)) return node;

      const shown: Record<string, unknown> = {};
      for (const key of Object.keys(node)) setOwn(shown, key, show(node[key]));
      // Only the engine's own messages are changed. Whatever a user or a model has written stays as it is.
      const isMessage = node.type === "notice" || (isText(node.code) && "retryable" in node);
      if (isMessage && isText(shown.message)) shown.message = this.withoutFolders(shown.message);
      return shown;
    };
    return show(value) as Shown;
  }

  fileOf(file: FileValue, query: string = ""): ApiFile {
    const { sha256, mediaType } = file;
    return {
      url: `${this.basePath}/files/${sha256}${query}`,
      sha256,
      mediaType,
      bytes: fileDetails(file).bytes,
    };
  }

  presentForecast<Forecast extends { readonly warnings: readonly string[] }>(forecast: Forecast): Forecast {
    return { ...forecast, warnings: forecast.warnings.map((warning) => this.withoutFolders(warning)) };
  }

  withoutFolders(message: string): string {
    return message.replaceAll(this.ownFolder, "…");
  }
}

function literally(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
