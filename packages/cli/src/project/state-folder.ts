import { resolve } from "node:path";
import { didYouMean, memoryStore, type NewRun, type RunStore, type StoredRun } from "@replicate-agent/engine";
import type { Host } from "../host.js";
import { commandLine } from "../output/command-line.js";
import { usageError } from "../program/errors.js";

export const STATE_FOLDER = ".replicate-agent";

/** Where runs are kept. Nothing is made on disk until a run has passed its check. */
export class StateFolder {
  private opening: Promise<RunStore> | undefined;
  private opened: RunStore | undefined;

  constructor(
    private readonly host: Host,
    readonly dir: string,
  ) {}

  /** The folder's store. If there is none, an empty one that turns into it when the first run is created. */
  async store(): Promise<RunStore> {
    if (await this.host.hasStore(this.dir)) return this.open();
    const empty = memoryStore({ filesDir: this.dir });
    const create = async (run: NewRun): ReturnType<RunStore["create"]> => (await this.open()).create(run);
    return new Proxy(empty, {
      get: (_, key) => {
        const store = this.opened ?? empty;
        const member = key === "create" ? create : Reflect.get(store, key);
        return typeof member === "function" ? member.bind(store) : member;
      },
    });
  }

  /** An unknown id is refused with the folder that was searched, since it may be the wrong one. */
  async run(id: string): Promise<StoredRun> {
    const store = await this.store();
    const run = await store.get(id);
    if (run) return run;
    const ids = (await store.list()).map((known) => known.id);
    const hint = didYouMean(id, ids) || " If it is kept elsewhere, pass --state-dir.";
    throw usageError(`There is no run "${id}" in ${this.dir}.${hint}`);
  }

  /** The command that does this to a run, from the current folder. */
  command(verb: "resume" | "cancel" | "approve" | "reject", id: string, ...flags: string[]): string {
    const place = this.dir === resolve(STATE_FOLDER) ? [] : ["--state-dir", this.dir];
    return commandLine("runs", verb, id, ...flags, ...place);
  }

  async close(): Promise<void> {
    // What matters was committed when the run was released, and any failure was reported then.
    await this.opened?.close().catch(() => {});
  }

  /** The store, made now if there is none. */
  async open(): Promise<RunStore> {
    this.opening ??= this.host.openStore(this.dir);
    this.opened = await this.opening;
    return this.opened;
  }
}
