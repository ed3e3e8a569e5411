import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Project } from "../project/project.js";

/**
 * Starts `runs collect` in a process that outlives this one. It has a process group of its own and none of this
 * process's streams, so a client that kills the group, or waits for the pipes to close, does not affect it.
 */
export async function startCollector({ files, backend }: Project, ids: readonly string[]): Promise<void> {
  const program = process.argv[1] as string;
  const flags = [...backend.flags, ...files.flatMap((file) => ["--workflows-file", file])];
  const child = spawn(process.execPath, [program, "runs", "collect", ...ids, ...flags], {
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.unref();
  await once(child, "spawn");
}
