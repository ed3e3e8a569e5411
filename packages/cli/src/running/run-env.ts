import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Invocation } from "../program/invocation.js";
import { envDirsOf } from "../project/definitions.js";
import { loadEnvFiles } from "../project/env-files.js";
import { savedOptions, settingsOf } from "./saved-options.js";

/**
 * Loads the `.env` files that belong to stored runs, instead of the current folder's. The current folder's token may
 * belong to another account, which would not find the runs' jobs. If the runs' folders no longer exist, the current
 * folder's `.env` stays loaded.
 */
export async function loadRunEnv(invocation: Invocation, ...ids: string[]): Promise<void> {
  const { output, project } = invocation;
  const store = await project.backend.store();
  const runs = await Promise.all(ids.map((id) => settingsOf(store, id)));
  const dirs = runs
    .map((settings) => savedOptions(invocation, settings))
    .flatMap(({ workflowsFiles, cwd }) => envDirsOf(workflowsFiles, cwd))
    .filter((dir) => existsSync(dir));
  const listed = (list: string[]): string => [...new Set(list.map((dir) => resolve(dir)))].join("\0");
  if (dirs.length === 0 || listed(dirs) === listed(envDirsOf(project.files))) return;
  for (const warning of await loadEnvFiles(dirs)) output.notice(warning);
}
