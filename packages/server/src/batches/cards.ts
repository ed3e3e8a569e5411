import type { FileValue, RunDetail, StepDetail } from "@replicate-agent/engine";
import { filesIn, findLeaves, isFile, withoutHashes, withoutIndexes } from "@replicate-agent/engine";

const CAPTION_LENGTH = 200;

/** A small view of a value: its first picture, clip or sound, and the start of its text. */
export interface Preview {
  readonly file?: FileValue | undefined;
  readonly text?: string | undefined;
}

/** What a contact sheet needs to know of a row's run in order to show it and to filter by it. */
export interface RowDigest {
  readonly preview: Preview;
  /** The start of the row's input. */
  readonly about: string;
  readonly error: RunDetail["error"];
  readonly truncated: boolean;
  /** The steps at which the row has failed, waits or is at work, as static paths. */
  readonly stoppedAt: readonly string[];
  /** The latest result of each step that the row has come to, by static path. */
  readonly steps: Readonly<Record<string, Preview>>;
  /** All the text of its input, its steps' values and its errors, in lower case. It has no ids, times or costs. */
  readonly words: string;
}

export function digestOf({ input, output, error, steps }: RunDetail): RowDigest {
  const made = steps.filter(({ value }) => value !== undefined).map(({ value }) => value);
  const reached = steps.filter(({ status }) => status !== "skipped");
  const isStop = ({ status }: StepDetail): boolean => status === "failed" || status === "unfinished";
  const stops = [...reached.filter(isStop).map(({ id }) => id), ...(error?.step ? [error.step] : [])];
  const errors = [error, ...steps.map((step) => step.error)].map((each) => each?.message);
  // A step that passes its value on would repeat it here.
  const texts = new Set(textsIn([input, output, made, errors]));
  return {
    preview: { file: firstMedia([output, made.toReversed(), input]), text: captionOf(output) },
    about: captionOf(input) ?? "",
    error,
    truncated: steps.some(({ truncated }) => truncated),
    stoppedAt: [...new Set(stops.map(withoutIndexes))],
    steps: Object.fromEntries(
      reached.map(({ id, value }) => [
        withoutIndexes(id),
        { file: firstMedia(value), text: captionOf(value) },
      ]),
    ),
    words: [...texts].join("\n").normalize().toLowerCase(),
  };
}

function firstMedia(value: unknown): FileValue | undefined {
  return filesIn(value).find(({ mediaType }) => /^(image|video|audio)\//.test(mediaType));
}

function captionOf(value: unknown): string | undefined {
  const start = textsIn(value)
    .slice(0, CAPTION_LENGTH)
    .map((text) => text.slice(0, 2 * CAPTION_LENGTH));
  return [...start.join(" · ")].slice(0, CAPTION_LENGTH).join("") || undefined;
}

function textsIn(value: unknown): string[] {
  const isShown = (leaf: unknown): leaf is string | number =>
    leaf !== null && leaf !== undefined && leaf !== "" && !isFile(leaf);
  return findLeaves(value, isShown).map((leaf) => withoutHashes(`${leaf}`));
}
