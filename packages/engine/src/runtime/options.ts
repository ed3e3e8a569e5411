import { resolve } from "node:path";
import { assertOptions, compact, type OptionRule, rules } from "@replicate-agent/core";
import type { RunControls, RunSettings } from "../workflow/running/options.js";
import type { RuntimeOptions } from "./types.js";

const signal: OptionRule = ["an AbortSignal", (value) => value instanceof AbortSignal];

export const CONTROLS: Record<keyof RunControls, OptionRule> = {
  budget: rules.amount,
  timeout: rules.timeout,
  cache: rules.flag,
  checkpointDir: rules.text,
  allowDirs: rules.texts,
  context: rules.any,
  signal,
  detach: signal,
  drain: signal,
  onEvent: rules.function,
  onProgress: rules.function,
  onCost: rules.function,
  onApproval: rules.function,
};

const RUNTIME: Record<keyof RuntimeOptions, OptionRule> = {
  providers: ["a list of providers", Array.isArray],
  store: [
    "a store, such as openSqliteStore(dir)",
    (store) => typeof (store as { hold?: unknown })?.hold === "function",
  ],
  cluster: rules.any,
  agents: rules.any,
  tools: rules.any,
  mcpServers: rules.any,
  workflows: rules.any,
  skillsDirs: rules.texts,
  transforms: rules.any,
  concurrency: rules.positive,
  budget: rules.amount,
};

export function assertRuntimeOptions(options: RuntimeOptions): void {
  assertOptions("createRuntime", options, RUNTIME);
}

/** Checks a run's options, and gives those that are kept with the run. */
export function settingsOf(
  label: string,
  options: RunControls,
  others: Record<string, OptionRule> = {},
): RunSettings {
  assertOptions(label, options, { ...CONTROLS, ...others });
  const { budget, timeout, cache, checkpointDir, context } = options;
  const allowDirs = options.allowDirs?.map((dir) => resolve(dir));
  return compact({
    allowDirs,
    budget,
    timeout,
    cache,
    checkpointDir: checkpointDir && resolve(checkpointDir),
    context,
  });
}
