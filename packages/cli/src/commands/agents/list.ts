import { setTimeout } from "node:timers/promises";
import {
  type AgentMetadata,
  defaultAgentRegistry,
  describeBelief,
  learntOf,
  type ModelInfo,
} from "@replicate-agent/engine";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";
import { HOW_TO_DEFINE } from "../../project/project.js";
import { hasOwnDescription, summarize } from "./summary.js";

/** The list is useful without the models' descriptions, so it waits only this long for them. */
const DESCRIBE_TIMEOUT_MS = 1500;

export async function list({ flags, output, project }: Invocation): Promise<ExitCode> {
  await project.load();
  const runtime = await project.runtime({ offline: flags.offline });
  const timedOut = setTimeout(DESCRIBE_TIMEOUT_MS, undefined);
  const modelOf = async (agent: AgentMetadata): Promise<ModelInfo | undefined> => {
    if (hasOwnDescription(agent)) return undefined;
    return (await Promise.race([runtime.describe(agent.safeName).catch(() => undefined), timedOut]))?.model;
  };
  const registered = defaultAgentRegistry.list();
  const routerStats = await learntOf(await project.backend.store(), registered);
  const agents = await Promise.all(
    registered.map(async (agent, index) => {
      // Only the model can say which defaults are secret, so they are left to `agents show`.
      const { defaults: _defaults, ...summary } = summarize(agent, await modelOf(agent));
      return { ...summary, learnt: routerStats[index]?.calls ? routerStats[index] : undefined };
    }),
  );
  output.result(agents, () => {
    if (agents.length === 0) return output.print(`No agents are defined. ${HOW_TO_DEFINE}`);
    output.table(
      agents.map(({ name, model, objective, tags, description }) => [
        name,
        model ?? (objective ? `(routed: ${objective})` : "(function)"),
        tags.join(", "),
        description,
      ]),
      ["NAME", "MODEL", "TAGS", "DESCRIPTION"],
    );
    const learnt = agents.flatMap(({ name, learnt: stats }) =>
      stats ? [[name, describeBelief(stats)]] : [],
    );
    if (learnt.length === 0) return;
    output.print("\nLearnt by the router", output.colors.bold);
    output.table(learnt);
  });
  return EXIT.succeeded;
}
