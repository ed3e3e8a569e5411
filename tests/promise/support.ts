import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { StandIn, StandInOptions } from "@replicate-agent/testing";
import { expect } from "vitest";
import type { CliOptions, startCli } from "../support/cli.js";

type Started = ReturnType<typeof startCli>;

/** A project folder, and the built CLI set up to run it in one process or on a worker. */
export interface Host {
  standIn: StandIn;
  dir: string;
  stateDir: string;
  start(args: string[], options?: Partial<CliOptions>): Started;
  /** Kills the command and whatever runs its steps. What runs them next has `env`. */
  crash(started: Started, env?: Record<string, string>): Promise<void>;
  /** Gives changed definitions to whatever runs the steps, if that is not the command itself. */
  deploy?(files: Record<string, string>): Promise<void>;
}

export type Open = (
  options: StandInOptions & { files: Record<string, string | Uint8Array>; env?: Record<string, string> },
) => Promise<ReturnType<typeof project>>;

export const runWith = (input: unknown) => ["workflows", "run", "demo", "--input", JSON.stringify(input)];
export const RUN = runWith("tea");
export const BATCH = ["workflows", "batch", "demo", "--input", "rows.csv", "--out", "out"];

/** The definitions of a workflow `demo`, with these agents and the code of a module. */
export function define(steps: object[], { agents = [], code = "" } = {}) {
  const imports = `import * as fs from "node:fs";\nimport { agent, file, tool } from "@replicate-agent/engine";\n`;
  return {
    "replicate-agent.yaml": JSON.stringify({ agents, workflows: [{ name: "demo", steps }] }),
    ...(code && { "replicate-agent.config.ts": imports + code }),
  };
}

export const rows = (count: number) => ({
  "rows.csv": ["prompt", ...Array.from({ length: count }, (_, n) => `row ${n}`)].join("\n"),
});

/** Runs this code first in each process. */
export const preload = (code: string) => ({
  NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}`,
});

export const clockMovedBy = (ms: number) =>
  preload(`const Real = Date;
    globalThis.Date = class extends Real {
      constructor(...parts) { super(...(parts.length > 0 ? parts : [Real.now() + ${ms}])); }
      static now() { return Real.now() + ${ms}; }
    };`);

export function filesUnder(dir: string) {
  return readdirSync(dir, { recursive: true, encoding: "utf8" })
    .map((name) => join(dir, name))
    .filter((path) => statSync(path).isFile());
}

export const textUnder = (dir: string) =>
  filesUnder(dir)
    .map((path) => readFileSync(path, "latin1"))
    .join("\n");

/** The arguments of the first printed command that matches, less those that name the store. */
export function printed(text: string, pattern: RegExp) {
  const line = text.split("\n").find((each) => each.startsWith("  replicate-agent ") && pattern.test(each));
  expect(line, text).toBeDefined();
  return line
    .replace(/ --temporal .*/, "")
    .trim()
    .split(" ")
    .slice(1);
}

export function project(host: Host) {
  const run = (args: string[], options?: Partial<CliOptions>) => host.start(args, options).done;
  return {
    ...host,
    run,
    /** The last event of a command that runs something, with its exit code and what it told people. */
    async result(args: string[], options?: Partial<CliOptions>) {
      const { code, events, stderr } = await run([...args, "--json"], options);
      const notices = events().filter(({ type }) => type === "notice");
      return {
        ...events().at(-1),
        code,
        told: [stderr, ...notices.map(({ message }) => message)].join("\n"),
      };
    },
    json: async (args: string[], options?: Partial<CliOptions>) =>
      JSON.parse((await run([...args, "--json"], options)).stdout),
    bought: () => host.standIn.predictions.length,
    inputs: () => host.standIn.predictions.map(({ input }) => input),
    read: (name: string) => readFileSync(join(host.dir, name), "utf8"),
    write: (name: string, text: string) => writeFileSync(join(host.dir, name), text),
    async redefine(files: Record<string, string>) {
      for (const [name, text] of Object.entries(files)) writeFileSync(join(host.dir, name), text);
      await host.deploy?.(files);
    },
    /** Resolves once the job at this position is being polled, and so is in the journal. */
    polled: (position: number) =>
      host.standIn.waitFor(() =>
        host.standIn.requests.some(({ path }) =>
          path.endsWith(host.standIn.predictions[position]?.id ?? "?"),
        ),
      ),
  };
}
