import { resolve } from "node:path";
import { assertOptions, compact, isPlainObject, type OptionRule, rules } from "@replicate-agent/core";
import type { RunControls, RunSettings, StartOptions } from "../workflow/running/options.js";
import type { RuntimeOptions } from "./types.js";

const signal: OptionRule = ["an AbortSignal", (value) => value instanceof AbortSignal];

export const CONTROLS: Record<keyof RunControls, OptionRule> = {
  budget: rules.amount,
  maxCalls: rules.count,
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

const MAX_KEY_LENGTH = 255;
const MAX_LABELS = 20;
const MAX_LABEL_LENGTH = 200;
const LABEL_NAME = /^[A-Za-z][\w.-]{0,62}$/;

/** The options that only a new run takes. */
export const START: Record<Exclude<keyof StartOptions, keyof RunControls>, OptionRule> = {
  idempotencyKey: [
    `a string of 1 to ${MAX_KEY_LENGTH} characters`,
    (key) => isShortText(key, MAX_KEY_LENGTH),
  ],
  labels: [
    `an object of at most ${MAX_LABELS} strings, each of 1 to ${MAX_LABEL_LENGTH} characters. A name begins with a letter, and has at most 63 letters, digits, "_", "-" and "."`,
    (labels) =>
      isPlainObject(labels) &&
      Object.keys(labels).length <= MAX_LABELS &&
      Object.entries(labels).every(
        ([name, value]) => LABEL_NAME.test(name) && isShortText(value, MAX_LABEL_LENGTH),
      ),
  ],
};

function isShortText(value: unknown, maxLength: number): boolean {
  return typeof value === "string" && value !== "" && value.length <= maxLength;
}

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
  maxCalls: rules.count,
  prices: rules.object,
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
  const { budget, maxCalls, timeout, cache, checkpointDir, context } = options;
  const allowDirs = options.allowDirs?.map((dir) => resolve(dir));
  return compact({
    allowDirs,
    budget,
    maxCalls,
    timeout,
    cache,
    checkpointDir: checkpointDir && resolve(checkpointDir),
    context,
  });
}
