import { dirname } from "node:path";
import type { RunStore, RuntimeOptions } from "@replicate-agent/engine";
import type { Host, Temporal } from "../host.js";
import { usageError } from "../program/errors.js";
import { Backend } from "./backend.js";

/** The backend whose runs are executed by Temporal workers. */
export class ClusterBackend extends Backend {
  dir: string;
  readonly flags: readonly string[];
  private connecting: ReturnType<Temporal["connectTemporal"]> | undefined;

  /** @param files The path of the workers' shared folder on this machine, if it differs from the workers' own path. */
  constructor(
    private readonly host: Host,
    private readonly address: string,
    private readonly files: string | undefined,
  ) {
    super();
    this.dir = files ?? "the workers' folder";
    this.flags = ["--temporal", address, ...(files === undefined ? [] : ["--state-dir", files])];
  }

  store(): Promise<RunStore> {
    return this.open();
  }

  async open(): Promise<RunStore> {
    const { store } = await this.connect();
    this.dir = dirname(store.filesDir as string);
    return store;
  }

  async cluster(): Promise<RuntimeOptions["cluster"]> {
    return (await this.connect()).cluster;
  }

  async close(): Promise<void> {
    await this.connecting?.then(({ store }) => store.close()).catch(() => {});
  }

  private connect(): ReturnType<Temporal["connectTemporal"]> {
    const { host, address, files } = this;
    this.connecting ??= host.temporal().then((temporal) => {
      if (temporal) return temporal.connectTemporal({ address, files });
      throw usageError(
        `--temporal needs an optional package. Install it beside this program: npm install @replicate-agent/temporal@${host.version}`,
      );
    });
    return this.connecting;
  }
}
