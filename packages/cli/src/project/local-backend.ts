import { resolve } from "node:path";
import { memoryStore, type NewRun, type RunStore } from "@replicate-agent/engine";
import type { Host } from "../host.js";
import { Backend } from "./backend.js";

export const STATE_FOLDER = ".replicate-agent";

/** The backend whose runs this process executes itself. Nothing is written to disk until a run has passed its check. */
export class LocalBackend extends Backend {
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

  /**
   * Returns the folder's store. If the folder has none, returns an empty store in memory, which creates the real store
   * and forwards to it once the first run is created.
   */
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
