import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../bin/replicate-agent.js", import.meta.url));

export interface CliOptions {
  cwd: string;
  /** The only variables that the process sees besides PATH, so that no real token can reach it. */
  env?: Record<string, string>;
  stdin?: string | Uint8Array;
}

/** Starts the built CLI. `events()` gives the `--json` events printed so far. */
export function startCli(args: string[], { cwd, env, stdin }: CliOptions) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(stdin);
  const events = () =>
    output.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const done = once(child, "close").then(([code, signal]) => ({ code, signal, ...output, events }));
  return { child, output, events, done };
}

export function cli(args: string[], options: CliOptions) {
  return startCli(args, options).done;
}
