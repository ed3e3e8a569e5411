import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import {
  createRuntime,
  defaultWorkflowRegistry,
  loadWorkflowsFile,
  type Runtime,
  type RuntimeOptions,
  type WorkflowDefinition,
} from "@replicate-agent/engine";
import type { Host } from "../host.js";
import { commandLine } from "../output/command-line.js";
import { usageError } from "../program/errors.js";
import type { Flags } from "../program/flags.js";
import { isModule, loadModule } from "./load-module.js";
import { STATE_FOLDER, StateFolder } from "./state-folder.js";

export const DEFAULT_YAML = "replicate-agent.yaml";
const DEFAULT_FILES = [DEFAULT_YAML, "replicate-agent.config.ts"];

export const HOW_TO_DEFINE: string = `Write an example with "${commandLine("init")}", or name a file with --workflows-file.`;

/** The definitions and the state folder that the flags, or else the current folder, point to. */
export class Project {
  readonly files: readonly string[];
  readonly state: StateFolder;
  private readonly skillsDirs: string[] = [];

  constructor(
    private readonly host: Host,
    { workflowsFile, stateDir }: Flags,
  ) {
    this.files = workflowsFile ?? DEFAULT_FILES.filter((file) => existsSync(file));
    this.state = new StateFolder(
      host,
      resolve(stateDir ?? join(dirname(this.files[0] ?? "."), STATE_FOLDER)),
    );
  }

  /** Registers what the files define, in order. */
  async load(files: readonly string[] = this.files): Promise<void> {
    for (const file of files) {
      this.skillsDirs.push(resolve(dirname(file), "skills"));
      if (isModule(file)) await loadModule(file, await this.host.modules());
      else
        await loadWorkflowsFile(file, {
          providers: this.host.providerTypes,
          mcpServer: async (settings) => (await this.host.mcp()).mcpServer(settings),
        });
    }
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
    const provider = await (offline ? this.host.offline() : this.host.replicate());
    return createRuntime({ ...options, providers: [provider], skillsDirs: this.skillsDirs });
  }
}
