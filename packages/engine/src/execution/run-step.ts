import { isDeepStrictEqual } from "node:util";
import { compact } from "@replicate-agent/core";
import type { Flow } from "../compiler/expression-scope.js";
import type { PlannedStep } from "../compiler/plan.js";
import type { Target } from "../compiler/target.js";
import type { Reuse } from "../journal/events.js";
import type { StepRestored, StepSucceeded } from "../journal/records.js";
import { textOfGroup } from "../values/text.js";
import { attemptAll } from "./attempts.js";
import { enter, plainEntry } from "./conditions.js";
import { mistake } from "./definition-error.js";
import type { Arrival, RunContext, StepOutcome, Stop, Success } from "./position.js";
import { Visit } from "./step-execution.js";

/** Decides, replays or runs one step, and journals and announces its outcome. */
export async function runStep(run: RunContext, step: PlannedStep, arrival: Arrival): Promise<StepOutcome> {
  const { journal } = run;
  const path = run.prefix + step.id;
  journal.visited?.set(path, false);
  try {
    const restored = journal.history.restored.get(path);
    if (restored) return restore(run, step, arrival, restored);
    const entry = plainEntry(step, arrival) ?? (await enter(run, path, step, arrival));
    if (entry.skip !== undefined) return skip(run, path, entry.skip, entry.passes);

    const visit = new Visit(run, path, step, entry, arrival);
    const replayed = replay(run, step, visit);
    if (replayed) return replayed;

    const own = step.works[0];
    run.emit({ type: "step.started", step: path, kind: own.kind, agent: own.target.agent.safeName });
    const startedAt = performance.now();
    const { outcome, target } = await attemptAll(run, visit, step.works);
    if (outcome.status !== "succeeded") return stop(run, path, outcome, visit.keys.join());
    const record = recordOf(run, step, visit, target, outcome, Math.round(performance.now() - startedAt));
    // A tool may have changed the world, so it is on disk before anything follows. If that fails, the next call pauses.
    if (target.tool) await journal.commit(record).catch(() => {});
    else if (record.key !== "" || !isDeepStrictEqual(journal.history.standing.get(path)?.value, record.value))
      journal.append(record);
    // A file was changed while the call was in flight.
    if (!filesUnchanged(run, record.files)) return runStep(run, step, arrival);
    return succeed(run, step, path, outcome, record.ms, outcome.cached ? "cache" : undefined);
  } catch (error) {
    return stop(run, path, { status: "failed", error: mistake(error, step.site) }, undefined);
  }
}

function restore(run: RunContext, step: PlannedStep, arrival: Arrival, restored: StepRestored): StepOutcome {
  const { journal } = run;
  const { step: path, value = null, group = {} } = restored;
  if (restored.skip !== undefined) return skip(run, path, restored.skip, arrival.flows[0] ?? arrival.start);
  const members = journal.load(group) as Pick<Success, "members" | "inner">;
  return succeed(
    run,
    step,
    path,
    { status: "succeeded", value: journal.load(value), ...members },
    0,
    "checkpoint",
  );
}

/** The outcome that the journal has for the step, if it still holds. */
function replay(run: RunContext, step: PlannedStep, visit: Visit): StepOutcome | undefined {
  const { path, keys } = visit;
  const { journal } = run;
  const { history } = journal;
  for (const target of history.hasSucceeded(path) ? step.callees : []) {
    const successUnder = (key: string): StepSucceeded | undefined => history.success(path, key);
    const past =
      successUnder(visit.keyOf(target)) ?? visit.formerKeysOf(target).map(successUnder).find(Boolean);
    if (!past || !filesUnchanged(run, past.files)) continue;
    const callees = past.agents ? Object.entries(past.agents) : [];
    if (callees.some(([name, definition]) => (run.definitionOf(name) ?? definition) !== definition)) continue;

    journal.visited?.set(path, true);
    for (const [name] of callees) run.callsAgent(name);
    // After an edit that was undone, the journal must end on the value that is in use.
    if (history.standing.get(path) !== past) journal.append(past);
    return succeed(
      run,
      step,
      path,
      { status: "succeeded", value: journal.load(past.value) },
      past.ms,
      "journal",
    );
  }
  const stood = keys.length > 0 && run.tolerance ? history.toleratedFailure(path, keys.join()) : undefined;
  if (!stood) return undefined;
  run.emit({ type: "step.failed", step: path, error: stood });
  return { status: "failed", error: journal.secrets.reveal(stood) };
}

/** A construct is worked out again from the steps inside it, so its record has no key and is only for people to read. */
function recordOf(
  run: RunContext,
  { callees }: PlannedStep,
  visit: Visit,
  target: Target,
  { value }: Success,
  ms: number,
): StepSucceeded {
  const { agents } = visit;
  const isCall = callees.includes(target);
  return {
    type: "step.succeeded",
    step: visit.path,
    key: isCall ? visit.keyOf(target) : "",
    value: run.journal.store(value),
    ms,
    files: isCall ? visit.filesOf(target) : undefined,
    agents:
      agents &&
      compact(Object.fromEntries([...agents].map((name) => [name, run.definitionOf(name) as string]))),
  };
}

function succeed(
  run: RunContext,
  { works }: PlannedStep,
  step: string,
  success: Success,
  durationMs: number,
  reused: Reuse | undefined,
): Success {
  const { value } = success;
  if (run.isWatched)
    run.emit({
      type: "step.succeeded",
      step,
      kind: works[0].kind,
      value,
      text: textOfGroup(success),
      durationMs,
      reused,
    });
  return success;
}

function skip(run: RunContext, step: string, reason: string, passes: Flow | undefined): StepOutcome {
  run.emit({ type: "step.skipped", step, reason });
  return { status: "skipped", reason, passes };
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
  files: StepSucceeded["files"],
): boolean {
  if (!files) return true;
  return Object.entries(files).every(([path, sha256]) => {
    try {
      return openFile(path).sha256 === sha256;
    } catch {
      return true;
    }
  });
}
