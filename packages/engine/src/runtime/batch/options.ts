import { assertOptions, InputError, type OptionRule, rules } from "@replicate-agent/core";
import { CONTROLS } from "../options.js";
import type { BatchOptions } from "./types.js";

const { budget, maxCalls, timeout, cache, context, allowDirs, signal, detach, drain, onEvent, onProgress } =
  CONTROLS;
const RULES: Record<keyof BatchOptions, OptionRule> = {
  budget,
  maxCalls,
  timeout,
  cache,
  context,
  allowDirs,
  signal,
  detach,
  drain,
  onEvent,
  onProgress,
  rows: ["a path or a list of rows", (rows) => typeof rows === "string" || Array.isArray(rows)],
  out: rules.text,
  key: rules.text,
  encoding: rules.text,
  buyAgain: rules.flag,
  redo: rules.text,
  only: rules.texts,
  report: rules.function,
  limit: rules.positive,
  dryRun: rules.flag,
  onCost: rules.function,
  new: rules.flag,
};

export function assertBatchOptions(options: BatchOptions): void {
  assertOptions("batch", options, RULES);
  const { rows, out, only, redo, key, limit } = options;
  if (!rows || !out) throw new InputError("A batch needs rows and out.", { code: "invalid_option" });
  if (limit !== undefined && redo !== undefined)
    throw new InputError("A redo cannot have a limit. Name the rows to redo with only.", {
      code: "invalid_option",
    });
  if (only && (redo === undefined || key === undefined))
    throw new InputError("only names the rows to redo by their keys, so it needs redo and key.", {
      code: "invalid_option",
    });
}
