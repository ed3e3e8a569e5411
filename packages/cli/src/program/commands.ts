import type { Option } from "commander";
import {
  BATCH_OPTIONS,
  type Flags,
  LABEL_FILTER,
  REDO_OPTIONS,
  REPORT_OPTIONS,
  SEARCH_OPTIONS,
  SHOW_OPTIONS,
  STUDIO_OPTIONS,
} from "./flags.js";
import type { Action } from "./invocation.js";

export interface CommandSpec {
  /** The name and operands, as help shows them. */
  readonly usage: string;
  readonly summary: string;
  /** The command's flags, besides `--json`, which every command takes. */
  readonly flags: readonly (keyof Flags | Option)[];
  /** A command's code is loaded only when it runs, so that help is instant. */
  readonly load: () => Promise<Action>;
}

export interface GroupSpec {
  readonly usage: string;
  readonly summary: string;
  readonly commands: readonly CommandSpec[];
}

const LOCATION_FLAGS = ["workflowsFile", "stateDir"] as const;
const STORE_FLAGS = [...LOCATION_FLAGS, "temporal"] as const;
const RUN_FLAGS = [
  "input",
  "out",
  "offline",
  "budget",
  "maxCalls",
  "timeout",
  "cache",
  "concurrency",
  ...STORE_FLAGS,
] as const;

const START_FLAGS = ["idempotencyKey", "label"] as const;

