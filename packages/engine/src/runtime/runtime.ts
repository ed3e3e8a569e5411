import { rules } from "@replicate-agent/core";
import { acceptRunInput, assertNoMisspeltInput } from "../compiler/inputs/run-input.js";
import { resolvePlan } from "../compiler/resolve.js";
import { resolveAgent } from "../compiler/target.js";
import type { LoneCall } from "../journal/records.js";
import type { CallControls } from "../workflow/running/options.js";
import type { RunResult } from "../workflow/running/result.js";
import { runBatch } from "./batch/run-batch.js";
import { cancelRun } from "./cancel.js";
import { checkRun, draftLoneCall } from "./check-run.js";
import { collectRun } from "./collect.js";
import { settingsOf } from "./options.js";
import { resumeRun } from "./resume.js";
import { servicesFor } from "./services.js";
import { startRun } from "./start.js";
import type { Runtime, RuntimeOptions } from "./types.js";

const RESUME = { workflow: rules.any, input: rules.any };
const RESOLVE = { ...RESUME, step: rules.text, adopt: rules.text, buyAgain: rules.flag };
const ANSWER = { ...RESUME, step: rules.text, question: rules.text };

export function createRuntime(options: RuntimeOptions = {}): Runtime {
  const services = servicesFor(options);

  const runLone = async (call: LoneCall, input: unknown, controls: CallControls = {}): Promise<RunResult> =>
    startRun(
      services,
      draftLoneCall(services, call),
      input,
      settingsOf("run", controls, { command: rules.object }),
      controls,
      call,
    );

  return {
    store: services.store,
    get offline() {
      return services.catalog.offline;
    },
    run: async (workflow, input, controls = {}) =>
      startRun(
        services,
        services.plans.get(workflow),
        input,
        settingsOf("run", controls, { resumeFrom: rules.count, command: rules.object }),
        controls,
      ),
    batch: async (workflow, batchOptions) => runBatch(services, services.plans.get(workflow), batchOptions),
    runAgent: (agent, input, controls) => runLone({ kind: "agent", agent }, input, controls),
    runTool: (tool, input, controls) => runLone({ kind: "tool", tool }, input, controls),
    resume: async (id, controls = {}) =>
      resumeRun(services, id, settingsOf("resume", controls, RESOLVE), controls, { resolution: controls }),
    async approve(id, controls = {}) {
      const settings = settingsOf("approve", controls, { ...ANSWER, pick: rules.count });
      const { step, question, pick } = controls;
      return resumeRun(services, id, settings, controls, { reply: { approved: true, step, question, pick } });
    },
    async reject(id, controls = {}) {
      const { step, question } = controls;
      return resumeRun(services, id, settingsOf("reject", controls, ANSWER), controls, {
        reply: { approved: false, step, question },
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
    async describe(name) {
      const agent = resolveAgent(name, services.agents);
      return agent.model
        ? { agent, model: (await services.catalog.model(agent, agent.model)).info }
        : { agent };
    },
  };
}
