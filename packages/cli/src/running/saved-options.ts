import { resolve } from "node:path";
import { compact, isPlainObject, type RunSettings, type RunStore } from "@replicate-agent/engine";
import type { Invocation } from "../program/invocation.js";

/** What the CLI keeps with a run, so that a resume needs only its id. Paths are absolute. */
export type SavedOptions = {
  readonly workflowsFiles: string[];
  /** Where a run without definitions began, and so where its `.env` is. */
  readonly cwd?: string;
  readonly out?: string;
  readonly concurrency?: number;
};

/** Gives the settings of a run's latest pass, without decoding the run's values. */
export async function settingsOf(store: RunStore, id: string): Promise<RunSettings> {
  return (
    (await store.records(id, { lazy: true })).findLast((record) => record.type === "run.started")?.settings ??
    {}
  );
}

/**
 * Merges the flags over the options that were saved with a run. A run that a program started has no saved options, but
 * may have a context of its own, whose fields are preserved.
 */
export function savedOptions({ flags, project }: Invocation, settings: RunSettings = {}): SavedOptions {
  const kept: Partial<SavedOptions> = isPlainObject(settings.context) ? settings.context : {};
  const files = flags.workflowsFile ?? kept.workflowsFiles ?? project.files;
  return compact({
    ...kept,
    workflowsFiles: files.map((file) => resolve(file)),
    cwd: kept.cwd ?? (files.length === 0 ? process.cwd() : undefined),
    out: flags.out === undefined ? kept.out : resolve(flags.out),
    concurrency: flags.concurrency ?? kept.concurrency,
  });
}
