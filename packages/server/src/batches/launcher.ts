import { randomUUID } from "node:crypto";
import { copyFile, link, mkdir, readFile, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { BatchOptions, ErrorInfo, FileValue, StoredRun } from "@replicate-agent/engine";
import { errorInfo, hashOf, writeWhole } from "@replicate-agent/engine";
import type { BatchExecution, RunManager } from "@replicate-agent/engine/internal";
import {
  findRuns,
  foldName,
  hasCode,
  readBatch,
  readMarker,
  runBatch,
  UPLOADED_BATCHES,
} from "@replicate-agent/engine/internal";
import type { ApiOptions } from "../options.js";
import { refusal } from "../problems.js";
import type { BatchForecast } from "../types.js";

/** A batch that is made of uploads. */
export interface BatchRequest
  extends Pick<BatchOptions, "key" | "encoding" | "budget" | "maxCalls" | "limit"> {
  readonly workflow: string;
  /** The same name with the same workflow is the same batch, as the same `--out` is for the CLI. */
  readonly name: string;
  /** The name of the file that has the rows. Without it, each file is a row. */
  readonly sheet?: string | undefined;
  readonly files: readonly { readonly name: string; readonly file: FileValue }[];
}

/** What is kept of a request, so that the batch can be carried on. */
interface SavedRequest extends Omit<BatchRequest, "files" | "limit" | "budget" | "maxCalls"> {
  /** The name of the folder that has its files. */
  readonly input: string;
}

const SAVED = "request.json";

/** Runs the batches that were asked for over HTTP. Each has a folder in the store, with its inputs and its results. */
export class BatchLauncher {
  /** Why each batch's latest pass in this process stopped before it had come to every row. */
  readonly stops: Map<string, ErrorInfo | undefined> = new Map();
  private readonly running = new Map<string, BatchExecution>();

  constructor(
    private readonly manager: RunManager,
    private readonly options: ApiOptions,
  ) {}

  async forecast(request: BatchRequest): Promise<BatchForecast> {
    return this.forecastSaved(await this.layOut(request), request);
  }

  /** Starts a pass in the background, and gives the batch's id once every row has passed its check. */
  async start(request: BatchRequest): Promise<string> {
    return this.startSaved(await this.layOut(request), request);
  }

  async forecastSaved(
    saved: SavedRequest,
    limits: Pick<BatchRequest, "budget" | "maxCalls" | "limit">,
  ): Promise<BatchForecast> {
    const warnings: string[] = [];
    const onEvent: BatchOptions["onEvent"] = (event) =>
      event.type === "notice" && warnings.push(this.withoutInput(saved, event.message));
    const { forecast, rows, remaining } = await this.pass(saved, limits, { dryRun: true, onEvent });
    const { usd = 0, unpriced = 0, openEnded = false, rows: due = 0 } = forecast ?? {};
    const carriesOn = (await savedIn(this.dirOf(saved))) !== undefined;
    return { usd, unpriced, openEnded, warnings, rows: rows.length + (remaining?.rows ?? 0), due, carriesOn };
  }

  async startSaved(
    saved: SavedRequest,
    limits: Pick<BatchRequest, "budget" | "maxCalls" | "limit">,
  ): Promise<string> {
    const dir = this.dirOf(saved);
    const execution = this.manager.executeBatch((controls) => this.pass(saved, limits, controls));
    await execution.started;
    await writeWhole(join(dir, SAVED), [JSON.stringify(saved)], { writer: randomUUID() });
    const id = (await readMarker(join(dir, "out")))?.batch as string;
    this.running.set(id, execution);
    this.stops.delete(id);
    void execution.result
      .then(
        ({ error }) => this.stops.set(id, error),
        (error) => this.manager.onError(id, error),
      )
      .then(() => this.running.get(id) === execution && this.running.delete(id));
    return id;
  }

  /** Cancels a pass of this process, and says whether there was one. */
  async cancel(id: string): Promise<boolean> {
    const execution = this.running.get(id);
    execution?.cancel();
    await execution?.result.catch(() => {});
    return execution !== undefined;
  }

  /** Gives a batch's name, and its request if it was made here. A batch of the CLI is named after its folder. */
  async describe(batch: StoredRun): Promise<{ name: string; saved?: SavedRequest }> {
    const { store } = this.manager.services;
    const { out } = await readBatch(store, batch.id, { withRows: false });
    const isOurs = store.filesDir !== undefined && basename(dirname(dirname(out))) === UPLOADED_BATCHES;
    const saved = isOurs
      ? await savedIn(join(store.filesDir as string, UPLOADED_BATCHES, basename(dirname(out))))
      : undefined;
    return { name: saved?.name ?? basename(out), saved };
  }

  /** Saves the results of the jobs that such batches left in flight, since those expire. It starts nothing. */
  async collectJobs(): Promise<void> {
    const { runtime } = this.options;
    const { store } = runtime;
    const stopped = ["interrupted", "paused"] as const;
    for (const batch of await findRuns(store, { batches: true, status: stopped })) {
      if (batch.offline || runtime.offline || !(await this.describe(batch)).saved) continue;
      for (const { id } of await findRuns(store, { batch: batch.id, status: stopped })) {
        if ((await this.manager.openCalls(id))?.length)
          this.manager
            .collect(id)
            .catch((error) => hasCode(error, "run_held") || this.manager.onError(id, error));
      }
    }
  }

  private async pass(
    saved: SavedRequest,
    { budget, maxCalls, limit }: Pick<BatchRequest, "budget" | "maxCalls" | "limit">,
    controls: Partial<BatchOptions>,
  ) {
    const { services } = this.manager;
    const { timeout, cache, context } = this.options;
    const { workflow, sheet = "", key, encoding } = saved;
    const input = join(this.dirOf(saved), saved.input);
    const place = { rows: join(input, sheet), out: join(this.dirOf(saved), "out"), allowDirs: [input] };
    try {
      return await runBatch(services, services.plans.get(workflow), {
        ...place,
        key,
        encoding,
        budget,
        maxCalls,
        limit,
        timeout,
        cache,
        context,
        ...controls,
      });
    } catch (error) {
      if (hasCode(error, "batch_held"))
        throw refusal("batch_held", `The batch "${saved.name}" is already running. Wait for it to stop.`);
      if (error instanceof Error) error.message = this.withoutInput(saved, errorInfo(error).message);
      throw error;
    }
  }

  /** Gives the uploads their own names in a folder, which appears whole or not at all. */
  private async layOut({
    files,
    budget: _budget,
    maxCalls: _maxCalls,
    limit: _limit,
    ...request
  }: BatchRequest): Promise<SavedRequest> {
    const names = files.map(({ name }) => name);
    assertPlainNames(names);
    if (request.sheet !== undefined && !names.includes(request.sheet))
      throw refusal("invalid_request", `The sheet "${request.sheet}" is not among the files.`);

    // A batch keeps its key, so that need not be given again.
    const key = request.key ?? (request.sheet && (await savedIn(this.dirOf(request)))?.key);
    const saved = { ...request, key, input: `input-${hashOf(files).slice(0, 16)}` };
    const input = join(this.dirOf(saved), saved.input);
    if (await stat(input).catch(() => undefined)) return saved;
    const partial = `${input}.${randomUUID()}`;
    try {
      for (const { name, file } of files) {
        await mkdir(dirname(join(partial, name)), { recursive: true, mode: 0o700 });
        await link(file.path, join(partial, name)).catch(() => copyFile(file.path, join(partial, name)));
      }
      // If the folder is there by now, an identical request has made it.
      await rename(partial, input).catch(() => stat(input));
    } finally {
      await rm(partial, { recursive: true, force: true });
    }
    return saved;
  }

  private dirOf({ workflow, name }: Pick<BatchRequest, "workflow" | "name">): string {
    const { store, catalog } = this.manager.services;
    if (store.filesDir === undefined)
      throw refusal("no_files_dir", "A batch needs a store that has a folder for files.");
    return join(
      store.filesDir,
      UPLOADED_BATCHES,
      hashOf([workflow, foldName(name), catalog.offline]).slice(0, 16),
    );
  }

  /** Messages speak of names and uploads, since the caller knows nothing of the folders that those are kept in. */
  private withoutInput(saved: SavedRequest, message: string): string {
    const dir = this.dirOf(saved);
    const input = join(dir, saved.input);
    return message
      .replaceAll(
        `the absolute path of a file in ${input}`,
        "the exact name of an uploaded file, such as photos/cup.jpg",
      )
      .replaceAll(" with --encoding", "")
      .replaceAll("another folder to start anew", "another name to start anew")
      .replaceAll(join(input, "/"), "")
      .replaceAll(input, "the uploaded files")
      .replaceAll(join(dir, "out"), `"${saved.name}"`);
  }
}

function savedIn(dir: string): Promise<SavedRequest | undefined> {
  return readFile(join(dir, SAVED), "utf8").then(JSON.parse, () => undefined);
}

function assertPlainNames(names: readonly string[]): void {
  const folders = new Set(
    names.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => foldName(name.slice(0, index)))),
  );
  const seen = new Set<string>();
  for (const name of names) {
    const isPlain = name
      .split("/")
      .every((part) => !/^\.{0,2}$|[\\\p{Cc}]|^[A-Za-z]:/u.test(part) && Buffer.byteLength(part) <= 255);
    if (!isPlain)
      throw refusal("invalid_request", `${JSON.stringify(name)} is not the name of a file inside a folder.`);
    if (seen.has(foldName(name)) || folders.has(foldName(name)))
      throw refusal("invalid_request", `Two files have the name ${JSON.stringify(name)}.`);
    seen.add(foldName(name));
  }
}
