import { errorInfo, type FileValue } from "@replicate-agent/core";
import { type Flow, valuesRead } from "../dataflow/scope.js";
import { buildInput } from "../inputs/build.js";
import { gather } from "../inputs/gather.js";
import type { StepSucceeded } from "../journal/records.js";
import type { PlannedStep } from "../plan/plan.js";
import type { Target } from "../plan/target.js";
import { hashOf } from "../values/hash.js";
import { textOf } from "../values/text.js";
import { attemptAll, type Candidate } from "./attempts.js";
import { once, type RunContext, type StepOutcome } from "./context.js";
import type { Reuse } from "./events.js";
import { type Arrival, applyTransform, enter } from "./gate.js";

/** Decides, replays or runs one step, and journals and announces its outcome. */
export async function runStep(run: RunContext, step: PlannedStep, arrival: Arrival): Promise<StepOutcome> {
  const outcome = await outcomeOf(run, step, arrival).catch(
    (error): StepOutcome => ({ status: "failed", error: { ...errorInfo(error), retryable: false } }),
  );
  if (outcome.status === "succeeded") return outcome;
  if (outcome.status === "skipped") {
    run.emit({ type: "step.skipped", step: step.id, reason: outcome.reason });
    return outcome;
  }
  const { status, error } = outcome;
  if (status === "failed")
    run.journal.append({ type: "step.failed", step: step.id, error: run.journal.storeError(error) });
  run.emit({ type: `step.${status}`, step: step.id, error });
  return outcome;
}

async function outcomeOf(run: RunContext, step: PlannedStep, arrival: Arrival): Promise<StepOutcome> {
  const { journal } = run;
  const { id } = step;
  const succeed = (value: unknown, durationMs: number, reused?: Reuse): StepOutcome => {
    run.emit({ type: "step.succeeded", step: id, value, text: textOf(value), durationMs, reused });
    return { status: "succeeded", value };
  };

  const restored = journal.history.restored.get(id);
  if (restored?.skip !== undefined) {
    return { status: "skipped", reason: restored.skip, passes: arrival.flows[0] ?? arrival.start };
  }
  if (restored) return succeed(journal.load(restored.value ?? null), 0, "checkpoint");

  const entry = await enter(run, step, arrival);
  if (entry.skip !== undefined) return { status: "skipped", reason: entry.skip, passes: entry.passes };

  const files: Record<string, string> = {};
  const openFile = (path: string): FileValue => {
    const file = run.openFile(path);
    files[path] = file.sha256;
    return file;
  };
  const scope = once(async () => arrival.scope(await applyTransform(step.transform, await entry.flow())));
  const notice = (message: string): void => run.notice(message, id);
  const candidates = step.targets.map(
    (target): Candidate => ({
      target,
      key: keyOf(step, target, entry.raw, arrival),
      input: once(async () =>
        buildInput(target, gather(target, await scope(), { cwd: run.cwd, notice }), { openFile }),
      ),
    }),
  );
  for (const { key } of candidates) {
    const past = journal.history.success(id, key);
    if (past && filesUnchanged(run, past)) return succeed(journal.load(past.value), past.ms, "journal");
  }

  run.emit({ type: "step.started", step: id, agent: step.targets[0]?.agent.safeName as string });
  const startedAt = performance.now();
  const { outcome, candidate } = await attemptAll(run, id, candidates);
  if (outcome.status !== "succeeded") return outcome;
  const ms = Math.round(performance.now() - startedAt);
  const read = Object.keys(files).length > 0 ? { files } : undefined;
  journal.append({
    type: "step.succeeded",
    step: id,
    key: candidate.key,
    value: journal.store(outcome.value),
    ms,
    ...read,
  });
  return succeed(outcome.value, ms, outcome.cached ? "cache" : undefined);
}

/** Changes when the target's definition does, or a value that it reads. */
function keyOf(step: PlannedStep, { definition, mapping }: Target, raw: Flow, arrival: Arrival): string {
  const transforms = [...step.incoming, step].flatMap(({ transform }) => transform ?? []);
  const readsAll = transforms.length > 0 || mapping.expressions.length === 0;
  const read =
    mapping.expressions.length > 0 ? valuesRead(mapping.expressions, arrival.scope(raw)) : undefined;
  return hashOf([definition, transforms, read, readsAll ? raw.value : undefined]);
}

/** A file that has since been removed does not make paid work stale; one with other content does. */
function filesUnchanged({ openFile }: RunContext, { files = {} }: StepSucceeded): boolean {
  return Object.entries(files).every(([path, sha256]) => {
    try {
      return openFile(path).sha256 === sha256;
    } catch {
      return true;
    }
  });
}
