import { setImmediate } from "node:timers/promises";
import type {
  ApprovalRequest,
  FileValue,
  RunQuery,
  RunStore,
  StoredRun,
  TakeSummary,
} from "@replicate-agent/engine";
import { filesIn } from "@replicate-agent/engine";
import {
  byPath,
  decode,
  findRuns,
  historyOf,
  isReplaced,
  isSelected,
  Mask,
  requestIn,
} from "@replicate-agent/engine/internal";
import { LRUCache } from "lru-cache";
import type { StoredFiles } from "./files/stored-files.js";
import { cursorAt, placeIn } from "./paging.js";

/** An open question, with the values of the takes that it is about. */
export interface WaitingQuestion extends ApprovalRequest {
  readonly run: StoredRun;
  readonly input: unknown;
  readonly askedAt: number;
  /** The files whose paths are in `files`. */
  readonly judged: readonly FileValue[];
}

export interface QuestionQuery extends Pick<RunQuery, "workflow" | "labels" | "batch"> {
  readonly run?: string | undefined;
  /** Leaves out the confirmations of tools' calls. */
  readonly withoutTools?: boolean;
}

/** A run that has succeeded or was canceled asks nothing. */
const MAY_ASK: readonly StoredRun["status"][] = ["paused", "running", "interrupted", "failed"];
const RUNS_AT_ONCE = 200;

/** Finds the questions that wait for a person, across runs and rows. */
export class WaitingQuestions {
  /** The stopped runs that are known to ask nothing, each with the time at which it stopped. */
  private readonly quiet = new LRUCache<string, number>({ max: 100_000 });

  constructor(
    private readonly store: RunStore,
    private readonly files: StoredFiles,
  ) {}

  /** Gives the newest run's questions first, and those of one run in the order of their steps. */
  async page(
    query: QuestionQuery,
    { cursor, limit }: { readonly cursor?: string | undefined; readonly limit: number },
  ): Promise<{ questions: WaitingQuestion[]; next: string | null }> {
    const questions: WaitingQuestion[] = [];
    for await (const question of this.all(query, cursor)) {
      const last = questions.at(-1);
      if (last && questions.length === limit) return { questions, next: cursorAt(last.run, last.step) };
      questions.push(question);
    }
    return { questions, next: null };
  }

  async *all(
    { run: only, withoutTools, ...query }: QuestionQuery,
    cursor?: string,
  ): AsyncGenerator<WaitingQuestion> {
    const from = cursor ? placeIn(cursor) : undefined;
    for await (const run of this.runs(query, only, from)) {
      for (const question of await this.of(run)) {
        const isPast = run.id === from?.id && (question.step === from.step || byPath(question, from) < 0);
        if (!isPast && !(withoutTools && question.tool !== undefined)) yield question;
      }
    }
  }

  /** Gives the runs that may be asking, from the one at a place on. */
  private async *runs(
    query: RunQuery,
    only: string | undefined,
    from: RunQuery["before"],
  ): AsyncGenerator<StoredRun> {
    const first = only ?? from?.id;
    const run = first === undefined ? undefined : await this.store.get(first);
    // A cursor comes from the caller, so the run that it names has to fit the query like any other.
    if (run && isSelected(run, { ...query, status: MAY_ASK })) yield run;
    if (only !== undefined) return;

    for (let before = from; ; await setImmediate()) {
      const runs = await findRuns(this.store, { ...query, status: MAY_ASK, before, limit: RUNS_AT_ONCE });
      yield* runs;
      if (runs.length < RUNS_AT_ONCE) return;
      before = runs.at(-1);
    }
  }

  private async of(run: StoredRun): Promise<WaitingQuestion[]> {
    const { store } = this;
    const hasStopped = run.status === "failed" || run.status === "paused";
    if (hasStopped && this.quiet.get(run.id) === run.updatedAt) return [];
    const history = await historyOf(store, run.id);
    const open = history.questions.open();
    if (open.length === 0 && hasStopped) this.quiet.set(run.id, run.updatedAt);
    if (open.length === 0 || (run.batch !== undefined && (await isReplaced(store, run.id)))) return [];

    const mask = new Mask();
    const shown = (json: Parameters<typeof decode>[0] = null): unknown =>
      mask.apply(decode(json, store.filesDir));
    const withValue = (summary: TakeSummary): TakeSummary & { value: unknown; input: unknown } => {
      const take = history.takes.of(summary.step)[summary.take - 1];
      return { ...summary, value: shown(take?.success.value), input: shown(take?.call?.input) };
    };
    const input = shown(history.created?.input);

    const questions: WaitingQuestion[] = [];
    for (const record of open) {
      const request = requestIn(record, store.filesDir);
      const takes = request.takes?.map(withValue);
      const choiceTakes = request.choiceTakes?.map((each) => each.map(withValue));
      this.files.remember(filesIn([takes, choiceTakes, request.choices, input]));
      const judged: FileValue[] = [];
      for (const path of request.files ?? [])
        judged.push(...[this.files.knownAt(path) ?? (await this.files.read(path)) ?? []].flat());
      const askedAt = (record as { at?: number }).at ?? run.updatedAt;
      questions.push({ ...request, takes, choiceTakes, judged, run, input, askedAt });
    }
    return questions;
  }
}
