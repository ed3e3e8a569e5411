import { setImmediate } from "node:timers/promises";
import type { Cost, RunStore, StoredRun } from "@replicate-agent/engine";
import { showRun } from "@replicate-agent/engine";
import type { KnownRow } from "@replicate-agent/engine/internal";
import { findRuns, readBatch, totalCost } from "@replicate-agent/engine/internal";
import { LRUCache } from "lru-cache";
import type { RowDigest } from "./cards.js";
import { digestOf } from "./cards.js";

export type RowStatus = StoredRun["status"] | "pending";

export interface RowFilter {
  readonly status?: readonly RowStatus[] | undefined;
  /** A static path that the row has come to. With `status`, a row that has not succeeded must have stopped there. */
  readonly step?: string | undefined;
  /** Every word must be in the row's key, input, results or errors. */
  readonly search?: string | undefined;
}

export interface Card extends Pick<RowDigest, "preview" | "about" | "error" | "truncated"> {
  readonly key: string;
  readonly status: RowStatus;
  readonly run?: string | undefined;
  readonly cost: Cost;
}

interface Digested {
  readonly digest: RowDigest;
  readonly cost: Cost;
}

const NOT_RUN: Digested = {
  digest: { preview: {}, about: "", error: undefined, truncated: false, stoppedAt: [], steps: {}, words: "" },
  cost: totalCost([]),
};
/** About how many characters of digests are kept, so that a second search reads no journals. */
const KEPT_CHARACTERS = 50_000_000;
/** Reading many journals takes long, so other requests get a turn after this many. */
const ROWS_AT_ONCE = 25;

/** Pages, filters and searches the rows of batches. */
export class BatchRows {
  private readonly digests = new LRUCache<string, Digested>({
    maxSize: KEPT_CHARACTERS,
    sizeCalculation: ({ digest }) => digest.words.length + 1000,
  });
  private readonly lists = new LRUCache<string, readonly KnownRow[]>({ max: 10 });

  constructor(private readonly store: RunStore) {}

  /** Gives a batch's rows. Those of a batch that has stopped are read only once. */
  async of({ id, status, updatedAt }: StoredRun): Promise<readonly KnownRow[]> {
    const read = async (): Promise<readonly KnownRow[]> => (await readBatch(this.store, id)).rows;
    if (status === "running" || status === "interrupted") return read();
    const rows = this.lists.get(`${id} ${updatedAt}`) ?? (await read());
    this.lists.set(`${id} ${updatedAt}`, rows);
    return rows;
  }

  /** Without a filter, only the journals of the page's own rows are read. */
  async page(
    batch: StoredRun,
    filter: RowFilter,
    offset: number,
    limit: number,
  ): Promise<{ cards: Card[]; total: number }> {
    const rows = await this.select(batch, filter);
    const cards: Card[] = [];
    for (const { id, key } of rows.slice(offset, offset + limit)) {
      const run = await this.store.get(id);
      const { digest, cost } = await this.digestOf(run);
      const { about, error, truncated, steps } = digest;
      const preview =
        filter.step !== undefined && Object.hasOwn(steps, filter.step) ? steps[filter.step] : digest.preview;
      cards.push({
        key,
        status: run?.status ?? "pending",
        run: run?.id,
        cost,
        preview: preview ?? {},
        about,
        error,
        truncated,
      });
    }
    return { cards, total: rows.length };
  }

  private async select(
    batch: StoredRun,
    { status, step, search = "" }: RowFilter,
  ): Promise<readonly KnownRow[]> {
    const rows = await this.of(batch);
    const words = search.normalize().toLowerCase().split(/\s+/).filter(Boolean);
    if (!status && step === undefined && words.length === 0) return rows;

    const runs = new Map((await findRuns(this.store, { batch: batch.id })).map((run) => [run.id, run]));
    const withStatus = rows.filter(({ id }) => status?.includes(runs.get(id)?.status ?? "pending") ?? true);
    if (step === undefined && words.length === 0) return withStatus;

    const selected: KnownRow[] = [];
    for (const [index, row] of withStatus.entries()) {
      if (index % ROWS_AT_ONCE === 0) await setImmediate();
      const run = runs.get(row.id);
      const { digest } = await this.digestOf(run);
      const isAtStep =
        step === undefined ||
        (status && run?.status !== "succeeded"
          ? digest.stoppedAt.includes(step)
          : Object.hasOwn(digest.steps, step));
      const key = row.hasKey ? row.key.toLowerCase() : "";
      if (isAtStep && words.every((word) => key.includes(word) || digest.words.includes(word)))
        selected.push(row);
    }
    return selected;
  }

  private async digestOf(run: StoredRun | undefined): Promise<Digested> {
    if (!run) return NOT_RUN;
    const key = `${run.id} ${run.status} ${run.updatedAt}`;
    const known = this.digests.get(key);
    if (known) return known;
    const detail = await showRun(this.store, run.id);
    const digested = { digest: digestOf(detail), cost: detail.cost };
    if (run.status !== "running" && run.status !== "interrupted") this.digests.set(key, digested);
    return digested;
  }
}
