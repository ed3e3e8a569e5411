import type { Provider, RunStore, RuntimeOptions } from "@replicate-agent/engine";
import { DefinitionError, definitionsLoader, hashOf, messageOf } from "@replicate-agent/engine";
import type { ResolvedPlan, RunCreated, RuntimeScope } from "@replicate-agent/engine/internal";
import {
  draftLoneCall,
  History,
  listOf,
  resolvePlan,
  Secrets,
  servicesFor,
  tracerUnder,
} from "@replicate-agent/engine/internal";
import type { Digests } from "../digests.js";
import { digestsOf } from "../digests.js";
import type { LogEntry, SubmittedPass } from "../log-entries.js";
import { isJournalRecord } from "../log-entries.js";
import type { LogClient } from "./log-client.js";
import { RunReplica } from "./run-replica.js";
import { SharedRun } from "./shared-run.js";

export interface ClusterWorkerOptions extends Omit<RuntimeOptions, "budget" | "maxCalls" | "cluster"> {
  /** The provider that answers for every model in an offline run. Without it, such runs are refused. */
  readonly offline?: Provider | undefined;
}

/** Holds what the runs on one worker share, and opens a replica of each pass that the worker takes part in. */
export class ClusterWorker {
  /** The runtime for real runs, and the one for offline runs if there is one. */
  private readonly runtimes: readonly RuntimeScope[];

  constructor({ offline, ...options }: ClusterWorkerOptions) {
    this.runtimes = [
      servicesFor(options),
      ...(offline ? [servicesFor({ ...options, providers: [offline] })] : []),
    ];
  }

  /**
   * @param entries All of the run's log so far.
   * @throws An error with the code `worker_refused` if this worker cannot run the pass as it was submitted.
   */
  async open(id: string, entries: readonly LogEntry[], log: LogClient): Promise<RunReplica> {
    const began = entries.findLastIndex(({ type }) => type === "pass.began");
    const start = Math.max(
      began,
      entries.findLastIndex(({ type }) => type === "pass.again"),
    );
    const { pass } = entries[began] as Extract<LogEntry, { type: "pass.began" }>;

    // The models that the batch has pinned come first, so that the run's own pins replace them.
    const pins = pass.pins.map(([name, model]) => ({ type: "model.pinned", name, model, at: 0 }) as const);
    const history = new History([...pins, ...entries.slice(0, start).filter(isJournalRecord)]);
    const secrets = new Secrets();
    for (const entry of entries.slice(began)) if (entry.type === "pass.secrets") secrets.add(entry.texts);

    const { runtime, plan } = await this.prepare(pass, history, secrets).catch((cause) => {
      throw new DefinitionError(`The workers refuse the run: ${messageOf(cause)}`, {
        code: "worker_refused",
        cause,
      });
    });
    const tracer = await tracerUnder(pass.parent);
    const shared = new SharedRun(runtime, log, {
      id,
      key: `${pass.id}-${start}`,
      pass,
      plan,
      history,
      secrets,
      tracer,
    });
    for (const entry of entries.slice(start)) shared.receive(entry);
    return new RunReplica(shared);
  }

  private async prepare(
    pass: SubmittedPass,
    history: History,
    secrets: Secrets,
  ): Promise<{ runtime: RuntimeScope; plan: ResolvedPlan }> {
    const runtime = this.runtimes.find(({ catalog }) => catalog.offline === pass.offline);
    if (!runtime)
      throw new Error(`They have no provider for a run that is ${pass.offline ? "offline" : "real"}.`);
    if (pass.secrets > secrets.texts.length)
      throw new Error("Its secret inputs are gone from the shared folder.");

    const { call } = history.created as RunCreated;
    const draft = call ? draftLoneCall(runtime, call) : runtime.plans.get(pass.workflow);
    await assertSameDefinitions(runtime.store, pass, digestsOf(draft, runtime));
    const plan = await resolvePlan(runtime, draft, history.pins);
    // A tool may need a program that the submitter has and this worker lacks.
    const tools = new Set(plan.callees.flatMap(({ tool, toolbox }) => tool ?? toolbox?.tools ?? []));
    for (const tool of tools) await tool.check?.(undefined);
    return { runtime, plan };
  }
}

/**
 * Checks this worker's definitions against the submitter's. If the two use different loaders, their functions cannot
 * be compared, and each worker's functions must instead match those of the first worker that joined the pass.
 */
async function assertSameDefinitions(
  store: RunStore,
  pass: SubmittedPass,
  own: Readonly<Record<string, Digests>>,
): Promise<void> {
  const comparesFunctions = pass.loader === definitionsLoader.name;
  const part = comparesFunctions ? 1 : 0;
  const { digests = {} } = pass;
  const labels = Object.keys(digests).filter((label) => own[label]);
  const differing = labels.filter((label) => own[label]?.[part] !== digests[label]?.[part]);
  const advice = "Give them the same files, and restart them.";
  if (differing.length > 0) throw new Error(`Their definitions differ in ${listOf(differing)}. ${advice}`);
  if (comparesFunctions) return;

  const key = `${pass.id} functions`;
  if (!(await store.claim(key, `${key} ${hashOf(labels.map((label) => own[label]))}`)))
    throw new Error(`Their functions differ from each other's. ${advice}`);
}
