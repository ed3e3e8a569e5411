import { hash, randomUUID } from "node:crypto";
import { join, resolve } from "node:path";
import { type Json, StoreError, unknownRun } from "@replicate-agent/engine";
import PQueue from "p-queue";
import { createJson, namesIn, readJson, remove, replaceJson } from "./disk.js";
import { RunFolder } from "./run-folder.js";

/** The version of the folder's layout and of the log's entries. */
const FORMAT = 1;
const FORMAT_FILE = "shared-folder.json";

/** The folder that workers and submitters share. */
export class SharedFolder {
  readonly filesDir: string;
  private readonly claiming = new PQueue({ concurrency: 1 });

  private constructor(
    readonly dir: string,
    readonly id: string,
  ) {
    this.filesDir = join(dir, "files");
  }

  /**
   * Opens the folder. Only a worker sets `create`, so that a submitter that lacks the folder gets an error instead of
   * an empty folder.
   */
  static async open(dir: string, create: boolean): Promise<SharedFolder> {
    const path = resolve(dir, FORMAT_FILE);
    if (create) await createJson(path, { format: FORMAT, id: randomUUID() });
    const found = await readJson<{ format: number; id: string }>(path);
    if (!found) {
      throw new StoreError(
        `${resolve(dir)} is not the folder that the workers share. Mount theirs here, or name where it is.`,
        {
          code: "no_shared_folder",
        },
      );
    }
    if (found.format === FORMAT) return new SharedFolder(resolve(dir), found.id);
    throw new StoreError(
      `The folder ${resolve(dir)} has format ${found.format}, and this version reads format ${FORMAT}. Upgrade replicate-agent.`,
      { code: "store_too_new" },
    );
  }

  /** Says whether a string can be a run's id. A string that could name a path outside the run's folder cannot. */
  static isId(id: string): boolean {
    return /^[\w-]{1,100}$/.test(id);
  }

  run(id: string): RunFolder {
    if (!SharedFolder.isId(id)) throw unknownRun(id);
    return new RunFolder(id, join(this.dir, "runs", id));
  }

  runIds(): Promise<string[]> {
    return namesIn(join(this.dir, "runs"));
  }

  async removeRun(id: string): Promise<void> {
    const run = this.run(id);
    await remove(run.path("run.json"));
    for (const name of await namesIn(run.path("cache"))) {
      const pointer = join(this.dir, "cache", name.slice(0, 2), name);
      if ((await readJson(pointer)) === id) await remove(pointer);
    }
    await remove(run.path());
  }

  /**
   * Claims a job for a call, and returns whether the call owns the job. A job's file names the call that owns it, and
   * a call's file names the job that the call last tried to claim.
   */
  claim(job: string, call: string): Promise<boolean> {
    return this.claiming.add(async () => {
      const asked = await readJson<string>(this.pathOf("calls", call));
      if (asked !== undefined && (await this.claimant(asked)) === call) return asked === job;
      await replaceJson(this.pathOf("calls", call), job);
      return (await createJson(this.pathOf("jobs", job), call)) || (await this.claimant(job)) === call;
    });
  }

  claimant(job: string): Promise<string | undefined> {
    return readJson(this.pathOf("jobs", job));
  }

  /** Stores the value in its run's folder, so that the value is removed with the run. */
  async cache(key: string, run: string, value: Json): Promise<void> {
    await replaceJson(this.run(run).path("cache", nameOf(key)), value);
    await replaceJson(this.pathOf("cache", key), run);
  }

  async cached(key: string): Promise<Json | undefined> {
    const run = await readJson<string>(this.pathOf("cache", key));
    return run === undefined ? undefined : readJson(this.run(run).path("cache", nameOf(key)));
  }

  private pathOf(kind: string, key: string): string {
    const name = nameOf(key);
    return join(this.dir, kind, name.slice(0, 2), name);
  }
}

function nameOf(key: string): string {
  return hash("sha256", key);
}
