import { randomBytes } from "node:crypto";
import {
  DefinitionError,
  defaultAgentRegistry,
  defineProvider,
  type FileValue,
  hasJobs,
  InputError,
  rules,
} from "@replicate-agent/core";
import PQueue from "p-queue";
import { Breakers } from "../calls/breakers.js";
import { type CheckResult, checkPlan } from "../check/check.js";
import { defaultWorkflowRegistry, type WorkflowRegistry } from "../definition/registry.js";
import { defaultId } from "../definition/steps.js";
import { defaultTransformRegistry } from "../definition/transforms.js";
import type { WorkflowDefinition } from "../definition/workflow.js";
import { acceptRunInput } from "../inputs/run-input.js";
import { History } from "../journal/history.js";
import { memoryStore } from "../journal/memory-store.js";
import type { RunSettings } from "../journal/records.js";
import { type RunHold, type RunStore, unknownRun } from "../journal/store.js";
import { Catalog } from "../plan/catalog.js";
import { describeModels, type Pins } from "../plan/describe-models.js";
import { type Plan, planWorkflow, type Registries } from "../plan/plan.js";
import { resolveAgent } from "../plan/target.js";
import { cancelRun } from "./cancel.js";
import { carryOver, previousRun } from "./carry-over.js";
import { Checkpoints } from "./checkpoints.js";
import { fileOpener, liveRun, type Services } from "./context.js";
import { execute } from "./execute.js";
import { assertRuntimeOptions, settingsOf } from "./options.js";
import { hasInput, recallInput } from "./stored-input.js";
import type {
  CheckReport,
  ResumeOptions,
  RunControls,
  RunOptions,
  RunResult,
  Runtime,
  RuntimeOptions,
} from "./types.js";

const DEFAULT_CONCURRENCY = 32;
/** How many succeeded runs the store that nobody chose remembers. */
const DEFAULT_KEEP = 1000;

export function createRuntime(options: RuntimeOptions = {}): Runtime {
  assertRuntimeOptions(options);
  return new EmbeddedRuntime(options);
}

interface Checked extends CheckResult {
  readonly openFile: (path: string) => FileValue;
}

class EmbeddedRuntime implements Runtime {
  readonly store: RunStore;
  private readonly services: Services;
  private readonly registries: Registries;
  private readonly workflows: WorkflowRegistry;

  constructor(options: RuntimeOptions) {
    this.store = options.store ?? memoryStore({ keep: DEFAULT_KEEP });
    this.workflows = options.workflows ?? defaultWorkflowRegistry;
    this.registries = {
      agents: options.agents ?? defaultAgentRegistry,
      transforms: options.transforms ?? defaultTransformRegistry,
    };
    this.services = {
      store: this.store,
      catalog: new Catalog((options.providers ?? []).map(defineProvider)),
      slots: new PQueue({ concurrency: options.concurrency ?? DEFAULT_CONCURRENCY }),
      breakers: new Breakers(),
    };
  }

  async run(
    workflow: WorkflowDefinition | string,
    input?: unknown,
    options: RunOptions = {},
  ): Promise<RunResult> {
    return this.start(
      this.plan(workflow),
      input,
      settingsOf("run", options, { resumeFrom: rules.count }),
      options,
    );
  }

  async runAgent(agent: string, input?: unknown, options: RunControls = {}): Promise<RunResult> {
    return this.start(this.planAgent(agent), input, settingsOf("runAgent", options), options, agent);
  }

  async resume(id: string, options: ResumeOptions = {}): Promise<RunResult> {
    const overrides = settingsOf("resume", options, { workflow: rules.any, input: rules.any });
    const { store, catalog } = this.services;
    const stored = await store.get(id);
    if (!stored) throw unknownRun(id);
    if (stored.offline !== catalog.offline) {
      const [was, is] = stored.offline ? ["offline", "real"] : ["real", "offline"];
      throw new InputError(`Run ${id} was ${was}, so it cannot go on as ${is}. Start a new run.`, {
        code: "wrong_mode",
      });
    }
    const hold = await store.hold(id);
    const { run, execution } = await releasingOnError(hold, async () => {
      const history = new History(await store.records(id));
      if (!history.created)
        throw new InputError(`Run ${id} stopped before it began. Start it again.`, { code: "unknown_run" });
      const { agent, cwd } = history.created;
      const plan =
        agent === undefined ? this.plan(options.workflow ?? stored.workflow) : this.planAgent(agent);
      if (agent === undefined && plan.workflow.name !== stored.workflow) {
        throw new InputError(`Run ${id} is of "${stored.workflow}", not "${plan.workflow.name}".`, {
          code: "wrong_workflow",
        });
      }
      const input = recallInput(history.created.input, store.filesDir, options.input);
      const settings = { ...history.settings, ...overrides };
      const checkpoints = this.checkpoints(plan, input, settings);
      const checked = await this.checkRun(plan, input, settings, cwd, history.pins, (step) =>
        history.hasSucceeded(step),
      );
      await checkpoints?.prepare();
      return {
        run: liveRun(this.services, { ...checked, id, hold, history, settings, cwd }, options.onEvent),
        execution: { plan, input, warnings: checked.warnings, checkpoints, resumed: true },
      };
    });
    return execute(this.services, run, hold, execution, options);
  }

