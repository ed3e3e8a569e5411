import { didYouMean, type RunStore, type RuntimeOptions, type StoredRun } from "@replicate-agent/engine";
import { commandLine } from "../output/command-line.js";
import { usageError } from "../program/errors.js";

export type RunVerb = "show" | "takes" | "resume" | "cancel" | "approve" | "reject";

/** Where runs are stored and executed: in this process with a state folder, or on a cluster of workers. */
export abstract class Backend {
  /** The state folder, as messages name it. */
  abstract readonly dir: string;
  /** The flags that select this backend, whatever the current folder is. */
  abstract readonly flags: readonly string[];

  /** Returns the store, without creating anything on disk until a run is created. */
  abstract store(): Promise<RunStore>;
  /** Returns the store, and creates it now if there is none. */
  abstract open(): Promise<RunStore>;
  abstract cluster(): Promise<RuntimeOptions["cluster"]>;
  abstract close(): Promise<void>;

  /** An unknown id is refused with the folder that was searched, since it may be the wrong one. */
  async run(id: string): Promise<StoredRun> {
    const store = await this.store();
    const run = await store.get(id);
    if (run && run.batch === run.id) {
      const command = commandLine("runs", "list", "--batch", id, ...(this.isDefault ? [] : this.flags));
      throw usageError(`${id} is a batch, in which each row has a run of its own. To list them: ${command}`);
    }
    if (run) return run;
    const ids = (await store.list()).map((known) => known.id);
    const hint = didYouMean(id, ids) || " If it is kept elsewhere, pass --state-dir or --temporal.";
    throw usageError(`There is no run "${id}" in ${this.dir}.${hint}`);
  }

  /** Returns the command line that applies `verb` to a run, when it is given in the current folder. */
  command(verb: RunVerb, id: string, ...flags: string[]): string {
    return commandLine("runs", verb, id, ...flags, ...(this.isDefault ? [] : this.flags));
  }

  protected get isDefault(): boolean {
    return false;
  }
}
