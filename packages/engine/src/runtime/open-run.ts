import { DefinitionError, type FileValue, hasJobs } from "@replicate-agent/core";
import type PQueue from "p-queue";
import { Approvals } from "../calls/approvals.js";
import type { Breakers } from "../calls/breakers.js";
import { type Allowance, Budget, both, type SharedBudget } from "../calls/budget.js";
import { Stops } from "../calls/cancellation.js";
import { Router } from "../calls/routing/router.js";
import type { Cluster } from "../cluster/cluster.js";
import { agentWork } from "../compiler/agent-work.js";
import { calleesOf, type Registries } from "../compiler/plan.js";
import type { Plans } from "../compiler/plans.js";
import { toNanos } from "../compiler/pricing.js";
import { type Equipment, equip, pinKey } from "../compiler/resolve.js";
import { agentDefinition, resolveAgent, type Target } from "../compiler/target.js";
import type { RunContext } from "../execution/position.js";
import { conductHere } from "../execution/run-graph.js";
import { runStep } from "../execution/run-step.js";
import type { History } from "../journal/history.js";
import { Journal } from "../journal/journal.js";
import type { RunSettings } from "../journal/records.js";
import type { RunHold, RunStore } from "../journal/store.js";
import { file } from "../values/local-file.js";
import { RunFiles } from "../values/run-files.js";
import type { Secrets } from "../values/secrets.js";
import { announcer } from "./announcer.js";
import type { InnerControls, RunEventBody } from "./types.js";

/** What the runs of one runtime share. */
export interface Services extends Registries, Equipment {
  readonly store: RunStore;
  readonly plans: Plans;
  /** Set if steps run elsewhere. */
  readonly cluster?: Cluster | undefined;
  readonly slots: PQueue;
  readonly breakers: Breakers;
  /** The budgets that hold for several runs together. */
  readonly totals: readonly SharedBudget[];
  /** The journal of the batch that the runs are rows of, which pins models for all of them. */
  readonly batchJournal?: Journal;
}

export interface HeldRun {
  readonly id: string;
  readonly hold: RunHold;
  readonly history: History;
  readonly secrets: Secrets;
  /** Notices that need not be given again. */
  readonly told: Set<string>;
  readonly settings: RunSettings;
  readonly cwd: string;
  /** The local files that have been read, by path. */
  readonly opened: Map<string, FileValue>;
}

export interface LiveRun extends RunContext {
  emit(event: RunEventBody): void;
}

export function liveRun(
  services: Services,
  held: HeldRun,
  { onEvent, onApproval, onCost }: InnerControls,
): LiveRun {
  const { store, slots, breakers, catalog, agents, totals, batchJournal } = services;
  const { id, hold, history, secrets, told, settings, cwd, opened } = held;
  for (const { name, marks } of history.secretsRead) secrets.recallVariable(name, marks);
  const emit = announcer(id, secrets, onEvent);
  const journal = new Journal(hold, history, secrets, store.filesDir, onCost);
  const limit = settings.budget === undefined ? Infinity : toNanos(settings.budget);
  const { calls } = history;
  const own = new Budget(limit, toNanos(calls.cost().usd), calls.dearest);
  for (const total of totals) total.join(id, calls.reservedNanos(), calls.dearest);
  const budget = totals.reduce<Allowance>(both, own);
  return {
    id,
    store,
    catalog,
    slots,
    breakers,
    settings,
    cwd,
    openFile: fileOpener(opened),
    isWatched: onEvent !== undefined,
    emit,
    journal,
    runStep,
    conduct: conductHere,
    prefix: "",
    tolerance: undefined,
    grants: [],
    meter: () => {},
    files: new RunFiles(store.filesDir, id),
    stops: new Stops(),
    budget,
    router: new Router(store, catalog.offline),
    approvals: new Approvals(journal, emit, onApproval),
    notice(message, step) {
      if (told.size < told.add(message).size) emit({ type: "notice", message, step });
    },
    callsAgent: () => {},
    definitionOf(name) {
      const agent = agents.get(name);
      return agent && agentDefinition(agent);
    },
    async planAgent(agent, calling) {
      const work = agentWork(resolveAgent(agent, agents), calling, agents);
      const callees = calleesOf(work);
      assertStoreFor(services, callees);
      await equip(callees, services, (batchJournal?.history ?? history).pins);
      pinModels(journal, callees);
      if (batchJournal) pinModels(batchJournal, callees);
      return work;
    },
  };
}

export function pinModels(journal: Journal, targets: readonly Target[]): void {
  for (const target of targets) {
    const model = target.model?.info.model;
    if (model === undefined || model === target.agent.model || journal.history.pins.has(pinKey(target)))
      continue;
    journal.append({ type: "model.pinned", name: pinKey(target), model });
  }
}

export function assertStoreFor({ store, catalog }: Services, targets: readonly Target[]): void {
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

/** Reads and hashes each local file once. */
export function fileOpener(opened: Map<string, FileValue> = new Map()): (path: string) => FileValue {
  return (path) => {
    const value = opened.get(path) ?? file(path);
    opened.set(path, value);
    return value;
  };
}
