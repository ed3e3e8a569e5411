import { defaultAgentRegistry, defaultToolRegistry, defineProvider, rules } from "@replicate-agent/core";
import PQueue from "p-queue";
import { runBatch } from "../batch/run-batch.js";
import { Breakers } from "../calls/breakers.js";
import { SharedBudget } from "../calls/budget.js";
import { toNanos } from "../calls/cost.js";
import { defaultWorkflowRegistry } from "../definition/registry.js";
import { defaultTransformRegistry } from "../definition/transforms.js";
import { acceptRunInput } from "../inputs/run-input.js";
import { memoryStore } from "../journal/memory-store.js";
import type { LoneCall } from "../journal/records.js";
import { Catalog } from "../plan/catalog.js";
import { Plans } from "../plan/plans.js";
import { resolveAgent } from "../plan/target.js";
import { defaultMcpServerRegistry } from "../tools/mcp-servers.js";
import { cancelRun } from "./cancel.js";
import type { Services } from "./context.js";
import { assertRuntimeOptions, settingsOf } from "./options.js";
import { equipAndCheck, planLoneCall } from "./prepare.js";
import { resumeRun } from "./resume.js";
import { startRun } from "./start.js";
import type { RunControls, RunResult, Runtime, RuntimeOptions } from "./types.js";

const DEFAULT_CONCURRENCY = 32;
/** How many succeeded runs the store that nobody chose remembers. */
const DEFAULT_KEEP = 1000;

const RESUME = { workflow: rules.any, input: rules.any };

export function createRuntime(options: RuntimeOptions = {}): Runtime {
  assertRuntimeOptions(options);
  const sources = {
    agents: options.agents ?? defaultAgentRegistry,
    tools: options.tools ?? defaultToolRegistry,
    mcpServers: options.mcpServers ?? defaultMcpServerRegistry,
    workflows: options.workflows ?? defaultWorkflowRegistry,
    transforms: options.transforms ?? defaultTransformRegistry,
    skillsDirs: options.skillsDirs ?? ["skills"],
    catalog: new Catalog((options.providers ?? []).map(defineProvider)),
  };
  const plans = new Plans(sources);
  const services: Services = {
    ...sources,
    plans,
    store: options.store ?? memoryStore({ keep: DEFAULT_KEEP }),
    slots: new PQueue({ concurrency: options.concurrency ?? DEFAULT_CONCURRENCY }),
    breakers: new Breakers(),
    totals:
      options.budget === undefined
        ? []
        : [new SharedBudget(toNanos(options.budget), "The budget for all runs")],
  };
  const runLone = async (call: LoneCall, input: unknown, controls: RunControls = {}): Promise<RunResult> =>
    startRun(services, planLoneCall(services, call), input, settingsOf("run", controls), controls, call);

  return {
    store: services.store,
    get offline() {
      return services.catalog.offline;
    },
    run: async (workflow, input, controls = {}) =>
      startRun(
        services,
        plans.of(workflow),
        input,
        settingsOf("run", controls, { resumeFrom: rules.count }),
        controls,
      ),
    batch: async (workflow, batchOptions) => runBatch(services, plans.of(workflow), batchOptions),
    runAgent: (agent, input, controls) => runLone({ kind: "agent", agent }, input, controls),
    runTool: (tool, input, controls) => runLone({ kind: "tool", tool }, input, controls),
    resume: async (id, controls = {}) =>
      resumeRun(services, id, settingsOf("resume", controls, RESUME), controls),
    async approve(id, controls = {}) {
      const settings = settingsOf("approve", controls, { ...RESUME, step: rules.text, pick: rules.count });
      return resumeRun(services, id, settings, controls, {
        approved: true,
        step: controls.step,
        pick: controls.pick,
      });
    },
    async reject(id, controls = {}) {
      const settings = settingsOf("reject", controls, { ...RESUME, step: rules.text });
      return resumeRun(services, id, settings, controls, { approved: false, step: controls.step });
    },
    cancel: (id, { onEvent } = {}) => cancelRun(services, id, onEvent),
    async check(workflow, { input, budget } = {}) {
      const plan = plans.of(workflow);
      const given = input === undefined ? {} : { input: acceptRunInput(plan, input) };
      const { warnings, inputSchema } = await equipAndCheck(services, plan, {
        ...given,
        budget,
        cwd: process.cwd(),
      });
      return { warnings, inputSchema };
    },
    async describe(name) {
      const agent = resolveAgent(name, services.agents);
      return agent.model
        ? { agent, model: (await services.catalog.model(agent, agent.model)).info }
        : { agent };
    },
  };
}
