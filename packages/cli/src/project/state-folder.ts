import { resolve } from "node:path";
import { memoryStore, type NewRun, type RunStore } from "@replicate-agent/engine";
import type { Host } from "../host.js";
import { State } from "./state.js";

export const STATE_FOLDER = ".replicate-agent";

/** Runs that this process makes itself. Nothing is made on disk until one has passed its check. */
export class StateFolder extends State {
  readonly flags: readonly string[];
  private opening: Promise<RunStore> | undefined;
  private opened: RunStore | undefined;

  constructor(
    private readonly host: Host,
    readonly dir: string,
  ) {
    super();
    this.flags = ["--state-dir", dir];
  }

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

  async cluster(): Promise<undefined> {}

  protected override get isDefault(): boolean {
    return this.dir === resolve(STATE_FOLDER);
  }

  async close(): Promise<void> {
    // What matters was committed when the run was released, and any failure was reported then.
    await this.opened?.close().catch(() => {});
  }

  async open(): Promise<RunStore> {
    this.opening ??= this.host.openStore(this.dir);
    this.opened = await this.opening;
    return this.opened;
  }
}
