import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const MAX_LOG = 200_000;
const IS_WINDOWS = process.platform === "win32";

export interface ProgramOptions {
  readonly cwd?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onLine: (line: string) => void;
}

export interface Exit {
  /** It is `null` if the program was killed. */
  readonly code: number | null;
  /** The end of what the program wrote to stderr. */
  readonly log: string;
}

/** Runs a program with no shell. It is killed if the signal aborts, or if this process dies. */
export async function runProgram(
  program: string,
  args: readonly string[],
  { cwd, signal, onLine }: ProgramOptions,
): Promise<Exit> {
  // In a group of its own, the program does not get the terminal's Ctrl-C, and so cannot fail before the run is canceled.
  const child = spawn(program, args, {
    cwd,
    signal,
    killSignal: "SIGKILL",
    detached: !IS_WINDOWS,
    stdio: ["ignore", "pipe", "pipe"],
  });
  // Windows ends a process's children by itself.
  if (child.pid !== undefined && !IS_WINDOWS) child.once("exit", killOnOurDeath(child.pid));

  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    log = (log + text).slice(-MAX_LOG);
  });
  createInterface({ input: child.stdout }).on("line", onLine);
  const [code] = await once(child, "close");
  return { code, log };
}

/**
 * No code of ours runs after a SIGKILL, so a shell waits on a pipe, and kills the program if the pipe closes with
 * nothing written. This gives the function that dismisses the shell.
 */
function killOnOurDeath(pid: number): () => void {
  const watcher = spawn("/bin/sh", ["-c", `read _ || kill -9 ${pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => {});
  watcher.stdin.on("error", () => {});
  return () => watcher.stdin.end("\n");
}
