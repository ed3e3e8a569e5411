import { type Chat, isFile, isRecord, type Json, replaceLeaves } from "@replicate-agent/core";
import type { Model } from "../compiler/catalog.js";
import type { Target } from "../compiler/target.js";
import type { Sample } from "../journal/records.js";
import { isCredential, replaceCredentials } from "../values/credential-names.js";
import { hashOf } from "../values/hash.js";
import { marksIn } from "../values/secrets.js";
import { detailsOf, type Reply, replyOf } from "./replies/reply.js";
import type { CallEnvironment } from "./scopes.js";
import { usableFile } from "./usable-files.js";

/** The key of a cache entry that holds a whole `Reply`. No encoded output can have it. */
const REPLY = "$reply";

/** Identifies what is asked: provider, model version and input, with files by content. */
export function requestOf({ provider, info }: Model, input: unknown, offlineShape: unknown): string {
  return hashOf([provider.name, provider.offline && [offlineShape], info.model, info.version, input]);
}

/** The only names that caches in format 1 may have left out of a request. */
const FIRST_SECRET_NAME = /(^|_)((api|access|auth|hf|huggingface)_?(token|key)|secret|password)$|^token$/i;

/** What a call asks, without its secrets: a new key gives no new answer. */
export function askedBy(
  run: CallEnvironment,
  { agent, model }: Target,
  input: Readonly<Record<string, unknown>>,
): unknown {
  return run.journal.secrets.forKey(
    replaceCredentials(input, [model?.info.inputSchema, agent.inputSchema], () => undefined),
  );
}

/** What a turn asks, without the data that only goes back to the provider, which earlier releases did not keep. */
export function askedIn(chat: Chat | undefined): Chat | undefined {
  if (!chat) return undefined;
  const turns = chat.turns.map(({ text, calls }) => ({
    text,
    calls: calls.map(({ providerData: _data, ...call }) => call),
  }));
  return { ...chat, turns };
}

/**
 * The request under which the first release journalled and cached the same call. It knew fewer credentials by name, and counted the
 * others as part of what was asked.
 */
export function firstRequestOf(
  target: Target,
  model: Model,
  input: Readonly<Record<string, unknown>>,
): string {
  const counted = Object.entries(input).filter(
    ([name, value]) => !(FIRST_SECRET_NAME.test(name) && isCredential(name, value)),
  );
  return requestOf(model, [Object.fromEntries(counted), askedIn(target.chat)], target.agent.outputType);
}

/** An earlier run's answer, with its files in this run's folder, so that pruning that run takes nothing from this one. */
export async function readCache(
  run: CallEnvironment,
  sample: Sample,
  isChat: boolean,
): Promise<Reply | undefined> {
  const stored = await run.store.cached(keyOf(sample));
  if (stored === undefined) return undefined;
  // An earlier release cached text with its reasoning still in it.
  const reply =
    isRecord(stored) && REPLY in stored
      ? (run.journal.load(stored[REPLY] as Json) as Reply)
      : replyOf(run.journal.load(stored), {}, isChat);
  const cached = reply.value;
  let isWhole = marksIn(cached).length === 0;
  const value = await replaceLeaves(cached, isFile, async (file) => {
    const copy = await usableFile(run, file);
    isWhole &&= copy !== undefined;
    return copy;
  });
  return isWhole ? { ...reply, value } : undefined;
}

/** Every answer is kept, so that a later run with the cache on can use it. The journal has it already. */
export async function writeCache(run: CallEnvironment, sample: Sample, reply: Reply): Promise<void> {
  const { journal } = run;
  const hasDetails = Object.keys(detailsOf(reply)).length > 0;
  const entry = hasDetails ? { [REPLY]: journal.store(reply) } : journal.store(reply.value);
  await run.store.cache(keyOf(sample), run.id, entry).catch(() => {});
}

function keyOf({ request, occurrence }: Sample): string {
  return `${request} ${occurrence}`;
}
