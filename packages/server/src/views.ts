import type { RunDetail, StepOutline } from "@replicate-agent/engine";
import type { WaitingQuestion } from "./waiting-questions.js";

// The API and the reports show the same things in the same shapes. These are the shapes before their files become URLs.

export function shownRun(run: RunDetail): RunDetail {
  // The other settings name folders of the server.
  const { budget, maxCalls, timeout, cache } = run.settings;
  return { ...run, settings: { budget, maxCalls, timeout, cache } };
}

/** A reviewer is shown what the question is about, but not the run's own input or labels. */
export function shownQuestion(
  { run: { id, workflow, batch, labels }, input, ...question }: WaitingQuestion,
  isForOwner: boolean,
): object {
  return { run: id, workflow, batch, ...question, ...(isForOwner && { labels, input }) };
}

/** Gives the static path of every step, at any depth. */
export function stepPathsOf(outline: readonly StepOutline[], prefix: string = ""): string[] {
  return outline.flatMap(({ id, steps = [] }) => [prefix + id, ...stepPathsOf(steps, `${prefix}${id}/`)]);
}
