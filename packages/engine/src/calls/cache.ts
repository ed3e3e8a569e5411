import type { Sample } from "../journal/records.js";
import type { Model } from "../plan/catalog.js";
import { hashOf } from "../values/hash.js";
import { missingFile } from "../values/run-files.js";
import { marksIn } from "../values/secrets.js";
import type { CallEnvironment } from "./environment.js";

/** Identifies what is asked: provider, model version and input, with files by content. */
export function requestOf({ provider, info }: Model, input: unknown, offlineShape: unknown): string {
  return hashOf([provider.name, provider.offline && [offlineShape], info.model, info.version, input]);
}

/** An earlier run's answer, with its files copied into this run. */
export async function readCache(
  run: CallEnvironment,
  sample: Sample,
): Promise<{ value: unknown } | undefined> {
  const stored = await run.store.cached(keyOf(sample));
  if (stored === undefined) return undefined;
  const value = run.journal.load(stored);
  if (missingFile(value) || marksIn(value).length > 0) return undefined;
  return { value: await run.files.adopt(value) };
}

/** Every answer is kept, so that a later run with the cache on can use it. The journal has it already. */
export async function writeCache(run: CallEnvironment, sample: Sample, value: unknown): Promise<void> {
  await run.store.cache(keyOf(sample), run.id, run.journal.store(value)).catch(() => {});
}

function keyOf({ request, occurrence }: Sample): string {
  return `${request} ${occurrence}`;
}
