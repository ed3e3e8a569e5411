import { formatElapsed } from "../output/format.js";
import type { Colors } from "../output/output.js";
import { drawPanel } from "../output/panel.js";
import { oneLine } from "../output/safe-text.js";
import { truncate } from "../output/width.js";

export interface LiveStep {
  readonly heading: string;
  readonly startedAt: number;
  text: string;
}

export interface Window {
  readonly width: number;
  readonly height: number;
}

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const SPIN_MS = 100;
const MAX_TEXT_LINES = 10;
/** A heading and two borders. */
const FRAME_LINES = 3;

/**
 * Draws the running steps so that they fit the window. Each step gets a panel if there is room, and otherwise one line.
 * If even that is too much, the last steps are left out.
 */
export function drawLiveSteps(
  steps: readonly LiveStep[],
  { width, height }: Window,
  now: number,
  colors: Colors,
): string[] {
  const lastLines = Math.min(MAX_TEXT_LINES, Math.floor(height / steps.length) - FRAME_LINES);
  const draw = ({ heading, startedAt, text }: LiveStep): string[] => {
    const clock = `${SPINNER[Math.floor(now / SPIN_MS) % SPINNER.length]} ${formatElapsed(now - startedAt)}`;
    const title = colors.bold(truncate(oneLine(heading), width));
    if (lastLines >= 1 && text !== "")
      return [title, ...drawPanel({ title: clock, body: text, width, border: colors.yellow, lastLines })];
    const room = width - clock.length - 2;
    return [`${colors.bold(truncate(oneLine(heading), room))}  ${colors.yellow(clock)}`];
  };
  if (steps.length <= height) return steps.flatMap(draw);
  const shown = steps.slice(0, Math.max(0, height - 1));
  return [...shown.flatMap(draw), colors.dim(truncate(`… and ${steps.length - shown.length} more`, width))];
}
