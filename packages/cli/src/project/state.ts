import { didYouMean, type RunStore, type RuntimeOptions, type StoredRun } from "@replicate-agent/engine";
import { commandLine } from "../output/command-line.js";
import { usageError } from "../program/errors.js";

/** Where runs are kept, and what makes them. */
export abstract class State {
  /** For messages. */
  abstract readonly dir: string;
  /** The flags that name it, from any folder. */
  abstract readonly flags: readonly string[];

  /** Nothing is made for it until a run is. */
  abstract store(): Promise<RunStore>;
  /** The store, made now if there is none. */
  abstract open(): Promise<RunStore>;
  abstract cluster(): Promise<RuntimeOptions["cluster"]>;
  abstract close(): Promise<void>;

  /** An unknown id is refused with the folder that was searched, since it may be the wrong one. */
  async run(id: string): Promise<StoredRun> {
    const store = await this.store();
    const run = await store.get(id);
    if (run) return run;
    const ids = (await store.list()).map((known) => known.id);
    const hint = didYouMean(id, ids) || " If it is kept elsewhere, pass --state-dir or --temporal.";
    throw usageError(`There is no run "${id}" in ${this.dir}.${hint}`);
  }

  /** The command that does this to a run, from the current folder. */
  command(verb: "resume" | "cancel" | "approve" | "reject", id: string, ...flags: string[]): string {
    return commandLine("runs", verb, id, ...flags, ...(this.isDefault ? [] : this.flags));
  }

  protected get isDefault(): boolean {
    return false;
  }
}
