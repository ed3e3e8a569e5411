import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import { isMainThread } from "node:worker_threads";

/**
 * The id to give `processStart` for the caller, or nothing if the system has none. On Linux it is the thread's id,
 * so that a worker thread that has ended does not count as alive.
 */
export function ownProcessId(): number | undefined {
  if (process.platform !== "linux") return isMainThread ? process.pid : undefined;
  try {
    return Number(basename(readlinkSync("/proc/thread-self")));
  } catch {
    return undefined;
  }
}

/**
 * Returns text that distinguishes a live process from any earlier process with the same id, or `undefined` if no such
 * process can be seen. Windows needs no such check, since it refuses to delete a lock file that is open.
 */
export function processStart(pid: number): string | undefined {
  if (process.platform === "win32") return undefined;
  try {
    const { state, start } = process.platform === "linux" ? fromProc(pid) : fromPs(pid);
    // A zombie process has ended, although its parent has not yet collected its exit status.
    return /^[ZX]/.test(state) ? undefined : start;
  } catch {
    return undefined;
  }
}

interface ProcessStatus {
  readonly state: string;
  readonly start: string;
}

function fromProc(pid: number): ProcessStatus {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  // The command's name, in brackets, may hold spaces. The state follows it, and the start time is 19 fields later.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  // The start time counts from the boot, and ids repeat between containers.
  const scope = [readFileSync("/proc/sys/kernel/random/boot_id", "utf8"), readlinkSync("/proc/self/ns/pid")];
  return { state: fields[0] ?? "", start: [...scope, fields[19]].join() };
}

function fromPs(pid: number): ProcessStatus {
  const line = execFileSync("/bin/ps", ["-o", "stat=", "-o", "lstart=", "-p", String(pid)], {
    encoding: "utf8",
    env: { LC_ALL: "C", TZ: "UTC" },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [state = "", ...start] = line.trim().split(/\s+/);
  return { state, start: start.join() };
}
