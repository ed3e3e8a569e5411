import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { filesIn, type Json, messageOf } from "@replicate-agent/core";
import type { Copy } from "../../journal/copy.js";
import { recordDelivery } from "../../journal/deliveries.js";
import type { RunStore } from "../../journal/store.js";
import { removeStalePartials } from "../../values/disk.js";
import { deliverableOf, labelSuffix, savedResults } from "./deliverable.js";
import { findEarlierCopies } from "./earlier-copies.js";
import { OutFolder } from "./out-folder.js";
import type { RunOutcome } from "./result-files.js";
import { resultFiles } from "./result-files.js";
import { RunResults } from "./run-results.js";

export interface RunDelivery {
  /** The paths of the run's files in the folder. */
  readonly files: readonly string[];
  /** What the user should know, such as that a name was taken. */
  readonly notices: readonly string[];
}

/**
 * Brings a folder up to date with a run: the results of its steps that have `save_as`, and if it has succeeded, its
 * result files. The copies of its earlier takes are removed, unless someone has changed them.
 */
export async function deliverRun(store: RunStore, result: RunOutcome, dir: string): Promise<RunDelivery> {
  const { id } = result;
  const { filesDir } = store;
  const results = await RunResults.read(store, id);
  const { history } = results;

  const saved = savedResults(results, "");
  const isSaved = new Set(saved.map(({ sha256 }) => sha256));
  // The step that made a current file is the first to have had it.
  const makers = new Map(
    results.steps
      .flatMap(({ step, value }) => filesIn(value).map(({ sha256 }) => [sha256, step] as const))
      .reverse(),
  );
  const others = (await resultFiles(store, result))
    .filter(({ file }) => !isSaved.has(file.sha256))
    .map(({ file, name }) => deliverableOf(file, name + labelSuffix(history, makers.get(file.sha256) ?? "")));
  const wanted = [...saved, ...others];

  const key = `copies ${id} ${resolve(dir)}`;
  const before = (await store.cached(key)) as Copy[] | undefined;
  const notices: string[] = [];
  // The files are what the user needs, so a store that cannot be written does not fail their delivery.
  const tellOfFailure = (error: unknown): void =>
    void notices.push(`The delivery of the result was not saved: ${messageOf(error)}`);
  // The folder may hold the user's originals, so only what a model made is taken for a copy.
  const copies = before ?? (await findEarlierCopies(results, results.filesOfModels(), dir, "."));
  const folder = new OutFolder({
    dir,
    separator: "-",
    filesDir,
    copies: new Map([[id, copies]]),
    async record(_, now) {
      if (!isDeepStrictEqual(now, before ?? []))
        await store.cache(key, id, now as unknown as Json).catch(tellOfFailure);
    },
  });

  // A run that has not succeeded has no result files, but those that it had stay for as long as they are current.
  const keeps = ({ sha256 }: Copy): boolean =>
    result.status !== "succeeded" && !isSaved.has(sha256) && (results.wasCutShort || makers.has(sha256));

  await removeStalePartials(dir);
  const paths = await folder.update(id, wanted, { keeps, filesOfModels: () => results.filesOfModels() });
  const delivered = wanted.flatMap(({ sha256 }, at) => {
    const path = paths[at];
    return path === undefined ? [] : [[sha256, join(dir, path)] as const];
  });
  if (result.status === "succeeded")
    await recordDelivery(
      store,
      id,
      Object.fromEntries(delivered.map(([sha256, path]) => [sha256, resolve(path)])),
    ).catch(tellOfFailure);
  if (folder.notice) notices.push(folder.notice);
  return { files: delivered.map(([, path]) => path), notices: [...new Set(notices)] };
}
