import { randomUUID } from "node:crypto";
import { didYouMean, InputError } from "@replicate-agent/core";
import { affectedBy } from "../../compiler/changes.js";
import { byPlace, outlineOf } from "../../compiler/outline.js";
import type { Plan } from "../../compiler/plan.js";
import type { History } from "../../journal/history.js";
import type { RunRedrawn, StepOutline } from "../../journal/records.js";
import { isWithin } from "../../journal/step-path.js";
import { hashOf } from "../../values/hash.js";
import { listOf } from "../../values/text.js";
import type { Ledger } from "./batch-journal.js";
import type { Row } from "./rows/sheet.js";
import type { BatchOptions } from "./types.js";

/** A request to draw a step anew. Until all its rows have succeeded, the same request again is the same redo. */
export class Redo {
  readonly id: string;
  readonly request: string;
  readonly isResumed: boolean;
  private readonly place: string;
  private readonly only: ReadonlySet<string | undefined> | undefined;

  constructor(
    private readonly plan: Plan,
    step: string,
    only: BatchOptions["only"],
    rows: readonly Row[],
    unfinished: Ledger["redos"],
  ) {
    this.place = placeOf(plan, step);
    const { kind } = byPlace(outlineOf(plan)).get(this.place) as StepOutline;
    if (kind === "approval" || kind === "value")
      throw refusal(`Step "${step}" calls nothing, so it cannot be drawn anew.`);
    const keys = only?.map((key) => key.trim().normalize()).sort();
    const unknown = keys?.find((key) => !rows.some((row) => row.key === key));
    if (unknown !== undefined) throw refusal(`No row has the key "${unknown}".`);
    this.only = keys && new Set(keys);
    this.request = hashOf([this.place, keys]);
    this.isResumed = this.request in unfinished;
    this.id = unfinished[this.request] ?? randomUUID();
  }

  covers({ key }: Row): boolean {
    return this.only?.has(key) ?? true;
  }

  /** What to add to a row's journal, unless it is there already. */
  recordFor(row: Row, input: unknown, history: History): RunRedrawn | undefined {
    if (!this.covers(row) || history.redos.has(this.id)) return undefined;
    const touches = (place: string): boolean => isWithin(place, [this.place]);
    const calls = affectedBy(this.plan, { input, keys: new Set(), touches });
    return { type: "run.redrawn", redo: this.id, steps: calls.map(({ place }) => place) };
  }
}

/** A step is named by its id, or by its place where called workflows share ids. */
function placeOf(plan: Plan, step: string): string {
  const places = [...byPlace(outlineOf(plan)).keys()];
  if (places.includes(step)) return step;
  const [place, ...others] = places.filter((each) => each.endsWith(`/${step}`));
  if (others.length > 0)
    throw refusal(`Several steps are named "${step}". Name one of: ${listOf([place, ...others])}.`);
  if (place !== undefined) return place;
  throw refusal(
    `There is no step "${step}" to redo.${didYouMean(step, places) || ` The steps are: ${listOf(places)}.`}`,
  );
}

function refusal(message: string): InputError {
  return new InputError(message, { code: "bad_redo" });
}
