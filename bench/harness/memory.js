import { readFileSync } from "node:fs";

/** This process's peak resident memory. On Linux, `maxRSS` would start at the size of the parent process. */
export function peakBytes() {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS * 1024;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]) * 1024;
}
