import type { Labels, TakeSummary } from "@replicate-agent/engine";
import { formatLabels } from "@replicate-agent/engine";
import { excerpt, formatCost, formatDuration } from "./format.js";
import { oneLine } from "./safe-text.js";

const PROMPT_LENGTH = 1000;

/** Such as `acme/painter · $0.04 · 3s`. */
export function factsOf({
  model,
  cost,
  durationMs,
}: Pick<TakeSummary, "model" | "cost" | "durationMs">): string {
  return [model, formatCost(cost), formatDuration(durationMs)].filter(Boolean).join(" · ");
}

/** A step's path, and the labels of the cell that it is in. */
export function withLabels(step: string, labels: Labels | undefined): string {
  return labels ? `${step} (${oneLine(formatLabels(labels))})` : step;
}

/** The lines that say what a take made, and from what prompt. */
export function madeBy({ files = [], prompt }: Partial<Pick<TakeSummary, "files" | "prompt">>): string[] {
  return [
    ...files.map((path) => `File: ${path}`),
    ...(prompt ? [`Prompt: ${excerpt(prompt, PROMPT_LENGTH)}`] : []),
  ];
}

/** Indents every line of these texts, so that no line of a model's text can pass for one of the program's. */
export function indented(texts: readonly string[], width: number = 2): string[] {
  return texts.flatMap((text) => text.split("\n")).map((line) => " ".repeat(width) + line);
}
