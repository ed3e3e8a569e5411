import type { DownloadContext, FileValue, RemoteCopy } from "@replicate-agent/core";
import {
  fileDetails,
  filesIn,
  hasJobs,
  isFile,
  ReplicateAgentError,
  replaceLeaves,
} from "@replicate-agent/core";
import { deliveryOf } from "../journal/deliveries.js";
import { newFileOf } from "../values/run-files.js";
import { assertSecretsKnown } from "./lost-secrets.js";
import { makeAgain } from "./made-files.js";
import type { RunScope } from "./scopes.js";

/**
 * Gives the value with each file checked and in the run's folder. A damaged or missing one is restored if it can be,
 * and otherwise this throws `damaged_file`.
 */
export async function usableFiles(run: RunScope, value: unknown): Promise<unknown> {
  if (filesIn(value).length === 0) return value;
  return replaceLeaves(
    value,
    isFile,
    async (file) => (await usableFile(run, file)) ?? Promise.reject(reportDamage(run, file)),
  );
}

/**
 * Gives an intact copy of the file: from the store, from a delivered copy, from its link or from the tool that made it.
 * It gives nothing if all fail.
 */
export async function usableFile(run: RunScope, file: FileValue): Promise<FileValue | undefined> {
  const intact = await run.files.intactCopy(file);
  if (intact) return intact;
  const delivered = (await deliveryOf(run.runtime.store, run.id))?.[file.sha256];
  const restored =
    (delivered && (await run.files.copyFrom(delivered, file))) ||
    (await downloadAgain(run, file)) ||
    (await makeAgain(run, file, (input) => usableInput(run, input)));
  if (restored) run.notice(`${file.path} was damaged or missing, and has been restored.`);
  return restored;
}

async function downloadAgain(
  { runtime: { catalog }, files, cancellation }: RunScope,
  file: FileValue,
): Promise<FileValue | undefined> {
  const { remote } = fileDetails(file);
  const context: DownloadContext = {
    signal: cancellation.interrupted,
    saveFile: (content) => files.save(content, newFileOf(file)),
  };
  for (const provider of remote ? catalog.all().filter(hasJobs) : []) {
    const copy = await provider.download?.(remote as RemoteCopy, context);
    if (copy?.sha256 === file.sha256) return copy;
  }
  return undefined;
}

function reportDamage({ journal }: RunScope, { path, sha256 }: FileValue): Error {
  const producer = journal.history.producerOf(sha256);
  if (producer === undefined) {
    const message = `${path} was changed or removed after the run had read it, so it was not used. Put it right and resume.`;
    return new ReplicateAgentError(message, { code: "file_changed" });
  }
  journal.append({ type: "result.damaged", part: sha256 });
  return new ReplicateAgentError(
    `The file of step ${producer}, ${path}, is damaged or missing, and cannot be fetched again. It was not used, and nothing was bought again.`,
    { code: "damaged_file" },
  );
}

/** Gives an input whose files are checked and in the run's folder. It throws if a file or a secret in it has been lost. */
export async function usableInput(run: RunScope, input: unknown): Promise<unknown> {
  assertSecretsKnown(run, input);
  return usableFiles(run, input);
}
