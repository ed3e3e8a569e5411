import { resolve } from "node:path";
import { compact, isPlainObject, type RunSettings } from "@replicate-agent/engine";
import type { Invocation } from "../program/invocation.js";

/** What the CLI keeps with a run, so that a resume needs only its id. Paths are absolute. */
export type RunContext = {
  readonly workflowsFiles: string[];
  /** Where a run without definitions began, and so where its `.env` is. */
  readonly cwd?: string;
  readonly out?: string;
  readonly concurrency?: number;
};

/** The flags, over what was kept. A run that a program started has kept nothing, or notes of its own, which stay. */
export function runContext({ flags, project }: Invocation, settings: RunSettings = {}): RunContext {
  const kept: Partial<RunContext> = isPlainObject(settings.context) ? settings.context : {};
  const files = flags.workflowsFile ?? kept.workflowsFiles ?? project.files;
  return compact({
    ...kept,
    workflowsFiles: files.map((file) => resolve(file)),
    cwd: kept.cwd ?? (files.length === 0 ? process.cwd() : undefined),
    out: flags.out === undefined ? kept.out : resolve(flags.out),
    concurrency: flags.concurrency ?? kept.concurrency,
  });
}
