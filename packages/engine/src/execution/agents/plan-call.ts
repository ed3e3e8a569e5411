import type { AgentMetadata, ToolMetadata } from "@replicate-agent/core";
import { DefinitionError, hasJobs } from "@replicate-agent/core";
import type { RunScope, RuntimeScope } from "../../calls/scopes.js";
import type { PlannedAction } from "../../compiler/plan.js";
import { Planner } from "../../compiler/planner.js";
import { lookUpResources, pinKey } from "../../compiler/resolve.js";
import type { CallSettings, Target } from "../../compiler/target.js";
import { resolveAgent } from "../../compiler/target.js";
import type { Journal } from "../../journal/journal.js";

// A handler or a model asks for its calls while the run is under way, so they are planned then.

export function planToolCall(
  { runtime }: RunScope,
  tool: ToolMetadata,
  settings: CallSettings,
): PlannedAction {
  return new Planner(runtime).action({ kind: "tool", options: { tool } }, settings);
}

export async function planAgentCall(
  run: RunScope,
  name: string | AgentMetadata,
  settings: CallSettings,
): Promise<PlannedAction> {
  const { runtime, journal } = run;
  const { batchJournal = journal } = runtime;
  const action = { kind: "agent", options: { agent: resolveAgent(name, runtime.agents) } } as const;

  const draft = new Planner(runtime).action(action, settings);
  assertStoreFor(runtime, draft.callees);
  const resources = await lookUpResources(runtime, draft.callees, batchJournal.history.pins);
  const planned = resources ? new Planner(runtime, resources).action(action, settings) : draft;
  pinModels(journal, planned.callees);
  pinModels(batchJournal, planned.callees);
  return planned;
}

/** Journals the versions that these targets call, so that later passes call the same ones. */
export function pinModels(journal: Journal, targets: readonly Target[]): void {
  for (const { agent, model } of targets) {
    const reference = model?.info.model;
    if (reference === undefined || reference === agent.model || journal.history.pins.has(pinKey(agent)))
      continue;
    journal.append({ type: "model.pinned", name: pinKey(agent), model: reference });
  }
}

/** Refuses a provider that runs paid jobs, unless the user has chosen a store for them. */
export function assertStoreFor({ store, catalog }: RuntimeScope, targets: readonly Target[]): void {
  if (store.filesDir !== undefined) return;
  const names = new Set(targets.flatMap(({ agent }) => (agent.model ? [agent.provider] : [])));
  const remote = [...names].find((name) => hasJobs(catalog.provider(name)));
  if (remote === undefined) return;
  throw new DefinitionError(
    `The provider "${remote}" runs paid jobs, so choose where they are recorded: createRuntime({ store }) with ` +
      "openSqliteStore(dir), which survives a crash, or memoryStore({ filesDir }), which does not.",
    { code: "store_required" },
  );
}
