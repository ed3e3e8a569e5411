import { hostname } from "node:os";
import type { Plan } from "../compiler/plan.js";
import { deliveryOf } from "../journal/deliveries.js";
import { History } from "../journal/history.js";
import { byStaticPath } from "../journal/outline.js";
import type { RunStore } from "../journal/store.js";
import { hashOf } from "../values/hash.js";
import { mapText, type Secrets, withoutHashes } from "../values/secrets.js";
import type { Command } from "../workflow/running/options.js";
import type { Services } from "./executor.js";

/** A run that stopped longer ago than this is no longer what the same command means. */
const CARRY_ON_MS = 12 * 60 * 60_000;

/** The latest run of a command, and the process that began it or carried it on. */
type Latest = { readonly run: string; readonly host: string; readonly pid: number };

/** What tells one command from another, as a key in the store's cache. Secrets are no part of it. */
export function commandKey(command: Command, target: unknown, input: unknown, secrets: Secrets): string {
  const withoutSecrets = mapText(secrets.hideInput(input), withoutHashes);
  return `command ${hashOf([command.key, target, process.cwd(), withoutSecrets])}`;
}

export function noteLatest(store: RunStore, key: string, run: string): Promise<void> {
  const latest: Latest = { run, host: hostname(), pid: process.pid };
  return store.cache(key, run, latest);
}

/** The run that the same command left unfinished, if it is to be carried on. An edit of a matrix leaves it more to do. */
export async function unfinishedRun(
  { store, executor }: Services,
  key: string,
  plan: Plan,
): Promise<string | undefined> {
  const latest = (await store.cached(key)) as Latest | undefined;
  const run = latest && (await store.get(latest.run));
  if (!latest || !run) return undefined;
  // Workers go on with a run whose command was killed.
  if (run.status === "running") return executor.isRemote && hasDied(latest) ? run.id : undefined;
  // A command may also be killed between the end of its run and the delivery of the result.
  const isDone = run.status === "succeeded" && (!hasDied(latest) || (await deliveryOf(store, run.id)));
  const matrices = [...byStaticPath(plan.outline)].filter(([, { kind }]) => kind === "matrix");
  if (isDone && matrices.length === 0) return undefined;

  const records = await store.records(run.id, { lazy: true });
  const stoppedAt = records.at(-1)?.at;
  if (stoppedAt === undefined || Date.now() - stoppedAt > CARRY_ON_MS) return undefined;

  const { outlineSteps, ending, takes } = new History(records);
  const hasEditedMatrix = matrices.some(([path, { parameters }]) => {
    const earlier = outlineSteps.get(path);
    return earlier?.kind === "matrix" && earlier.parameters !== parameters;
  });
  const isLeftAlone = isDone || (!takes.hasRequests && ending?.error?.code === "rejected_by_person");
  return isLeftAlone && !hasEditedMatrix ? undefined : run.id;
}

function hasDied({ host, pid }: Latest): boolean {
  if (host !== hostname()) return false;
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
