import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { tempDir } from "./temp.js";

const PRELUDE = `
  import { openSqliteStore } from "@replicate-agent/store-sqlite";
  const store = openSqliteStore(process.argv[1]);
  const create = (id) => store.create({ id, workflow: "w", offline: false });
  const note = (value) => ({ type: "step.noted", step: "s", key: "k", value, at: 1 });
`;

/** Node's arguments for a program that has `store` open on `dir`, and the functions `create(id)` and `note(value)`. */
export const storeProgram = (dir, source) => ["--input-type=module", "-e", PRELUDE + source, dir];

export function runProgram(args) {
  return execFileSync(process.execPath, args, { cwd: import.meta.dirname, encoding: "utf8" });
}

/** Resolves when the program first prints. It is killed when the test ends. */
export async function startProgram(args) {
  const child = spawn(process.execPath, args, {
    cwd: import.meta.dirname,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const kill = () => {
    child.kill("SIGKILL");
    return closed;
  };
  onTestFinished(kill);
  await Promise.race([
    once(child.stdout, "data"),
    closed.then(([code]) => Promise.reject(new Error(`The program ended with ${code}.`))),
  ]);
  return { child, closed, kill };
}

export const hasStrace = spawnSync("strace", ["-o", "/dev/null", "true"]).status === 0;

/** Runs a program, and gives a line for each of these system calls, with paths in place of file descriptors. */
export function traceProgram(args, calls, cwd = import.meta.dirname) {
  const trace = join(tempDir(), "trace");
  const options = ["-f", "-y", "-s", "0", "-o", trace, "-e", `trace=${calls}`];
  execFileSync("strace", [...options, process.execPath, ...args], { cwd });
  return readFileSync(trace, "utf8").split("\n");
}
