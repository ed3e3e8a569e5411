import type { Cue } from "./cues.js";

// ffmpeg handles all subtitles as ASS, in which braces and backslashes are markup. It has no way to escape a backslash,
// so an invisible character is put after one.

const WORD_JOINER = "\u2060";

/** The size of frame that ffmpeg assumes for a track of subtitles. */
const TRACK_FRAME = { width: 384, height: 288 };

/** Writes cues for drawing on frames of this size. */
export function assForBurning(cues: readonly Cue[], frame: typeof TRACK_FRAME): string {
  return script(cues, frame, (text) => text.replaceAll("\\", `\\${WORD_JOINER}`).replaceAll("{", "\\{"));
}

/** Writes cues for a track. Its encoder knows less markup than the renderer does, and no escape for a brace. */
export function assForTrack(cues: readonly Cue[]): string {
  return script(cues, TRACK_FRAME, (text) => text.replaceAll(/\{(?=\\)|\\(?=[nNh])/g, `$&${WORD_JOINER}`));
}

function script(
  cues: readonly Cue[],
  { width, height }: typeof TRACK_FRAME,
  escapeText: (text: string) => string,
): string {
  const size = Math.round(Math.min(width, height) / 16);
  const events = cues
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, text }) => {
      const lines = escapeText(text.trim()).split(/\r\n?|\n/);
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
    "Format: Name, Fontname, Fontsize, PrimaryColour, OutlineColour, BorderStyle, Outline, Alignment, MarginL, MarginR, MarginV, ScaleX, ScaleY",
    `Style: Default,sans-serif,${size},&H00FFFFFF,&H00000000,1,${size / 14},2,${size},${size},${size},100,100`,
    "",
    "[Events]",
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text",
    ...events,
    "",
  ].join("\n");
}

/** Gives `H:MM:SS.CC`. */
function timeOf(seconds: number): string {
  const hundredths = Math.round(seconds * 100);
  return `${Math.floor(hundredths / 360_000)}${new Date(hundredths * 10).toISOString().slice(13, 22)}`;
}
