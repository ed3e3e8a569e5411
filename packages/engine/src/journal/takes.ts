import { compact, filesIn, InputError, isRecord } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { decode } from "../values/codec.js";
import { Mask } from "../values/mask.js";
import { totalCost } from "../values/money.js";
import type { Take, TakeSummary } from "../workflow/running/take.js";
import { labelsAt } from "./cells.js";
import { History } from "./history.js";
import { byPath } from "./step-path.js";
import { callsSomething, StepPattern } from "./step-pattern.js";
import { type RunStore, unknownRun } from "./store.js";
import type { StoredTake } from "./take-history.js";

/**
 * Gives the takes of a step, or of every step, ordered by path and then by number. Secret inputs appear as their
 * hashes, and credentials in outputs are masked.
 */
export async function listTakes(store: RunStore, id: string, step?: string): Promise<Take[]> {
  if (!(await store.get(id))) throw unknownRun(id);
  const history = new History(await store.records(id, { lazy: true }));
  const pattern = step === undefined ? undefined : patternOfTakes(step, history);
  const takes = history.takes.all.filter(({ success }) => pattern?.matches(success.step) ?? true);
  if (pattern && pattern.fullPath !== pattern.staticPath && takes.length === 0)
    throw new InputError(`Run ${id} has no take of "${step}".`, { code: "bad_take" });

  const mask = new Mask();
  return takes
    .map((take) => mask.apply(describeTake(history, take, store.filesDir)))
    .sort((a, b) => (a.step === b.step ? a.take - b.take : byPath(a, b)));
}

/** Finds a step of a run, and refuses one that can have no takes. */
export function patternOfTakes(step: string, { outline }: History): StepPattern {
  const pattern = new StepPattern(step, outline, "bad_take");
  if (callsSomething(pattern.step)) return pattern;
  throw new InputError(`Step "${step}" calls nothing, so it has no takes.`, { code: "bad_take" });
}

export function summaryOf(history: History, take: StoredTake, filesDir: string | undefined): TakeSummary {
  const { number, success, call, spend } = take;
  const { step, value, ms } = success;
  const prompt = isRecord(call?.input) ? call.input.prompt : undefined;
  return compact({
    step,
    take: number,
    files: filesIn(decode(value, filesDir)).map(({ path }) => path),
    prompt: isText(prompt) ? prompt : undefined,
    model: call?.model,
    cost: totalCost([spend]),
    durationMs: ms,
    labels: labelsAt(history, step),
  });
}

function describeTake(history: History, take: StoredTake, filesDir: string | undefined): Take {
  const { success, call, retake } = take;
  const { step } = success;
  return {
    ...summaryOf(history, take, filesDir),
    current: history.currentTake(step) === take && !history.isOutdated(step),
    value: decode(success.value, filesDir),
    input: decode(call?.input ?? null, filesDir),
    note: retake?.note ?? null,
    ...(retake?.set && { set: decode(retake.set, filesDir) as Take["set"] }),
  };
}
