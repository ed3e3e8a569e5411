import { isFile, isRecord, type Json, replaceLeaves } from "@replicate-agent/core";
import type { CallKey } from "../journal/records.js";
import { detailsOf } from "../journal/reply-details.js";
import { marksIn } from "../values/secrets.js";
import { type Reply, replyOf } from "./replies/reply.js";
import type { RunScope } from "./scopes.js";
import { usableFile } from "./usable-files.js";

/** The key of a cache entry that holds a whole `Reply`. No encoded output can have it. */
const REPLY = "$reply";

/**
 * Gives an earlier run's answer. Its files are copied to this run's folder, so that pruning the earlier run cannot
 * remove them.
 */
export async function readCache(run: RunScope, key: CallKey, isChat: boolean): Promise<Reply | undefined> {
  const stored = await run.runtime.store.cached(keyOf(key));
  if (stored === undefined) return undefined;
  // An earlier release cached text with its reasoning still in it.
  const reply =
    isRecord(stored) && REPLY in stored
      ? (run.journal.decode(stored[REPLY] as Json) as Reply)
      : replyOf(run.journal.decode(stored), {}, isChat);
  const cached = reply.value;
  let isWhole = marksIn(cached).length === 0;
  const value = await replaceLeaves(cached, isFile, async (file) => {
    const copy = await usableFile(run, file);
    isWhole &&= copy !== undefined;
    return copy;
  });
  return isWhole ? { ...reply, value } : undefined;
}

/**
 * Caches every answer, for later runs that turn the cache on. A failed write is ignored, since the journal has the
 * answer.
 */
export async function writeCache(run: RunScope, key: CallKey, reply: Reply): Promise<void> {
  const { journal } = run;
  const hasDetails = Object.keys(detailsOf(reply)).length > 0;
  const entry = hasDetails ? { [REPLY]: journal.encode(reply) } : journal.encode(reply.value);
  await run.runtime.store.cache(keyOf(key), run.id, entry).catch(() => {});
}

function keyOf({ request, occurrence }: CallKey): string {
  return `${request} ${occurrence}`;
}
