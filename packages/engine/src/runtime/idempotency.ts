import { hash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { InputError } from "@replicate-agent/core";
import type { Plan } from "../compiler/plan.js";
import { historyOf } from "../journal/find-runs.js";
import type { History } from "../journal/history.js";
import type { LoneCall } from "../journal/records.js";
import type { StoredRun } from "../journal/store.js";
import { decode } from "../values/codec.js";
import { hashOf } from "../values/hash.js";
import type { Services } from "./executor.js";
import { isSameInput } from "./same-input.js";

const POLL_MS = 20;

/** What a request with an idempotency key asks for. */
export interface KeyedRequest {
  readonly id: string;
  readonly draft: Plan;
  readonly call: LoneCall | undefined;
  readonly input: unknown;
}

/**
 * A key is not stored beside its run. It gives the run's id, which a store assigns only once, so neither a second
 * process nor a kill can give a key two runs.
 */
export function idOfKey(key: string): string {
  return hash("sha256", `idempotency key ${key}`).slice(0, 20);
}

/**
 * Gives the run that the key already has, if any, and says whether it has begun. A run that has not begun was left by a
 * process that died while making it. A run that another request is making at this moment is waited for.
 *
 * @throws `key_conflict` if that run was asked for something else.
 */
export async function findKeyedRun(
  services: Services,
  request: KeyedRequest,
): Promise<{ readonly run: StoredRun; readonly hasBegun: boolean } | undefined> {
  for (;;) {
    const run = await services.store.get(request.id);
    if (!run) return undefined;
    const history = await historyOf(services.store, run.id);
    const difference = differenceFrom(services, run, history, request);
    if (difference) {
      throw new InputError(
        `This idempotency key belongs to run ${run.id}, which ${difference}. Use another key.`,
        { code: "key_conflict" },
      );
    }
    if (history.passes > 0 || run.status !== "running") return { run, hasBegun: history.passes > 0 };
    await setTimeout(POLL_MS);
  }
}

function differenceFrom(
  { catalog, workflows }: Services,
  run: StoredRun,
  { created, outline }: History,
  { draft, call, input }: KeyedRequest,
): string | undefined {
  const { name } = draft.workflow;
  if (run.workflow !== name) return `is of "${run.workflow}"`;
  if (run.offline !== catalog.offline) return run.offline ? "is offline" : "is not offline";
  if (!created) return undefined;

  // Workflows that have not been given a name share one, so only their steps tell them apart.
  const stepsOf = (steps: readonly { readonly id: string }[]): string => hashOf(steps.map(({ id }) => id));
  const isOtherUnnamed =
    name === "workflow" &&
    !workflows.has(name) &&
    outline.length > 0 &&
    stepsOf(outline) !== stepsOf(draft.steps);
  if (isOtherUnnamed || hashOf(created.call ?? null) !== hashOf(call ?? null))
    return "is of another workflow";
  return isSameInput(decode(created.input), input) ? undefined : "has another input";
}
