import { compact } from "@replicate-agent/core";
import type { StepSucceeded } from "../journal/records.js";
import { calleesOf, isConstruct, type PlannedStep } from "../plan/types.js";
import { hashOf } from "../values/hash.js";
import { textOfGroup } from "../values/text.js";
import { attemptAll } from "./attempts.js";
import type { Arrival, RunContext, StepOutcome, Stop, Success } from "./context.js";
import type { Reuse } from "./events.js";
import { enter } from "./gate.js";
import { mistake } from "./mistake.js";
import { Visit } from "./visit.js";

/** Decides, replays or runs one step, and journals and announces its outcome. */
export async function runStep(run: RunContext, step: PlannedStep, arrival: Arrival): Promise<StepOutcome> {
  const path = run.prefix + step.id;
  run.journal.visited.set(path, false);
  try {
    return await outcomeOf(run, path, step, arrival);
  } catch (error) {
    return stop(run, path, { status: "failed", error: mistake(error, step.site) }, undefined);
  }
}

async function outcomeOf(
  run: RunContext,
  path: string,
  step: PlannedStep,
  arrival: Arrival,
): Promise<StepOutcome> {
  const { journal } = run;
  const { history } = journal;
  const { works } = step;
  const kind = works[0].kind;
  const succeed = (success: Success, durationMs: number, reused?: Reuse): Success => {
    run.emit({
      type: "step.succeeded",
      step: path,
      kind,
      value: success.value,
      text: textOfGroup(success),
      durationMs,
      reused,
    });
    return success;
  };

  const restored = history.restored.get(path);
  if (restored && restored.skip === undefined) {
    const group = journal.load(restored.group ?? {}) as Pick<Success, "members" | "inner">;
    return succeed(
      { status: "succeeded", value: journal.load(restored.value ?? null), ...group },
      0,
      "checkpoint",
    );
  }
  const entry =
    restored?.skip === undefined
      ? await enter(run, path, step, arrival)
      : { skip: restored.skip, passes: arrival.flows[0] ?? arrival.start };
  if (entry.skip !== undefined) {
    run.emit({ type: "step.skipped", step: path, reason: entry.skip });
    return { status: "skipped", reason: entry.skip, passes: entry.passes };
  }

  const visit = new Visit(run, path, step, entry, arrival);
  const keys = works.flatMap(calleesOf).map((target) => visit.keyOf(target));
  for (const key of keys) {
    const past = history.success(path, key);
    if (!past || !filesUnchanged(run, past.files)) continue;
    const callees = Object.entries(past.agents ?? {});
    if (callees.some(([name, definition]) => (run.definitionOf(name) ?? definition) !== definition)) continue;
    journal.visited.set(path, true);
    for (const [name] of callees) run.callsAgent(name);
    // After an edit that was undone, the journal must end on the value that is in use.
    if (history.standing.get(path) !== past) journal.append(past);
    return succeed({ status: "succeeded", value: journal.load(past.value) }, past.ms, "journal");
  }
  const stood = keys.length > 0 && run.tolerance ? history.toleratedFailure(path, keys.join()) : undefined;
  if (stood) {
    run.emit({ type: "step.failed", step: path, error: stood });
    return { status: "failed", error: stood };
  }

  run.emit({ type: "step.started", step: path, kind, agent: works[0].target.agent.safeName });
  const startedAt = performance.now();
  const { outcome, target, work } = await attemptAll(run, visit, works);
  if (outcome.status !== "succeeded") return stop(run, path, outcome, keys.join());
  const ms = Math.round(performance.now() - startedAt);
  // A construct is worked out again from the steps inside it, so its record is only for people to read.
  const key = isConstruct(work) ? hashOf(outcome.value) : visit.keyOf(target);
  if (!isConstruct(work) || !history.success(path, key)) {
    const files = isConstruct(work) ? undefined : visit.filesOf(target);
    const definitions = [...visit.agents].map((name) => [name, run.definitionOf(name)]);
    const record = {
      type: "step.succeeded",
      step: path,
      key,
      value: journal.store(outcome.value),
      ms,
      files,
      agents: definitions.length > 0 ? compact(Object.fromEntries(definitions)) : undefined,
    } as const;
    // A tool may have changed the world, so it is on disk before anything follows. If that fails, the next call pauses.
    if (target.tool) await journal.commit(record).catch(() => {});
    else journal.append(record);
    // A file was changed while the call was in flight.
    if (!filesUnchanged(run, files)) return outcomeOf(run, path, step, arrival);
  }
  return succeed(outcome, ms, outcome.cached ? "cache" : undefined);
}

function stop(run: RunContext, path: string, { status, error: cause }: Stop, key: string | undefined): Stop {
  const { journal, tolerance } = run;
  const error = { ...cause, step: cause.step ?? path };
  if (status === "failed")
    journal.append({ type: "step.failed", step: path, error: journal.storeError(error), key, tolerance });
  run.emit({ type: `step.${status}`, step: path, error });
  return { status, error };
}

/** A file that has since been removed does not make paid work stale; one with other content does. */
export function filesUnchanged(
  { openFile }: Pick<RunContext, "openFile">,
  files: StepSucceeded["files"] = {},
): boolean {
  return Object.entries(files).every(([path, sha256]) => {
    try {
      return openFile(path).sha256 === sha256;
    } catch {
      return true;
    }
  });
}