  cancel(id: string, { onEvent }: Pick<RunControls, "onEvent"> = {}): Promise<void> {
    return cancelRun(this.services, id, onEvent);
  }

  async check(
    workflow: WorkflowDefinition | string,
    options: { input?: unknown; budget?: number } = {},
  ): Promise<CheckReport> {
    const plan = this.plan(workflow);
    await describeModels(plan, this.services.catalog);
    const { warnings, inputSchema } = await checkPlan(plan, {
      ...(options.input !== undefined && { input: acceptRunInput(plan, options.input) }),
      cwd: process.cwd(),
      budgeted: options.budget !== undefined,
      openFile: fileOpener(),
      conditionNames: this.registries.transforms.conditionNames(),
    });
    return { warnings, inputSchema };
  }

  async describe(name: string): ReturnType<Runtime["describe"]> {
    const agent = resolveAgent(name, this.registries.agents);
    return agent.model
      ? { agent, model: (await this.services.catalog.model(agent, agent.model)).info }
      : { agent };
  }

  private async start(
    plan: Plan,
    given: unknown,
    settings: RunSettings,
    options: RunOptions,
    agent?: string,
  ): Promise<RunResult> {
    const { store, catalog } = this.services;
    const { offline } = catalog;
    const { resumeFrom } = options;
    const workflow = plan.workflow.name;
    const cwd = process.cwd();
    const input = acceptRunInput(plan, given);
    const checkpoints = this.checkpoints(plan, input, settings);
    if (resumeFrom !== undefined && !checkpoints) {
      throw new InputError("To resume from a step, name the folder that holds its checkpoints.", {
        code: "bad_checkpoint",
      });
    }
    const source = resumeFrom === undefined ? undefined : checkpoints;
    const restored = (await source?.restore(resumeFrom ?? 0)) ?? [];
    const sameInput = ({ created }: History): boolean => hasInput(created?.input, store.filesDir, input);
    const previous =
      source && (await previousRun(store, { workflow, offline, checkpointDir: source.dir }, sameInput));
    const done = new Set(restored.map(({ step }) => step));
    const checked = await this.checkRun(plan, input, settings, cwd, previous?.pins, (step) => done.has(step));
    await checkpoints?.prepare();

    const id = randomBytes(6).toString("hex");
    const hold = await store.create({ id, workflow, offline });
    const run = liveRun(
      this.services,
      { ...checked, id, hold, history: new History(), settings, cwd },
      options.onEvent,
    );
    run.journal.append({ type: "run.created", input: run.journal.store(input), cwd, agent });
    if (source) await releasingOnError(hold, () => carryOver(run, restored, previous));
    return execute(
      this.services,
      run,
      hold,
      { plan, input, warnings: checked.warnings, checkpoints, resumed: false },
      options,
    );
  }

  private plan(workflow: WorkflowDefinition | string): Plan {
    return planWorkflow(
      typeof workflow === "string" ? this.workflows.require(workflow) : workflow,
      this.registries,
    );
  }

  private planAgent(agent: string): Plan {
    resolveAgent(agent, this.registries.agents);
    const id = defaultId(agent);
    return this.plan({
      name: agent,
      shape: "sequence",
      steps: [{ id, agent, spreadsInput: true }],
      edges: [],
    });
  }

  private checkpoints(plan: Plan, input: unknown, { checkpointDir }: RunSettings): Checkpoints | undefined {
    return checkpointDir === undefined
      ? undefined
      : new Checkpoints(checkpointDir, plan, input, this.services.catalog.offline);
  }

  private async checkRun(
    plan: Plan,
    input: unknown,
    { budget }: RunSettings,
    cwd: string,
    pins: Pins | undefined,
    isDone: (step: string) => boolean,
  ): Promise<Checked> {
    this.assertStoreFor(plan);
    await describeModels(plan, this.services.catalog, pins);
    const openFile = fileOpener();
    const conditionNames = this.registries.transforms.conditionNames();
    const result = await checkPlan(plan, {
      input,
      cwd,
      budgeted: budget !== undefined,
      openFile,
      conditionNames,
      isDone,
    });
    return { ...result, openFile };
  }

  private assertStoreFor(plan: Plan): void {
    if (this.store.filesDir !== undefined) return;
    const names = plan.steps.flatMap(({ targets }) =>
      targets.flatMap(({ agent }) => (agent.model ? [agent.provider] : [])),
    );
    const remote = [...new Set(names)].find((name) => hasJobs(this.services.catalog.provider(name)));
    if (remote === undefined) return;
    throw new DefinitionError(
      `The provider "${remote}" runs paid jobs, so choose where they are recorded: createRuntime({ store }) with ` +
        "openSqliteStore(dir), which survives a crash, or memoryStore({ filesDir }), which does not.",
      { code: "store_required" },
    );
  }
}

async function releasingOnError<T>(hold: RunHold, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    await hold.release();
    throw error;
  }
}
