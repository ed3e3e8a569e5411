import type { FileValue, ToolContext, ToolMetadata } from "@replicate-agent/core";
import type { Caller } from "../cores.js";
import { FILE, mediaTool, SECONDS } from "../define.js";
import { AAC, CLIP_SAMPLE_RATE, MP3, MP4 } from "../ffmpeg/formats.js";
import { inputOfList } from "../ffmpeg/inputs.js";
import { inspectAll } from "../ffmpeg/inspect.js";
import { requireFfmpeg } from "../ffmpeg/installation.js";
import type { Clip, Media, Sound } from "../ffmpeg/media.js";
import { Render } from "../ffmpeg/render.js";
import { badFile } from "../files.js";
import { shiftCues } from "../text/cues.js";
import { canCopyPictures, commonFormat, joinPictures, lengthOfClip } from "./join-pictures.js";
import { decodedSounds, filterForCopiedSound } from "./join-sounds.js";
import { cuesIn, NO_TRACK, subtitleTrack, type Track } from "./subtitle-track.js";
import { areAlike, lengthOfPiece, type Piece, timeline } from "./timeline.js";

const MAX_FILES = 2000;
/** The first version of ffmpeg that can drop chosen packets from a copy. */
const DROPS_PACKETS = 5;

export const concat: ToolMetadata = mediaTool<{ files: FileValue[]; crossfade: number }>({
  name: "media.concat",
  version: "1",
  description: "Joins clips into one MP4, or sounds into one MP3.",
  inputs: {
    files: { type: "array", items: FILE, minItems: 1, maxItems: MAX_FILES },
    crossfade: { ...SECONDS, default: 0, description: "For how many seconds each file overlaps the next." },
  },
  required: ["files"],
  outputSchema: FILE,

  async check(input, caller) {
    await requireFfmpeg("libx264", "libmp3lame");
    if (input?.files) await inspectSources(input.files, caller);
  },

  async run({ files, crossfade }, context) {
    const sources = await inspectSources(files, context);
    const fade = sources.length > 1 ? crossfade : 0;
    return sources[0]?.video
      ? joinClips(sources as Clip[], fade, context)
      : joinSounds(sources as Sound[], fade, context);
  },
});

async function inspectSources(files: readonly FileValue[], caller: Caller | undefined): Promise<Media[]> {
  const sources = await inspectAll(files, caller);
  const sound = sources.find(({ video }) => !video);
  if (sound && sources.some(({ video }) => video))
    throw badFile(
      sound.file,
      "is a sound, and cannot be joined to clips. To lay it under a clip, use media.mux",
    );
  return sources;
}

async function joinClips(
  clips: readonly Clip[],
  crossfade: number,
  context: ToolContext,
): Promise<FileValue> {
  const format = crossfade === 0 && canCopyPictures(clips) ? undefined : commonFormat(clips);
  const inFrames = (seconds: number): number =>
    format && seconds > 0 ? Math.max(1, Math.round(seconds * format.fps)) / format.fps : seconds;
  const pieces = timeline(clips, (clip) => inFrames(lengthOfClip(clip)), inFrames(crossfade));
  const seconds = lengthOf(pieces);
  const render = new Render(context, seconds);

  const pictures = await joinPictures(render, pieces, format);
  const sound = await soundOfClips(render, clips, pieces, format === undefined);
  const cues = await Promise.all(
    pieces.map(async ({ source, offset, to }, at) =>
      shiftCues(await cuesIn(render, source, `cues-${at}`), offset, offset + to),
    ),
  );
  const subtitles = await subtitleTrack(render, cues.flat(), sound.input.length > 0 ? 2 : 1);

  const tracks = [pictures, sound, subtitles];
  const args = [...tracks.flatMap(({ input }) => input), ...tracks.flatMap(({ output }) => output), ...MP4];
  const sources = clips.map(({ file }) => file);
  return render.make({ args, output: "joined.mp4", sources, seconds: format ? 0 : seconds });
}

/** @param readsClips Whether the first input of the command is the clips themselves. */
async function soundOfClips(
  render: Render,
  clips: readonly Clip[],
  pieces: readonly Piece[],
  readsClips: boolean,
): Promise<Track> {
  if (clips.every(({ audio }) => !audio)) return NO_TRACK;
  const { majorVersion } = await requireFfmpeg();
  const filter = readsClips && majorVersion >= DROPS_PACKETS && filterForCopiedSound(pieces);
  if (filter)
    return { input: [], output: ["-map", `0:${clips[0]?.audio?.index}`, "-c:a", "copy", "-bsf:a", filter] };

  const input = await decodedSounds(render, pieces, { sampleRate: CLIP_SAMPLE_RATE, channels: 2 });
  return { input, output: ["-map", "1:0", ...AAC] };
}

async function joinSounds(
  sounds: readonly Sound[],
  crossfade: number,
  context: ToolContext,
): Promise<FileValue> {
  const streams = sounds.map(({ audio }) => audio);
  const pieces = timeline(sounds, ({ duration }) => duration, crossfade);
  const seconds = lengthOf(pieces);
  const render = new Render(context, seconds);
  const command = { output: "joined.mp3", sources: sounds.map(({ file }) => file), seconds };

  if (crossfade === 0 && areAlike(streams) && streams[0]?.codec === "mp3") {
    const entries = sounds.map(({ file, audio }) => ({ path: file.path, duration: audio.end - audio.start }));
    const input = inputOfList(await render.list("sounds.txt", entries));
    return render.make({ ...command, args: [...input, "-map", `0:${streams[0].index}`, "-c:a", "copy"] });
  }
  const highest = (field: "sampleRate" | "channels"): number =>
    Math.max(...streams.map((stream) => stream[field]));
  const input = await decodedSounds(render, pieces, {
    sampleRate: highest("sampleRate"),
    channels: highest("channels"),
  });
  return render.make({ ...command, args: [...input, ...MP3] });
}

function lengthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((total, piece) => total + lengthOfPiece(piece), 0);
}
