import { compact, isRecord } from "@replicate-agent/core";
import { decode } from "../values/codec.js";
import { textOfGroup } from "../values/text.js";
import type { RunResult, StepResult } from "../workflow/running/result.js";
import type { History } from "./history.js";
import type { StepOutline } from "./outline.js";
import { requestIn } from "./questions.js";
import type { RunFinished } from "./records.js";
import type { NewRun } from "./store.js";

/** Rebuilds the result of a pass from the history as of that pass's end. Secret inputs appear as their hashes. */
export function storedResult(
  { id, offline }: NewRun,
  history: History,
  filesDir: string | undefined,
): RunResult {
  const { outline, outlineSteps, currentResults, restored, questions } = history;
  const { status, error, output: value, last, stopped = [], skipped = [] } = history.ending as RunFinished;

  const stops = new Map(stopped.map((stop) => [stop.id, stop]));
  const steps = outline.flatMap((step): StepResult[] => {
    const stop = stops.get(step.id);
    if (stop) return [{ ...stop, value: null, text: "" }];
    const stored = history.isOutdated(step.id)
      ? undefined
      : (currentResults.get(step.id) ?? restored.get(step.id));
    return stored?.value === undefined ? [] : [success(step.id, decode(stored.value, filesDir), step)];
  });

  const lastId = last?.id ?? steps.at(-1)?.id ?? outline.at(-1)?.id ?? "";
  const own = last && last.status !== status ? last.status : status;
  const output: StepResult =
    status === "succeeded"
      ? { ...success(lastId, decode(value ?? null, filesDir), outlineSteps.get(lastId)), status: own }
      : (steps.find((step) => step.id === lastId && step.status === own) ?? {
          id: lastId,
          status,
          value: null,
          text: "",
          error,
        });

  const approvals = questions.open().map((question) => requestIn(question, filesDir));
  return {
    id,
    status,
    output,
    steps,
    skipped,
    stoppedEarly: status === "failed" && stops.has(lastId),
    ...(error && { error }),
    ...(approvals.length > 0 && { approvals }),
    cost: history.calls.cost(),
    ...compact({ costBasis: history.calls.costBasis() }),
    offline,
  };
}

/** Gives a step's value as text, with the members of a group on lines of their own. */
export function textOfStep(value: unknown, step: StepOutline | undefined): string {
  return textOfGroup({ value, members: membersOf(value, step) });
}

function success(id: string, value: unknown, step: StepOutline | undefined): StepResult {
  return { id, status: "succeeded", value, text: textOfStep(value, step) };
}

/** The journal does not keep a group's members, so they are found again from the kind of the step. */
function membersOf(value: unknown, { kind, steps = [] }: Partial<StepOutline> = {}): unknown[] | undefined {
  const flattened = (member: unknown, step: StepOutline | undefined): unknown[] =>
    membersOf(member, step) ?? [member];
  if (kind === "foreach" || kind === "matrix")
    return Array.isArray(value) ? value.flatMap((item) => flattened(item, steps.at(-1))) : undefined;
  if (kind !== "parallel") return steps.length > 0 ? membersOf(value, steps.at(-1)) : undefined;
  const isGroupValue = isRecord(value) && steps.some(({ id }) => Object.hasOwn(value, id));
  return isGroupValue ? steps.flatMap((step) => flattened(value[step.id] ?? null, step)) : undefined;
}
