import type { Batch, ReportedRow, ReportedRun, Row, Run, Take } from "@replicate-agent/server";
import { ApiError } from "./api.js";
import { costsOfRuns } from "./costs.js";
import type { RowFilter, Source } from "./source.js";

/** A browser only shows or saves these. A page or a drawing on the disk could run a script. */
const INERT_FILE =
  /^data:(?!image\/svg)|\.(png|jpe?g|webp|gif|avif|mp[34]|m4a|mov|webm|wav|ogg|flac|txt|md|srt|vtt|csv|json|pdf|zip)$/i;

/** A row's card, with where its run is among the packs. */
interface Listed {
  readonly card: Row;
  readonly pack: number;
  readonly index: number;
}

export interface Report extends Source {
  /** The path of the screen that the report opens on. */
  readonly home: string;
}

/** Reads the data that a report has beside its script. */
export function reportSource(): Report {
  const [batch] = parts<Batch>("batch");
  const [lone] = parts<ReportedRun>("run").map((reported) => ({
    ...reported,
    run: { ...reported.run, steps: parts<Run["steps"][number]>("step") },
    takes: parts<Take>("take"),
  }));
  const files = new Map(parts<ReportedRow["files"]>("files").flatMap(Object.entries<string | undefined>));
  const listed = parts<Row[]>("cards").flatMap((cards, pack) =>
    cards.map((card, index): Listed => ({ card, pack, index })),
  );
  const packs = [...elementsOf("pack")];
  const unpacked = new Map<number, Promise<(ReportedRow | null)[]>>();

  const detailOf = async ({ pack, index }: Listed): Promise<ReportedRow | undefined> => {
    if (!unpacked.has(pack)) unpacked.set(pack, unpack(packs[pack] as Element));
    const detail = (await unpacked.get(pack))?.[index] ?? undefined;
    for (const [sha256, url] of Object.entries(detail?.files ?? {})) files.set(sha256, url);
    return detail;
  };
  const reported = async (id: string): Promise<ReportedRun> => {
    const row = listed.find(({ card }) => card.run === id);
    const found = lone?.run.id === id ? lone : row && (await detailOf(row));
    if (found) return found;
    throw new ApiError("unknown_run", "This report does not have that run.");
  };
  const select = async ({ status, step, search = "" }: RowFilter): Promise<Row[]> => {
    const words = search.normalize().toLowerCase().split(/\s+/).filter(Boolean);
    const withStatus = listed.filter(({ card }) => !status || card.status === status);
    if (!step && words.length === 0) return withStatus.map(({ card }) => card);

    const selected: Row[] = [];
    for (const row of withStatus) {
      const { card } = row;
      const { stoppedAt = [], steps = {}, words: text = "" } = (await detailOf(row)) ?? {};
      const isAtStep =
        !step || (status && status !== "succeeded" ? stoppedAt.includes(step) : Object.hasOwn(steps, step));
      const hasWords = words.every((word) => text.includes(word) || card.key.toLowerCase().includes(word));
      if (isAtStep && hasWords) selected.push({ ...card, preview: (step && steps[step]) || card.preview });
    }
    return selected;
  };

  return {
    home: lone ? `/runs/${lone.run.id}` : `/batches/${batch?.id}`,
    run: async (id) => (await reported(id)).run,
    takes: async (id) => (await reported(id)).takes,
    questions: async ({ run = "" }) => ({ approvals: (await reported(run)).approvals, hasMore: false }),
    batch: async () => batch as Batch,
    async rows(_batch, filter, offset, limit) {
      const rows = await select(filter);
      return { rows: rows.slice(offset, offset + limit), total: rows.length };
    },
    async batchCosts(_batch, by) {
      const details = await Promise.all(listed.map(detailOf));
      return costsOfRuns(
        details.flatMap((detail) => detail?.run ?? []),
        by,
      );
    },
    fileUrl: ({ sha256 }) => files.get(sha256),
    downloadUrl: ({ sha256 }) => [files.get(sha256)].find((url) => url && INERT_FILE.test(url)),
  };
}

function elementsOf(name: string): NodeListOf<Element> {
  return document.querySelectorAll(`script[data-part="${name}"]`);
}

function parts<Part>(name: string): Part[] {
  return Array.from(elementsOf(name), ({ textContent }) => JSON.parse(textContent));
}

function unpack({ textContent }: Element): Promise<(ReportedRow | null)[]> {
  const gzip = Uint8Array.from(atob(JSON.parse(textContent)), (character) => character.charCodeAt(0));
  return new Response(new Blob([gzip]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
