import { count } from "../output/format.js";
import type { Colors } from "../output/output.js";
import { oneLine } from "../output/safe-text.js";
import { pad, truncate, widthOf } from "../output/width.js";
import type { Window } from "./live-region.js";
import type { StepState } from "./progress.js";
import type { StepLine } from "./step-tally.js";

const TITLES: Record<StepState, readonly [long: string, short: string]> = {
  waiting: ["WAITING", "WAIT"],
  running: ["RUNNING", "RUN"],
  done: ["DONE", "DONE"],
  failed: ["FAILED", "FAIL"],
  skipped: ["SKIPPED", "SKIP"],
};
const MOST_URGENT_FIRST = ["running", "failed", "waiting", "done", "skipped"] as const;
const MIN_NAME_WIDTH = 6;

/** Draws a table of the steps that fits the window. If they are too many, those with most going on are kept. */
export function drawSteps(steps: readonly StepLine[], { width, height }: Window, colors: Colors): string[] {
  if (steps.length === 0 || height < 2) return [];
  const hasNote = steps.length >= height && height > 2;
  const shown = mostUrgent(steps, height - (hasNote ? 2 : 1));
  const states = (Object.keys(TITLES) as StepState[]).filter(
    (state) => state !== "skipped" || steps.some(({ skipped }) => skipped > 0),
  );

  const longest = Math.max("STEP".length, ...shown.map(({ step }) => widthOf(step)));
  const columnsWith = (form: 0 | 1) =>
    states.map((state) => {
      const title = TITLES[state][form];
      const widest = Math.max(title.length, ...shown.map((line) => String(line[state]).length));
      return { state, title, size: widest + 2 - form };
    });
  const roomBeside = (columns: readonly { size: number }[]): number =>
    columns.reduce((room, { size }) => room - size, width);
  const columns = columnsWith(roomBeside(columnsWith(0)) >= longest ? 0 : 1);
  while (columns.length > 1 && roomBeside(columns) < Math.min(longest, MIN_NAME_WIDTH)) columns.pop();
  const nameWidth = Math.min(longest, roomBeside(columns));

  const styles = {
    waiting: String,
    running: colors.yellow,
    done: colors.green,
    failed: colors.red,
    skipped: String,
  };
  const row = (line: StepLine): string =>
    pad(fitName(line.step, nameWidth), nameWidth) +
    columns
      .map(({ state, size }) =>
        (line[state] > 0 ? styles[state] : colors.dim)(String(line[state]).padStart(size)),
      )
      .join("");
  const header = pad("STEP", nameWidth) + columns.map(({ title, size }) => title.padStart(size)).join("");
  const note = truncate(`… and ${count(steps.length - shown.length, "more step")}`, width);
  return [colors.bold(header), ...shown.map(row), ...(hasNote ? [colors.dim(note)] : [])];
}

function mostUrgent(steps: readonly StepLine[], amount: number): StepLine[] {
  const rank = (line: StepLine): number => {
    const at = MOST_URGENT_FIRST.findIndex((state) => line[state] > 0);
    return at < 0 ? MOST_URGENT_FIRST.length : at;
  };
  const kept = new Set(steps.toSorted((a, b) => rank(a) - rank(b)).slice(0, amount));
  return steps.filter((line) => kept.has(line));
}

/** A step's own id says more than the groups around it, so those are dropped first. */
function fitName(path: string, width: number): string {
  const name = oneLine(path);
  return widthOf(name) <= width ? name : truncate(name.slice(name.lastIndexOf("/") + 1), width);
}
