import type { Cue } from "./cues.js";

// ffmpeg handles all subtitles as ASS, in which braces and backslashes are markup. It has no way to escape a backslash,
// so an invisible character is put after one.

const WORD_JOINER = "\u2060";

/** The size of frame that ffmpeg assumes for a track of subtitles. */
const TRACK_FRAME = { width: 384, height: 288 };

/** Writes cues for drawing on frames of this size. */
export function assForBurning(cues: readonly Cue[], frame: typeof TRACK_FRAME): string {
  const room = frame.width / letterSize(frame) - 2;
  return script(cues, frame, (text) =>
    withBreaks(text, room).replaceAll("\\", `\\${WORD_JOINER}`).replaceAll("{", "\\{"),
  );
}

/** Writes cues for a track. Its encoder knows less markup than the renderer does, and no escape for a brace. */
export function assForTrack(cues: readonly Cue[]): string {
  return script(withoutOverlaps(cues), TRACK_FRAME, (text) =>
    text.replaceAll(/\{(?=\\)|\\(?=[nNh])/g, `$&${WORD_JOINER}`),
  );
}

/** A track shows one cue at a time, so cues that overlap become one with several lines for as long as they do. */
function withoutOverlaps(cues: readonly Cue[]): Cue[] {
  const times = [...new Set(cues.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const coming = cues.toSorted((a, b) => a.start - b.start).reverse();
  let shown: Cue[] = [];
  return times.flatMap((start, at) => {
    while (coming.at(-1)?.start === start) shown.push(coming.pop() as Cue);
    shown = shown.filter(({ end }) => end > start);
    const text = shown.map((cue) => cue.text).join("\n");
    return shown.length > 0 ? [{ start, end: times[at + 1] as number, text }] : [];
  });
}

function script(
  cues: readonly Cue[],
  { width, height }: typeof TRACK_FRAME,
  escapeText: (text: string) => string,
): string {
  const size = letterSize({ width, height });
  const events = cues
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, text }) => {
      const lines = escapeText(text.trim()).split(/\s*[\r\n]\s*/);
      const line = lines.join("\\N").replaceAll(/\p{Cc}/gu, " ");
      return `Dialogue: 0,${timeOf(start)},${timeOf(end)},Default,,0,0,0,,${line}`;
    });
  return [
    "[Script Info]",
    "ScriptType: v4.00+",
    `PlayResX: ${width}`,
    `PlayResY: ${height}`,
    "ScaledBorderAndShadow: yes",
    "",
    "[V4+ Styles]",
    // With an encoding of -1, each line is laid out in the direction of its own script.
    "Format: Name, Fontname, Fontsize, PrimaryColour, OutlineColour, BorderStyle, Outline, Alignment, MarginL, MarginR, MarginV, ScaleX, ScaleY, Encoding",
    `Style: Default,sans-serif,${size},&H00FFFFFF,&H00000000,1,${size / 14},2,${size},${size},${size},100,100,-1`,
    "",
    "[Events]",
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text",
    ...events,
    "",
  ].join("\n");
}

function letterSize({ width, height }: typeof TRACK_FRAME): number {
  return Math.max(1, Math.round(Math.min(width, height) / 16));
}

/**
 * The renderer breaks lines only at spaces, which Chinese and Japanese do not have, so this breaks what would not fit.
 *
 * @param room The width of a line, in sizes of a letter.
 */
function withBreaks(text: string, room: number): string {
  const letters = new Intl.Segmenter("en", { granularity: "grapheme" });
  return text.replaceAll(/\S+/g, (word) => {
    let used = 0;
    return Array.from(letters.segment(word), ({ segment }) => {
      const width = segment < "\u1100" ? 0.6 : 1;
      used += width;
      if (used <= room) return segment;
      used = width;
      return `\n${segment}`;
    }).join("");
  });
}

/** Gives `H:MM:SS.CC`. */
function timeOf(seconds: number): string {
  const hundredths = Math.round(seconds * 100);
  return `${Math.floor(hundredths / 360_000)}${new Date(hundredths * 10).toISOString().slice(13, 22)}`;
}
