import { dirname, join, resolve } from "node:path";
import {
  createRuntime,
  defaultWorkflowRegistry,
  type Runtime,
  type RuntimeOptions,
  type WorkflowDefinition,
} from "@replicate-agent/engine";
import type { Host } from "../host.js";
import { commandLine } from "../output/command-line.js";
import { usageError } from "../program/errors.js";
import type { Flags } from "../program/flags.js";
import type { Backend } from "./backend.js";
import { ClusterBackend } from "./cluster-backend.js";
import { DEFAULT_YAML, definitionFiles, loadDefinitions } from "./definitions.js";
import { LocalBackend, STATE_FOLDER } from "./local-backend.js";
import { builtInProviders } from "./providers.js";

export const HOW_TO_DEFINE: string = `Write an example with "${commandLine("init")}", or name a file with --workflows-file.`;

/** The definitions and the state folder that the flags, or else the current folder, point to. */
export class Project {
  readonly files: readonly string[];
  readonly backend: Backend;
  private readonly skillsDirs: string[] = [];

  constructor(
    private readonly host: Host,
    { workflowsFile, stateDir, temporal }: Flags,
  ) {
    this.files = definitionFiles(workflowsFile);
    this.backend =
      temporal === undefined
        ? new LocalBackend(host, resolve(stateDir ?? join(dirname(this.files[0] ?? "."), STATE_FOLDER)))
        : new ClusterBackend(host, temporal, stateDir && resolve(stateDir));
  }

  /** Registers what the files define, in order. */
  async load(files: readonly string[] = this.files): Promise<void> {
    for (const dir of await loadDefinitions(this.host, files))
      if (!this.skillsDirs.includes(dir)) this.skillsDirs.push(dir);
  }

  /** Loads the files, and gives the workflow of this name. */
  async workflow(name: string): Promise<WorkflowDefinition> {
    if (this.files.length === 0)
      throw usageError(`Unknown workflow "${name}": there is no ${DEFAULT_YAML} here. ${HOW_TO_DEFINE}`);
    await this.load();
    return defaultWorkflowRegistry.require(name);
  }

  /** Without a `store`, the runtime can check and describe, and leaves the state folder alone. */
  async runtime({ offline, ...options }: RuntimeOptions & Pick<Flags, "offline">): Promise<Runtime> {
    const providers = offline ? [await this.host.offline()] : await builtInProviders(this.host);
    const cluster = options.store && (await this.backend.cluster());
    return createRuntime({ ...options, cluster, providers, skillsDirs: this.skillsDirs });
  }
}
