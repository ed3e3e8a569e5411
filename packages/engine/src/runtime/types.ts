import type {
  AgentMetadata,
  AgentRegistry,
  JsonSchema,
  ModelInfo,
  Provider,
  ToolRegistry,
  Untyped,
} from "@replicate-agent/core";
import type { RunStore } from "../journal/store.js";
import type { RunArguments } from "../workflow/builders/types/run-arguments.js";
import type { WorkflowDefinition } from "../workflow/graph.js";
import type { McpServerRegistry } from "../workflow/mcp-servers.js";
import type { Prices } from "../workflow/prices.js";
import type { WorkflowRegistry } from "../workflow/registry.js";
import type { CallControls, RunControls } from "../workflow/running/options.js";
import type { RunResult, RunResultOf } from "../workflow/running/result.js";
import type { Take } from "../workflow/running/take.js";
import type { TransformRegistry } from "../workflow/transforms.js";
import type { BatchOptions, BatchResult } from "./batch/types.js";
import type { Executor } from "./executor.js";
import type { BackgroundRuns } from "./manager/types.js";
import type { ModelDetail, ModelSearch, ModelSearchOptions } from "./models.js";
import type { RedoForecast, RedoOptions, UseOptions } from "./takes/types.js";

/** The controls that only the engine itself passes to a run, in addition to the public ones. */
export interface InnerControls extends RunControls {
  /** `onEvent` gets only the notices, which saves searching every other event for secrets. */
  readonly noticesOnly?: boolean;
}

export interface ResumeOptions extends RunControls {
  /** Needed if the run's workflow is not registered. */
  readonly workflow?: WorkflowDefinition;
  /** Gives the run's secret inputs again. Any other value that differs from the run's own is refused. */
  readonly input?: unknown;
}

/** The user's decision about a pause that a plain resume cannot end, because going on might pay twice. */
export interface Resolution {
  /** After `doubtful_job`: the id of the job that the lost request made. */
  readonly adopt?: string;
  /** After `doubtful_job` or `damaged_file`: pay for that work again. */
  readonly buyAgain?: boolean;
  /** The path of the step that is meant, if several are in doubt. */
  readonly step?: string;
}

export interface AnswerOptions extends ResumeOptions {
  /** The path of the step to answer. Needed when several wait. */
  readonly step?: string;
  /** The id of the question to answer. If it is no longer open, the answer is refused as `question_closed`. */
  readonly question?: string;
}

export interface CheckReport {
  readonly warnings: readonly string[];
  /** The declared schema, or else the one inferred from what the workflow reads. */
  readonly inputSchema: JsonSchema;
}

export interface RuntimeOptions {
  /** These providers take precedence over the registered ones. */
  readonly providers?: readonly Provider[];
  readonly store?: RunStore;
  /** Runs the steps on workers. `@replicate-agent/temporal` sets this option, together with the matching `store`. */
  readonly cluster?: Executor;
  readonly agents?: AgentRegistry;
  readonly tools?: ToolRegistry;
  readonly workflows?: WorkflowRegistry;
  readonly mcpServers?: McpServerRegistry;
  readonly transforms?: TransformRegistry;
  /** Where skills are looked for, after `skills/` beside an agent's YAML file. Default: `skills` in the working folder. */
  readonly skillsDirs?: readonly string[];
  /** How many model and tool calls may be in flight at once, over all runs. Default 32. */
  readonly concurrency?: number;
  /** US dollars for all that this runtime's runs and resumes spend together, on top of each run's own budget. */
  readonly budget?: number;
  /** How many paid calls all of this runtime's runs and resumes may make together. */
  readonly maxCalls?: number;
  /** What models cost. These take precedence over the `prices` of definitions files. */
  readonly prices?: Prices;
}

/**
 * Starts and resumes runs. A run that fails is returned as a result. A wrong definition or input throws before anything
 * is spent.
 */
export interface Runtime extends BackgroundRuns {
  readonly store: RunStore;
  /** Whether its models give placeholders. */
  readonly offline: boolean;
  run<Input = Untyped, Output = Untyped, const Given = Untyped>(
    workflow: WorkflowDefinition<Input, Output> | string,
    ...given: RunArguments<Input, Given>
  ): Promise<RunResultOf<Output>>;
  /** Runs a workflow once for each row. With the same `out` again, it pays only for what failed or changed. */
  batch(workflow: WorkflowDefinition | string, options: BatchOptions): Promise<BatchResult>;
  /** Runs one agent or model. The keys of an object input are its inputs; text and files are bound. */
  runAgent(agent: string, input?: unknown, options?: CallControls): Promise<RunResult>;
  runTool(tool: string, input?: unknown, options?: CallControls): Promise<RunResult>;
  /** Carries a run on, paying only for what failed, changed or never ran. */
  resume(id: string, options?: ResumeOptions & Resolution): Promise<RunResult>;
  /** Approves a waiting step, or with `all` every one, and carries the run on. `pick` counts from 1. */
  approve(
    id: string,
    options?: AnswerOptions & { readonly pick?: number; readonly all?: boolean },
  ): Promise<RunResult>;
  /**
   * Rejects a waiting step, and carries the run on. If the approval has `redo`, that step gets a new take, made with
   * the note. Otherwise the waiting step fails.
   */
  reject(id: string, options?: AnswerOptions & { readonly note?: string }): Promise<RunResult>;
  /** Buys a new take of a step, and of what reads it. With `dryRun` it only gives the forecast. */
  redo(id: string, options: RedoOptions & { readonly dryRun: true }): Promise<RedoForecast>;
  redo(id: string, options: RedoOptions & { readonly dryRun?: false }): Promise<RunResult>;
  redo(id: string, options: RedoOptions): Promise<RunResult | RedoForecast>;
  /** Every take of a step, ordered by path and then by number. */
  takes(id: string, step: string): Promise<Take[]>;
  /** Goes back to an earlier take. Whatever was made from that take, approvals included, comes back for free. */
  use(id: string, options: UseOptions): Promise<RunResult>;
  /** Cancels a run and its jobs, whichever process holds it, and resolves when it has stopped. */
  cancel(id: string, options?: Pick<RunControls, "onEvent">): Promise<void>;
  /**
   * Waits for the jobs that a stopped run left in flight, and saves their results for its next resume. It starts
   * nothing, and needs no definitions or secrets. A run that another process holds is refused.
   */
  collect(id: string, options?: Pick<RunControls, "onEvent" | "detach">): Promise<void>;
  /** Checks a workflow as a run would before it spends anything. */
  check(
    workflow: WorkflowDefinition | string,
    options?: { input?: unknown; budget?: number },
  ): Promise<CheckReport>;
  /** An agent or model, with what its provider knows of it. */
  describe(agent: string): Promise<{ readonly agent: AgentMetadata; readonly model?: ModelInfo }>;
  /** A model's inputs, output and price, with a step that calls it. */
  showModel(name: string): Promise<ModelDetail>;
  /** The names of the providers that the registered agents and workflows call. */
  providersUsed(): string[];
  /** Searches the providers that can be searched. */
  searchModels(words: string, options?: ModelSearchOptions): Promise<ModelSearch>;
}
