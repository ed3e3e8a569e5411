import { DefinitionError, messageOf, type Provider } from "@replicate-agent/core";
import { type Digest, definitionsOf } from "../compiler/digest.js";
import type { Plan } from "../compiler/plan.js";
import { History } from "../journal/history.js";
import type { RunCreated } from "../journal/records.js";
import type { Services } from "../runtime/open-run.js";
import { planLoneCall } from "../runtime/prepare.js";
import { servicesFor } from "../runtime/services.js";
import { tracingUnder } from "../runtime/tracing/tracing.js";
import type { RuntimeOptions } from "../runtime/types.js";
import { hashOf } from "../values/hash.js";
import { Secrets } from "../values/secrets.js";
import { listOf } from "../values/text.js";
import { definitionsLoader } from "../workflow/loader.js";
import type { Link } from "./cluster.js";
import { isJournalRecord, type LogEntry, type Pass } from "./entries.js";
import { Mirror } from "./mirror.js";
import { SharedRun } from "./shared-run.js";

export interface ClusterWorkerOptions extends Omit<RuntimeOptions, "budget" | "cluster"> {
  /** What answers for every model in a run that is offline. Without it, such runs are refused. */
  readonly offline?: Provider | undefined;
}

/** The engine's part of a worker: what the runs on it share, and a mirror for each pass. */
export class ClusterWorker {
  private readonly modes: readonly Services[];

  constructor({ offline, ...options }: ClusterWorkerOptions) {
    this.modes = [
      servicesFor(options),
      ...(offline ? [servicesFor({ ...options, providers: [offline] })] : []),
    ];
  }

  /**
   * @param log All of the run's log so far.
   * @throws An error with the code `worker_refused` if this worker cannot run the pass as it was submitted.
   */
  async open(id: string, log: readonly LogEntry[], link: Link): Promise<Mirror> {
    const began = log.findLastIndex(({ type }) => type === "pass.began");
    const start = Math.max(
      began,
      log.findLastIndex(({ type }) => type === "pass.again"),
    );
    const { pass } = log[began] as Extract<LogEntry, { type: "pass.began" }>;
    const history = new History(log.slice(0, start).filter(isJournalRecord));
    for (const [name, model] of pass.pins) if (!history.pins.has(name)) history.pins.set(name, model);
    const secrets = new Secrets();
    for (const entry of log.slice(began)) if (entry.type === "pass.secrets") secrets.add(entry.texts);

    const { services, plan } = await this.prepare(pass, history, secrets).catch((cause) => {
      throw new DefinitionError(`The workers refuse the run: ${messageOf(cause)}`, {
        code: "worker_refused",
        cause,
      });
    });
    const tracing = await tracingUnder(pass.parent);
    const shared = new SharedRun(services, link, {
      id,
      key: `${pass.id}-${start}`,
      pass,
      plan,
      history,
      secrets,
      tracing,
    });
    for (const entry of log.slice(start)) shared.learn(entry);
    return new Mirror(shared);
  }

  private async prepare(
    pass: Pass,
    history: History,
    secrets: Secrets,
  ): Promise<{ services: Services; plan: Plan }> {
    const services = this.modes.find(({ catalog }) => catalog.offline === pass.offline);
    if (!services)
      throw new Error(`They have no provider for a run that is ${pass.offline ? "offline" : "real"}.`);
    if (pass.secrets > secrets.texts.length)
      throw new Error("Its secret inputs are gone from the shared folder.");
    const { call } = history.created as RunCreated;
    const plan = call ? planLoneCall(services, call) : services.plans.of(pass.workflow);
    await assertAlike(services, pass, definitionsOf(plan, services));
    return { services, plan: await services.plans.equipped(plan, history.pins) };
  }
}

/** Where functions cannot be compared with the submitter's, the first worker's are those that the others must have. */
async function assertAlike(
  { store }: Services,
  pass: Pass,
  own: Readonly<Record<string, Digest>>,
): Promise<void> {
  const part = pass.loader === definitionsLoader.name ? 1 : 0;
  const labels = Object.keys(pass.definitions).filter((label) => own[label]);
  const differing = labels.filter((label) => own[label]?.[part] !== pass.definitions[label]?.[part]);
  const advice = "Give them the same files, and restart them.";
  if (differing.length > 0) throw new Error(`Their definitions differ in ${listOf(differing)}. ${advice}`);
  if (part === 1) return;
  const [prize, functions] = [`${pass.id} functions`, hashOf(labels.map((label) => own[label]))];
  if (!(await store.claim(prize, `${prize} ${functions}`)))
    throw new Error(`Their functions differ from each other's. ${advice}`);
}