export const COMMANDS: readonly (CommandSpec | GroupSpec)[] = [
  {
    usage: "init",
    summary: "write an example replicate-agent.yaml here",
    flags: [],
    load: async () => (await import("../commands/init.js")).init,
  },
  {
    usage: "doctor",
    summary: "check Node, the providers' keys, the definitions and the state folder",
    flags: LOCATION_FLAGS,
    load: async () => (await import("../commands/doctor.js")).doctor,
  },
  {
    usage: "models",
    summary: "find models, and see their inputs and prices",
    commands: [
      {
        usage: "search <words...>",
        summary: "search the providers' models",
        flags: [...SEARCH_OPTIONS, "provider", "workflowsFile"],
        load: async () => (await import("../commands/models/search.js")).search,
      },
      {
        usage: "show <name>",
        summary: "show a model's inputs, output and price, with a step to paste",
        flags: ["workflowsFile"],
        load: async () => (await import("../commands/models/show.js")).show,
      },
    ],
  },
  {
    usage: "agents",
    summary: "list, show and run agents",
    commands: [
      {
        usage: "list",
        summary: "list the agents, with what the router has learnt",
        flags: ["offline", ...LOCATION_FLAGS],
        load: async () => (await import("../commands/agents/list.js")).list,
      },
      {
        usage: "show <name>",
        summary: "show an agent or a model, with its inputs",
        flags: ["offline", "workflowsFile"],
        load: async () => (await import("../commands/agents/show.js")).show,
      },
      {
        usage: "run <name>",
        summary: "run one agent, or a model named as owner/name or provider:model",
        flags: [...RUN_FLAGS, "new", ...START_FLAGS],
        load: async () => (await import("../commands/agents/run.js")).run,
      },
    ],
  },
  {
    usage: "tools",
    summary: "list and run tools",
    commands: [
      {
        usage: "list",
        summary: "list the tools",
        flags: ["workflowsFile"],
        load: async () => (await import("../commands/tools/list.js")).list,
      },
      {
        usage: "run <name>",
        summary: "run one tool",
        flags: ["input", "out", "timeout", ...START_FLAGS, ...STORE_FLAGS],
        load: async () => (await import("../commands/tools/run.js")).run,
      },
    ],
  },
  {
    usage: "workflows",
    summary: "list, check, draw and run workflows",
    commands: [
      {
        usage: "list",
        summary: "list the workflows",
        flags: ["workflowsFile"],
        load: async () => (await import("../commands/workflows/list.js")).list,
      },
      {
        usage: "check [name]",
        summary: "check one workflow or all, spending nothing",
        flags: ["input", "budget", "offline", "workflowsFile"],
        load: async () => (await import("../commands/workflows/check.js")).check,
      },
      {
        usage: "graph <name>",
        summary: "print a workflow as a Mermaid flowchart",
        flags: ["workflowsFile"],
        load: async () => (await import("../commands/workflows/graph.js")).graph,
      },
      {
        usage: "run <name>",
        summary: "run a workflow",
        flags: [...RUN_FLAGS, "new", ...START_FLAGS, "checkpointDir", "resumeFrom"],
        load: async () => (await import("../commands/workflows/run.js")).run,
      },
      {
        usage: "batch <name>",
        summary: "run a workflow for each row, paying only for what failed or changed",
        flags: [
          ...BATCH_OPTIONS,
          "maxCalls",
          "key",
          "encoding",
          "limit",
          "redo",
          "only",
          "new",
          "offline",
          "timeout",
          "cache",
          "concurrency",
          ...STORE_FLAGS,
        ],
        load: async () => (await import("../commands/workflows/batch.js")).batch,
      },
    ],
  },
  {
    usage: "runs",
    summary: "inspect, resume, answer, redo, cancel and remove runs",
    commands: [
      {
        usage: "list",
        summary: "list the runs and batches, newest first",
        flags: ["status", "workflow", LABEL_FILTER, "batch", ...STORE_FLAGS],
        load: async () => (await import("../commands/runs/list.js")).list,
      },
      {
        usage: "show <id>",
        summary: "show a run's steps, calls and cost",
        flags: [...SHOW_OPTIONS, "full", ...STORE_FLAGS],
        load: async () => (await import("../commands/runs/show.js")).show,
      },
      {
        usage: "resume <id>",
        summary: "carry a run on, paying for nothing twice",
        flags: [...RUN_FLAGS, "checkpointDir", "adopt", "buyAgain", "step"],
        load: async () => (await import("../commands/runs/resume.js")).resume,
      },
      {
        usage: "approve <id>",
        summary: "approve a waiting step, and carry the run on",
        flags: ["step", "question", "pick", "all", ...RUN_FLAGS],
        load: async () => (await import("../commands/runs/resume.js")).approve,
      },
      {
        usage: "reject <id>",
        summary: "reject a waiting step, and carry the run on",
        flags: ["step", "question", "note", ...RUN_FLAGS],
        load: async () => (await import("../commands/runs/resume.js")).reject,
      },
      {
        usage: "redo <id> <step>",
        summary: "buy a new take of a step, and of the steps that read it",
        flags: ["set", "note", ...REDO_OPTIONS, ...RUN_FLAGS],
        load: async () => (await import("../commands/runs/redo.js")).redo,
      },
      {
        usage: "takes <id> <step>",
        summary: "list the takes of a step",
        flags: STORE_FLAGS,
        load: async () => (await import("../commands/runs/takes.js")).takes,
      },
      {
        usage: "use <id> <step>",
        summary: "go back to an earlier take, and to what was made from it",
        flags: ["take", ...RUN_FLAGS],
        load: async () => (await import("../commands/runs/redo.js")).use,
      },
      {
        usage: "cancel <id>",
        summary: "cancel a run and its jobs",
        flags: STORE_FLAGS,
        load: async () => (await import("../commands/runs/cancel.js")).cancel,
      },
      {
        usage: "collect <id...>",
        summary: "save the results of runs' jobs in flight, starting nothing",
        flags: STORE_FLAGS,
        load: async () => (await import("../commands/runs/collect.js")).collect,
      },
      {
        usage: "report <id>",
        summary: "write a run as an HTML page",
        flags: [...REPORT_OPTIONS, ...STORE_FLAGS],
        load: async () => (await import("../commands/runs/report.js")).report,
      },
      {
        usage: "costs",
        summary: "show what was spent, by model or by a label",
        flags: ["by", "workflow", LABEL_FILTER, ...STORE_FLAGS],
        load: async () => (await import("../commands/runs/costs.js")).costs,
      },
      {
        usage: "prune",
        summary: "remove old runs and their files",
        flags: ["olderThan", "unfinished", "discardFiles", "dryRun", ...STORE_FLAGS],
        load: async () => (await import("../commands/runs/prune.js")).prune,
      },
    ],
  },
  {
    usage: "studio",
    summary: "watch, judge and redo the work in a browser, and serve the HTTP API",
    flags: [
      ...STUDIO_OPTIONS,
      "allowHost",
      "open",
      "offline",
      "budget",
      "maxCalls",
      "timeout",
      "cache",
      "concurrency",
      ...STORE_FLAGS,
    ],
    load: async () => (await import("../commands/studio.js")).studio,
  },
  {
    usage: "serve",
    summary: "serve the agents, tools and workflows to MCP clients",
    flags: [
      "transport",
      "host",
      "port",
      "allowDir",
      "wait",
      "offline",
      "budget",
      "maxCalls",
      "timeout",
      "cache",
      "concurrency",
      ...STORE_FLAGS,
    ],
    load: async () => (await import("../commands/serve.js")).serve,
  },
];
