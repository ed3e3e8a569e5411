import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { showRun } from "@replicate-agent/engine";
import type { Invocation } from "../program/invocation.js";
import { envDirsOf } from "../project/definitions.js";
import { loadEnvFiles } from "../project/env-files.js";
import { runContext } from "./run-context.js";

/**
 * Reads the `.env` of stored runs in place of the current folder's, whose token may be another account's and would
 * not find their jobs. If their folders have been moved, the current one's stays.
 */
export async function loadRunEnv(invocation: Invocation, ...ids: string[]): Promise<void> {
  const { output, project } = invocation;
  const store = await project.state.store();
  const runs = await Promise.all(ids.map((id) => showRun(store, id)));
  const dirs = runs
    .map(({ settings }) => runContext(invocation, settings))
    .flatMap(({ workflowsFiles, cwd }) => envDirsOf(workflowsFiles, cwd))
    .filter((dir) => existsSync(dir));
  const listed = (list: string[]): string => [...new Set(list.map((dir) => resolve(dir)))].join("\0");
  if (dirs.length === 0 || listed(dirs) === listed(envDirsOf(project.files))) return;
  for (const warning of await loadEnvFiles(dirs)) output.notice(warning);
}
