import { randomUUID } from "node:crypto";
import type { ResolvedPlan } from "../../compiler/plan.js";
import type { History } from "../../journal/history.js";
import type { BatchRedoRequest } from "../../journal/records.js";
import type { StepPattern } from "../../journal/step-pattern.js";
import type { TakeRequested } from "../../journal/take-records.js";
import { hasCode } from "../../values/errors.js";
import { hashOf } from "../../values/hash.js";
import {
  badRedo,
  isMakingTake,
  patternToRedo,
  stepsMatching,
  wasRejectedSince,
} from "../takes/redo-steps.js";
import type { BatchJournal } from "./batch-journal.js";
import type { Row } from "./rows/sheet.js";
import type { BatchOptions, BatchResult, RowResult } from "./types.js";

/** One request to redo a step in some of a batch's rows. */
interface RowsRedo {
  readonly id: string;
  readonly request: BatchRedoRequest;
  readonly pattern: StepPattern;
  readonly only: ReadonlySet<string | undefined> | undefined;
}

/** After these errors a row has had its take, and only a person can take it further. */
const JUDGED = ["awaiting_approval", "rejected_by_person"];

/**
 * The redos that a pass works on: the one that it was asked for, and those that earlier passes left unfinished. A pass
 * hands each redo to a row as the request that a run's redo makes, and from then on the row's own journal carries it.
 */
export class Redo {
  /** Whether the pass asks for nothing new. */
  readonly isResumed: boolean;
  /** The redo that this pass was asked for, with the hash by which a repeat is recognised. */
  private readonly own: (RowsRedo & { readonly hash: string }) | undefined;
  private readonly all: readonly RowsRedo[];
  private hasMatched = false;

  constructor(
    plan: ResolvedPlan,
    { redo: step, only }: Pick<BatchOptions, "redo" | "only">,
    rows: readonly Row[],
    private readonly unfinished: BatchJournal["redos"] = { redos: {} },
  ) {
    if (step !== undefined) {
      const pattern = patternToRedo(step, plan);
      const keys = only?.map((key) => key.trim().normalize()).sort();
      const known = new Set(rows.map(({ key }) => key));
      const unknown = keys?.find((key) => !known.has(key));
      if (unknown !== undefined) throw badRedo(`No row has the key "${unknown}".`);

      const hash = hashOf([pattern.fullPath, keys]);
      const id = unfinished.redos[hash] ?? randomUUID();
      this.own = {
        id,
        hash,
        pattern,
        request: { step: pattern.fullPath, only: keys },
        only: keys && new Set(keys),
      };
    }
    this.isResumed = !this.own || this.own.hash in unfinished.redos;

    const others = Object.entries(unfinished.requests ?? {}).filter(([id]) => id !== this.own?.id);
    this.all = [
      ...others.flatMap(([id, request]) => recall(plan, id, request)),
      ...(this.own ? [this.own] : []),
    ];
  }

  /** Whether an unfinished redo is carried on. */
  get carriesOn(): boolean {
    return this.own ? this.isResumed : this.all.length > 0;
  }

  covers(row: Row): boolean {
    return this.all.some((redo) => covers(redo, row));
  }

  /** Gives the records that ask a row for its new takes, unless its journal already has them. */
  requestsFor(row: Row, history: History): TakeRequested[] {
    return this.all.flatMap((redo) => {
      const { id, pattern } = redo;
      const isRepeat = redo === this.own && wasRejectedSince(history, id);
      if (!covers(redo, row) || (history.requests.has(id) && !isRepeat)) return [];

      const matched = stepsMatching(pattern, history);
      this.hasMatched ||= redo === this.own && matched.length > 0;
      const steps = matched.filter((step) => !isMakingTake(history, step, {}));
      return [{ type: "take.requested", request: id, steps }];
    });
  }

  /** Refuses a path that names an item which no row has. It must be called after every row has been checked. */
  assertMatched(): void {
    const { pattern } = this.own ?? {};
    if (pattern && pattern.fullPath !== pattern.staticPath && !this.isResumed && !this.hasMatched)
      throw badRedo(`No row has come to a step "${pattern.text}", so there is nothing to redo.`);
  }

  /** The batch's unfinished redos while this pass is under way. */
  get begun(): BatchJournal["redos"] {
    const { own, unfinished } = this;
    if (!own) return unfinished;
    return {
      redos: { ...unfinished.redos, [own.hash]: own.id },
      requests: { ...unfinished.requests, [own.id]: own.request },
    };
  }

  /**
   * Gives the redos that are unfinished after this pass. A pass that every row has had its turn in ends them, but its
   * own redo stays unfinished while a row has failed to make its take, so that a repeat buys only what is missing.
   */
  after(rows: readonly Row[], { rows: results, error: stop }: BatchResult): BatchJournal["redos"] {
    const { own } = this;
    if (stop || results.some(({ error }) => error?.code === "run_held")) return this.begun;
    const hasItsTake = (result: RowResult | undefined): boolean =>
      result?.status === "succeeded" || JUDGED.includes(result?.error?.code ?? "");
    if (!own || rows.every((row, at) => !covers(own, row) || hasItsTake(results[at]))) return { redos: {} };
    return { redos: { [own.hash]: own.id }, requests: { [own.id]: own.request } };
  }
}

function covers({ only }: RowsRedo, { key }: Row): boolean {
  return only?.has(key) ?? true;
}

/** An unfinished redo of a step that has since been removed has nothing left to do. */
function recall(plan: ResolvedPlan, id: string, request: BatchRedoRequest): RowsRedo[] {
  try {
    return [
      {
        id,
        request,
        pattern: patternToRedo(request.step, plan),
        only: request.only && new Set(request.only),
      },
    ];
  } catch (error) {
    if (hasCode(error, "bad_redo")) return [];
    throw error;
  }
}
