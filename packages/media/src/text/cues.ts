import type { FileValue } from "@replicate-agent/core";
import { isText, readBytes } from "@replicate-agent/core/internal";
import { badInput } from "../define.js";
import { assertLocal, badFile } from "../files.js";

/** One subtitle. Its text is plain, with no markup. */
export interface Cue {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const MAX_BYTES = 10_000_000;
const TIME = String.raw`((?:\d+:)?\d{1,2}:\d{1,2}(?:[.,]\d+)?)`;
const TIMING = new RegExp(String.raw`^\s*${TIME}\s*-->\s*${TIME}`);
/** The tags that SRT and VTT define. Anything else in angle brackets is text. */
const TAGS = /<\/?(?:[ibu]|(?:font|[cv]|lang|ruby|rt)(?:[ .][^<>\n]*)?)>|<[\d:]+\.\d+>|\{\\an\d\}/gi;
const ENTITIES: Readonly<Record<string, string>> = {
  amp: "&",
  lt: "<",
  gt: ">",
  nbsp: "\u00a0",
  lrm: "\u200e",
  rlm: "\u200f",
};

/**
 * Reads subtitles in SRT or VTT, from a file or from their text.
 *
 * @param isPlain Whether their styles have been dropped already, so that what looks like a tag is text.
 */
export async function readCues(source: FileValue | string, isPlain: boolean = false): Promise<Cue[]> {
  if (isText(source) && source.includes("\n"))
    return parseCues(source, isPlain, (problem) => badInput(`The text of the subtitles ${problem}.`));

  const file = source as FileValue;
  assertLocal(file);
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  const text = legacyHookDecode(await readBytes(file.path, MAX_BYTES));
  if (/[\0\uFFFD]/.test(text)) throw badFile(file, "is not UTF-8 text. Save the subtitles as UTF-8");
  return parseCues(text, isPlain, (problem) => badFile(file, problem));
}

/** A cue's text runs to the next blank line, or to the next cue if that line is missing. */
function parseCues(text: string, isPlain: boolean, refuse: (problem: string) => Error): Cue[] {
  const lines = text.split(/\r\n?|\n/);
  const isVtt = text.trimStart().startsWith("WEBVTT");
  const endsCue = (at: number): boolean => {
    const line = lines[at]?.trim();
    return !line || TIMING.test(line) || (/^\d+$/.test(line) && TIMING.test(lines[at + 1] ?? ""));
  };

  const cues: Cue[] = [];
  for (let at = 0; at < lines.length; at += 1) {
    const line = lines[at] as string;
    const [, start, end] = TIMING.exec(line) ?? [];
    if (start === undefined || end === undefined) {
      if (/^\s*\d+:\d/.test(line) && line.includes(">"))
        throw refuse(`has times on line ${at + 1} that cannot be read`);
      continue;
    }
    if (secondsOf(end) < secondsOf(start))
      throw refuse(`has a cue on line ${at + 1} that ends before it starts`);
    const own: string[] = [];
    while (!endsCue(at + 1)) own.push((lines[++at] as string).trim());
    const plain = isPlain ? own.join("\n") : own.join("\n").replaceAll(TAGS, "");
    cues.push({ start: secondsOf(start), end: secondsOf(end), text: isVtt ? withoutEntities(plain) : plain });
  }
  if (cues.length === 0 && !isVtt) throw refuse("has no cues in SRT or VTT");
  return cues;
}

function secondsOf(time: string): number {
  return time.split(":").reduce((total, part) => total * 60 + Number(part.replace(",", ".")), 0);
}

function withoutEntities(text: string): string {
  return text.replaceAll(/&(amp|lt|gt|nbsp|lrm|rlm);/g, (_, name) => ENTITIES[name] as string);
}

/** Moves the cues by `offset`, and keeps what then lies between 0 and `duration`. */
export function shiftCues(cues: readonly Cue[], offset: number, duration: number): Cue[] {
  return cues
    .map(({ start, end, text }) => ({
      start: Math.max(0, start + offset),
      end: Math.min(duration, end + offset),
      text,
    }))
    .filter(({ start, end, text }) => end > start && text.trim() !== "");
}
