import { assertOptions, InputError, rules } from "@replicate-agent/core";
import { acceptRunInput, assertNoMisspeltInput } from "../compiler/inputs/run-input.js";
import { resolvePlan } from "../compiler/resolve.js";
import { resolveAgent } from "../compiler/target.js";
import type { LoneCall } from "../journal/records.js";
import { listTakes } from "../journal/takes.js";
import type { WorkflowDefinition } from "../workflow/graph.js";
import type { CallControls, RunOptions } from "../workflow/running/options.js";
import type { RunResult } from "../workflow/running/result.js";
import { runBatch } from "./batch/run-batch.js";
import { cancelRun } from "./cancel.js";
import { checkRun, draftLoneCall } from "./check-run.js";
import { collectRun } from "./collect.js";
import { continueRun } from "./continue-run.js";
import { backgroundRuns } from "./manager/background-runs.js";
import { RunManager } from "./manager/run-manager.js";
import { searchModels, showModel } from "./models.js";
import { START, settingsOf } from "./options.js";
import { servicesFor } from "./services.js";
import { startRun } from "./start.js";
import { forecastRedo, redoRun } from "./takes/redo.js";
import type { RedoForecast, RedoOptions } from "./takes/types.js";
import { planUse } from "./takes/use.js";
import type { Runtime, RuntimeOptions } from "./types.js";

const CALL = { ...START, command: rules.object };
const RESUME = { workflow: rules.any, input: rules.any };
const RESOLVE = { ...RESUME, step: rules.text, adopt: rules.text, buyAgain: rules.flag };
const ANSWER = { ...RESUME, step: rules.text, question: rules.text };
const USE = { ...RESUME, step: rules.text, take: rules.positive };
const REDO = { ...USE, set: rules.object, note: rules.text, dryRun: rules.flag, onForecast: rules.function };

export function createRuntime(options: RuntimeOptions = {}): Runtime {
  const services = servicesFor(options);

  const manager = new RunManager(services);

  const run = async (
    workflow: WorkflowDefinition | string,
    given?: unknown,
    options: RunOptions = {},
  ): Promise<RunResult> => {
    const draft = services.plans.get(workflow);
    const settings = settingsOf("run", options, { ...CALL, resumeFrom: rules.count });
    return startRun(services, { draft, given, settings, options });
  };

  const runLone = async (call: LoneCall, given: unknown, options: CallControls = {}): Promise<RunResult> => {
    const draft = draftLoneCall(services, call);
    return startRun(services, { draft, given, settings: settingsOf("run", options, CALL), options, call });
  };

  const redo = async (id: string, controls: RedoOptions): Promise<RunResult | RedoForecast> => {
    const settings = settingsOf("redo", controls, REDO);
    assertGiven("redo", controls, "step");
    return controls.dryRun
      ? forecastRedo(services, id, settings, controls)
      : redoRun(services, id, settings, controls);
  };

  return {
    store: services.store,
    get offline() {
      return services.catalog.offline;
    },
    ...backgroundRuns(manager),
    run: run as Runtime["run"],
    batch: async (workflow, batchOptions) => runBatch(services, services.plans.get(workflow), batchOptions),
    runAgent: (agent, input, controls) => runLone({ kind: "agent", agent }, input, controls),
    runTool: (tool, input, controls) => runLone({ kind: "tool", tool }, input, controls),
    resume: async (id, controls = {}) =>
      continueRun(services, id, settingsOf("resume", controls, RESOLVE), controls, { resolution: controls }),
    async approve(id, controls = {}) {
      const settings = settingsOf("approve", controls, { ...ANSWER, pick: rules.count, all: rules.flag });
      const { step, question, pick, all } = controls;
      return continueRun(services, id, settings, controls, {
        reply: { approved: true, step, question, pick, all },
      });
    },
    async reject(id, controls = {}) {
      const settings = settingsOf("reject", controls, { ...ANSWER, note: rules.text });
      const { step, question, note } = controls;
      return continueRun(services, id, settings, controls, {
        reply: { approved: false, step, question, note },
      });
    },
    redo: redo as Runtime["redo"],
    takes: (id, step) => listTakes(services.store, id, step),
    async use(id, controls) {
      const settings = settingsOf("use", controls, USE);
      assertGiven("use", controls, "step", "take");
      return continueRun(services, id, settings, controls, {
        request: (stopped) => planUse(stopped, controls),
      });
    },
    cancel: (id, { onEvent } = {}) => cancelRun(services, id, onEvent),
    collect: (id, controls = {}) => collectRun(services, id, controls),
    async check(workflow, { input, budget } = {}) {
      const draft = services.plans.get(workflow);
      const given = input === undefined ? {} : { input: acceptRunInput(draft, input) };
      const plan = await resolvePlan(services, draft);
      assertNoMisspeltInput(plan, input, given.input);
      const { warnings, inputSchema } = await checkRun(services, plan, {
        ...given,
        settings: { budget },
        cwd: process.cwd(),
      });
      return { warnings, inputSchema };
    },
    providersUsed() {
      const called = services.workflows.list().flatMap((workflow) => services.plans.get(workflow).callees);
      const agents = [...services.agents.list(), ...called.map(({ agent }) => agent)];
      return [...new Set(agents.filter(({ model }) => model !== undefined).map(({ provider }) => provider))];
    },
    showModel: (name) => showModel(services.catalog, name),
    async searchModels(words, options = {}) {
      assertOptions("searchModels", options, { provider: rules.text, limit: rules.positive });
      return searchModels(services.catalog, words, options);
    },
    async describe(name) {
      const agent = resolveAgent(name, services.agents);
      return agent.model
        ? { agent, model: (await services.catalog.model(agent, agent.model)).info }
        : { agent };
    },
  };
}

function assertGiven<Options>(label: string, options: Options, ...names: (keyof Options & string)[]): void {
  const missing = names.find((name) => options[name] === undefined);
  if (missing) throw new InputError(`${label} needs the option ${missing}.`, { code: "invalid_option" });
}
