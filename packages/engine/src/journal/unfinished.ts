import type { History } from "./history.js";

/** Whether the run paused for a person who has answered since, so that another pass would take it further. */
export function hasUnusedAnswer({ ending, questions }: History): boolean {
  if (ending?.error?.code !== "awaiting_approval") return false;
  const open = new Set(questions.open().map(({ step }) => step));
  return ending.waiting?.some((step) => !open.has(step)) ?? false;
}

/**
 * Whether a run that no process holds has stopped only because its process died, or was told to stop. Such a run needs
 * no decision, no answer and no more money in order to go on.
 */
export function wasCutShort(history: History): boolean {
  const { passes, ending } = history;
  return passes > 0 && (!ending || ending.cutShort === true || hasUnusedAnswer(history));
}
