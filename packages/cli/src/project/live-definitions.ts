import { watchFile } from "node:fs";
import { createRequire } from "node:module";
import { resolve, sep } from "node:path";
import { setTimeout } from "node:timers/promises";
import {
  AgentRegistry,
  defaultAgentRegistry,
  defaultToolRegistry,
  defaultTransformRegistry,
  defaultWorkflowRegistry,
  type Origin,
  ProviderError,
  type Runtime,
  registeredProviders,
  registerProvider,
  ToolRegistry,
  TransformRegistry,
  WorkflowRegistry,
} from "@replicate-agent/engine";
import type { Output } from "../output/output.js";
import { describeError } from "../program/errors.js";
import type { Project } from "./project.js";

/** Polling follows a file that an editor replaces, and works on mounted folders too. */
const POLL_MS = 250;
/** An editor may write a file in several steps. */
const SETTLE_MS = 100;

interface Registries {
  readonly agents: AgentRegistry;
  readonly tools: ToolRegistry;
  readonly workflows: WorkflowRegistry;
  readonly transforms: TransformRegistry;
}

const DEFAULTS: Registries = {
  agents: defaultAgentRegistry,
  tools: defaultToolRegistry,
  workflows: defaultWorkflowRegistry,
  transforms: defaultTransformRegistry,
};

/** The modules that have been compiled, by path. A module that is in it is not read again. */
const moduleCache = createRequire(import.meta.url).cache;

/**
 * A project's definitions, which follow the edits of their files. Files are loaded into the default registries, and a
 * server's runs use copies of those, so that no run sees an edit that is half loaded or broken.
 */
export class LiveDefinitions {
  readonly registries: Registries = {
    agents: new AgentRegistry(),
    tools: new ToolRegistry(),
    workflows: new WorkflowRegistry(),
    transforms: new TransformRegistry(),
  };
  /** Why the latest edit was not loaded. */
  error: unknown;

  /** The project's own modules that the definitions have imported. */
  private readonly imported = new Set<string>();

  private constructor(private readonly project: Project) {}

  static async load(project: Project): Promise<LiveDefinitions> {
    const definitions = new LiveDefinitions(project);
    await definitions.loadFiles();
    copy(DEFAULTS, definitions.registries);
    return definitions;
  }

  /** Reloads the definitions whenever one of their files changes, for as long as the process lives. */
  watch(offline: boolean | undefined, output: Output): void {
    const watched = new Set<string>();
    let queue = Promise.resolve();
    let isDue = false;

    const reload = async (): Promise<void> => {
      await setTimeout(SETTLE_MS);
      isDue = false;
      try {
        await this.reload(offline);
        this.error = undefined;
        output.notice("The definitions were reloaded.");
      } catch (error) {
        this.error = error;
        output.error(`The edit was not loaded, and the earlier definitions stay: ${describeError(error)}`);
      }
      watchAll();
    };
    const onChange = (): void => {
      if (!isDue) queue = queue.then(reload);
      isDue = true;
    };
    const watchAll = (): void => {
      for (const path of [...this.project.files.map((file) => resolve(file)), ...this.imported]) {
        if (!watched.has(path)) watchFile(path, { interval: POLL_MS, persistent: false }, onChange);
        watched.add(path);
      }
    };
    watchAll();
  }

  private async reload(offline: boolean | undefined): Promise<void> {
    const { project, registries } = this;
    const providers = registeredProviders();
    const wasBroken = await brokenWorkflows(
      await project.runtime({ ...registries, offline }),
      registries.workflows,
    );

    // Node runs some modules only once, so only what YAML has defined is cleared. The rest is replaced by name.
    const isFromCode = ({ origin }: { readonly origin?: Origin | undefined }): boolean => !origin;
    DEFAULTS.agents.replaceWith(registries.agents, isFromCode);
    DEFAULTS.workflows.replaceWith(registries.workflows, isFromCode);
    try {
      await this.loadFiles();
      const broken = await brokenWorkflows(await project.runtime({ offline }), DEFAULTS.workflows);
      // A workflow that was broken already, or is still being written, must not hold up the edits of the others.
      for (const [name, error] of broken)
        if (registries.workflows.has(name) && !wasBroken.has(name)) throw error;
      copy(DEFAULTS, registries);
    } catch (error) {
      copy(registries, DEFAULTS);
      for (const provider of providers) registerProvider(provider);
      throw error;
    }
  }

  private async loadFiles(): Promise<void> {
    for (const path of this.imported) delete moduleCache[path];
    const before = new Set(Object.keys(moduleCache));
    try {
      await this.project.load();
    } finally {
      for (const path of Object.keys(moduleCache))
        if (!before.has(path) && !path.includes(`${sep}node_modules${sep}`)) this.imported.add(path);
    }
  }
}

function copy(from: Registries, to: Registries): void {
  to.agents.replaceWith(from.agents);
  to.tools.replaceWith(from.tools);
  to.workflows.replaceWith(from.workflows);
  to.transforms.replaceWith(from.transforms);
}

/** Gives the workflows that their check refuses, with the errors. A provider that cannot be reached breaks none. */
async function brokenWorkflows(runtime: Runtime, workflows: WorkflowRegistry): Promise<Map<string, unknown>> {
  const broken = new Map<string, unknown>();
  for (const workflow of workflows.list()) {
    await runtime.check(workflow).catch((error) => {
      if (!(error instanceof ProviderError)) broken.set(workflow.name, error);
    });
  }
  return broken;
}
