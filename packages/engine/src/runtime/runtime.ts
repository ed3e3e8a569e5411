import { rules } from "@replicate-agent/core";
import { runBatch } from "../batch/run-batch.js";
import { acceptRunInput } from "../inputs/run-input.js";
import type { LoneCall } from "../journal/records.js";
import { resolveAgent } from "../plan/target.js";
import { cancelRun } from "./cancel.js";
import { settingsOf } from "./options.js";
import { equipAndCheck, planLoneCall } from "./prepare.js";
import { resumeRun } from "./resume.js";
import { servicesFor } from "./services.js";
import { startRun } from "./start.js";
import type { RunControls, RunResult, Runtime, RuntimeOptions } from "./types.js";

const RESUME = { workflow: rules.any, input: rules.any };

export function createRuntime(options: RuntimeOptions = {}): Runtime {
  const services = servicesFor(options);
  const { plans } = services;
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
