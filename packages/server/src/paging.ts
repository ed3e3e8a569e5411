import type { RunQuery, RunStore, StoredRun } from "@replicate-agent/engine";
import { findRuns } from "@replicate-agent/engine/internal";
import { refusal } from "./problems.js";

type Place = NonNullable<RunQuery["before"]>;

/** Gives a page of runs, and the cursor of the next page if there is one. */
export async function pageOfRuns(
  store: RunStore,
  query: RunQuery,
  { cursor, limit }: { readonly cursor?: string | undefined; readonly limit: number },
): Promise<{ runs: StoredRun[]; next: string | null }> {
  const found = await findRuns(store, {
    ...query,
    before: cursor ? placeIn(cursor) : undefined,
    limit: limit + 1,
  });
  const runs = found.slice(0, limit);
  return { runs, next: found.length > limit ? cursorAt(runs.at(-1) as StoredRun) : null };
}

/** A cursor names a place in time and not a position, so new and pruned runs shift no page. */
export function cursorAt({ createdAt, id }: Place, step?: string): string {
  return Buffer.from(JSON.stringify([createdAt, id, step ?? ""])).toString("base64url");
}

export function placeIn(cursor: string): Place & { readonly step: string } {
  try {
    const [createdAt, id, step] = JSON.parse(Buffer.from(cursor, "base64url").toString());
    if (Number.isSafeInteger(createdAt) && typeof id === "string" && typeof step === "string")
      return { createdAt, id, step };
  } catch {
    // It is refused below.
  }
  throw badCursor();
}

/** Reads the cursor of a list that only ever grows at its end. */
export function offsetIn(cursor: string = "0"): number {
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw badCursor();
}

function badCursor(): Error {
  return refusal("invalid_request", 'The cursor must be the "next" of an earlier page.');
}
