import type { FileValue, ToolMetadata } from "@replicate-agent/core";
import { assertAny, FILE, mediaTool } from "../define.js";
import { AAC, CLIP_SAMPLE_RATE, MP4, PADDING, paddedSound, videoCodec } from "../ffmpeg/formats.js";
import { inputOf } from "../ffmpeg/inputs.js";
import { inspectClip, inspectSound } from "../ffmpeg/inspect.js";
import { requireFfmpeg } from "../ffmpeg/installation.js";
import { Render } from "../ffmpeg/render.js";
import { cuesIn, subtitleTrack } from "./subtitle-track.js";

const FADE_SECONDS = 1;
const DUCKING = "sidechaincompress=threshold=0.02:ratio=10:attack=20:release=400";

export const mux: ToolMetadata = mediaTool<{ video: FileValue; audio?: FileValue; music?: FileValue }>({
  name: "media.mux",
  version: "1",
  description: "Gives a clip a voice, or music, or both.",
  inputs: {
    video: FILE,
    audio: { ...FILE, description: "The voice. It replaces the clip's own sound." },
    music: {
      ...FILE,
      description: "It is repeated to the clip's length, and is quieter while the voice speaks.",
    },
  },
  required: ["video"],
  outputSchema: FILE,

  async check(input, caller) {
    assertAny("media.mux", input, "audio", "music");
    await requireFfmpeg("libx264");
    if (input?.video) await inspectClip(input.video, caller);
    for (const sound of [input?.audio, input?.music]) if (sound) await inspectSound(sound, caller);
  },

  async run(input, context) {
    const clip = await inspectClip(input.video, context);
    const voice = input.audio ? await inspectSound(input.audio, context) : clip;
    const music = input.music && (await inspectSound(input.music, context));
    const { video } = clip;
    const voiceEnd = voice.audio?.end ?? 0;
    const isHeld = voiceEnd > video.end + PADDING;
    const seconds = isHeld ? voiceEnd : video.end;
    const render = new Render(context, seconds);

    const inputs = [
      inputOf(clip.file),
      inputOf(voice.file),
      ...(music ? [["-stream_loop", "-1", ...inputOf(music.file)]] : []),
    ];
    const track = await subtitleTrack(render, await cuesIn(render, clip), inputs.length);
    const graph = soundGraph(
      voice.audio && `[1:${voice.audio.index}]`,
      music && `[2:${music.audio.index}]`,
      seconds,
    );
    const hold = isHeld ? [`tpad=stop_mode=clone:stop_duration=${(seconds - video.end).toFixed(6)}`] : [];
    const args = [
      ...[...inputs.flat(), ...track.input, "-filter_complex", graph],
      ...["-map", `0:${video.index}`, ...videoCodec(video, ...hold)],
      ...["-map", "[sound]", ...AAC, ...track.output, ...MP4],
    ];
    const sources = [input.video, input.audio ?? [], input.music ?? []].flat();
    return render.make({ args, output: "clip.mp4", sources, seconds });
  },
});

/** Gives the filters that make `[sound]` from the streams with these labels, of which there is at least one. */
function soundGraph(voice: string | undefined, music: string | undefined, seconds: number): string {
  const padded = paddedSound(CLIP_SAMPLE_RATE, 2);
  const fade = Math.min(FADE_SECONDS, seconds / 4);
  const faded = `${music}${padded},afade=t=out:st=${(seconds - fade).toFixed(6)}:d=${fade.toFixed(6)}`;
  const ending = `atrim=end=${seconds.toFixed(6)}[sound]`;
  if (!music) return `${voice}${padded},${ending}`;
  if (!voice) return `${faded},${ending}`;
  return [
    `${voice}${padded},asplit[voice][key]`,
    `${faded},volume=0.5[music]`,
    `[music][key]${DUCKING}[ducked]`,
    `[voice][ducked]amix=normalize=0,alimiter=level=disabled,${ending}`,
  ].join(";");
}
