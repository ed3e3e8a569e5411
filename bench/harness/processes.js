import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const SAMPLE = fileURLToPath(new URL("../sample.js", import.meta.url));
const LONGEST_SECONDS = 240;

/** Runs a fresh Node and gives what it printed. `NODE_*` settings are left out, since they change how it starts. */
export async function node(...args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("NODE_")));
  const options = { env, timeout: LONGEST_SECONDS * 1000, killSignal: "SIGKILL" };
  try {
    return (await promisify(execFile)(process.execPath, args, options)).stdout;
  } catch (cause) {
    throw cause.killed
      ? new Error(`node ${args.join(" ")} took over ${LONGEST_SECONDS} s.`, { cause })
      : cause;
  }
}

/** What the work's `sample` gives in a fresh process, and that process's `peakMiB`. */
export async function takeSample(work, ...args) {
  return JSON.parse((await node(SAMPLE, work, ...args)).split("\n").at(-1));
}
