import { randomUUID } from "node:crypto";
import { didYouMean, InputError } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import { dueCalls } from "../../compiler/forecast.js";
import type { ResolvedPlan } from "../../compiler/plan.js";
import type { History } from "../../journal/history.js";
import type { StepOutline } from "../../journal/outline.js";
import { byStaticPath } from "../../journal/outline.js";
import type { RunInvalidated } from "../../journal/records.js";
import { hashOf } from "../../values/hash.js";
import type { BatchJournal } from "./batch-journal.js";
import type { Row } from "./rows/sheet.js";
import type { BatchOptions } from "./types.js";

/**
 * A request to invalidate a step and run it again. Until all its rows have succeeded, repeating the request resumes the
 * same redo.
 */
export class Redo {
  readonly id: string;
  readonly request: string;
  readonly isResumed: boolean;
  private readonly staticPath: string;
  private readonly only: ReadonlySet<string | undefined> | undefined;

  constructor(
    private readonly plan: ResolvedPlan,
    step: string,
    only: BatchOptions["only"],
    rows: readonly Row[],
    unfinished: BatchJournal["redos"],
  ) {
    this.staticPath = staticPathOf(plan, step);
    const { kind } = byStaticPath(plan.outline).get(this.staticPath) as StepOutline;
    if (kind === "approval" || kind === "value")
      throw refusal(`Step "${step}" calls nothing, so it cannot be redone.`);

    const keys = only?.map((key) => key.trim().normalize()).sort();
    const unknown = keys?.find((key) => !rows.some((row) => row.key === key));
    if (unknown !== undefined) throw refusal(`No row has the key "${unknown}".`);

    this.only = keys && new Set(keys);
    this.request = hashOf([this.staticPath, keys]);
    this.isResumed = this.request in unfinished;
    this.id = unfinished[this.request] ?? randomUUID();
  }

  covers({ key }: Row): boolean {
    return this.only?.has(key) ?? true;
  }

  /**
   * Gives the record that invalidates the row's steps, unless the redo omits the row or its journal already has the
   * record.
   */
  recordFor(row: Row, input: unknown, history: History): RunInvalidated | undefined {
    if (!this.covers(row) || history.redos.has(this.id)) return undefined;
    const calls = dueCalls(this.plan, { input, invalidated: [this.staticPath] });
    return { type: "run.redrawn", redo: this.id, steps: calls.map(({ staticPath }) => staticPath) };
  }
}

/** Finds the step that the user named, either by its id or, where called workflows share ids, by its static path. */
function staticPathOf(plan: ResolvedPlan, step: string): string {
  const staticPaths = [...byStaticPath(plan.outline).keys()];
  if (staticPaths.includes(step)) return step;
  const [staticPath, ...others] = staticPaths.filter((each) => each.endsWith(`/${step}`));
  if (others.length > 0)
    throw refusal(`Several steps are named "${step}". Name one of: ${listOf([staticPath, ...others])}.`);
  if (staticPath !== undefined) return staticPath;
  throw refusal(
    `There is no step "${step}" to redo.${didYouMean(step, staticPaths) || ` The steps are: ${listOf(staticPaths)}.`}`,
  );
}

function refusal(message: string): InputError {
  return new InputError(message, { code: "bad_redo" });
}
