import { resolve } from "node:path";
import { compact, isPlainObject, type RunSettings } from "@replicate-agent/engine";
import type { Invocation } from "../program/invocation.js";

/** What the CLI keeps with a run, so that a resume needs only its id. Paths are absolute. */
export type RunContext = {
  readonly workflowsFiles: string[];
  readonly out?: string;
  readonly concurrency?: number;
};

/** The flags, over what was kept. A run that a program started has kept nothing, or notes of its own, which stay. */
export function runContext({ flags, project }: Invocation, settings: RunSettings = {}): RunContext {
  const kept: Partial<RunContext> = isPlainObject(settings.context) ? settings.context : {};
  return compact({
    ...kept,
    workflowsFiles: (flags.workflowsFile ?? kept.workflowsFiles ?? project.files).map((file) =>
      resolve(file),
    ),
    out: flags.out === undefined ? kept.out : resolve(flags.out),
    concurrency: flags.concurrency ?? kept.concurrency,
  });
}
