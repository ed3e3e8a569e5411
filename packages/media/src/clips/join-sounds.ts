import { paddedSound } from "../ffmpeg/formats.js";
import { inputOf, inputOfList } from "../ffmpeg/inputs.js";
import type { AudioStream, Media, Sound } from "../ffmpeg/media.js";
import type { ListEntry, Render } from "../ffmpeg/render.js";
import { areAlike, lengthOfPiece, type Piece, sourcesOf } from "./timeline.js";

export type SampleFormat = Pick<AudioStream, "sampleRate" | "channels">;

const SAMPLES_PER_AAC_PACKET = 1024;

/** Decodes each piece to exactly its length, with silence for a clip that has no sound, and gives them as one input. */
export async function decodedSounds(
  render: Render,
  pieces: readonly Piece[],
  format: SampleFormat,
): Promise<string[]> {
  const entryOf = async (piece: Piece, at: number): Promise<ListEntry> => {
    const output = `sound-${at}.w64`;
    const sources = sourcesOf(piece).map(({ file }) => file);
    const args = [
      ...sources.flatMap(inputOf),
      "-filter_complex",
      graphOf(piece, format),
      "-map",
      "[piece]",
      "-c:a",
      "pcm_s16le",
    ];
    await render.run({ args, output, sources });
    return { path: output, duration: lengthOfPiece(piece) };
  };
  return inputOfList(await render.list("sounds.txt", await Promise.all(pieces.map(entryOf))));
}

function graphOf({ source, from, to, fade }: Piece, { sampleRate, channels }: SampleFormat): string {
  const samples = (time: number): number => Math.round(time * sampleRate);
  const samplesOf = (input: number, { audio }: Media, start: number, end: number): string =>
    `${audio ? `[${input}:${audio.index}]` : "anullsrc,"}${paddedSound(sampleRate, channels)},` +
    `atrim=start_sample=${samples(start)}:end_sample=${samples(end)},asetpts=PTS-STARTPTS`;

  const own = samplesOf(0, source, from, to);
  if (!fade) return `${own}[piece]`;
  const [start, length] = [
    Math.max(0, samples(to - from - fade.seconds)),
    Math.max(1, samples(fade.seconds)),
  ];
  return [
    `${own},afade=t=out:curve=qsin:start_sample=${start}:nb_samples=${length}[own]`,
    `${samplesOf(1, fade.into, 0, fade.seconds)},afade=t=in:curve=qsin:nb_samples=${length},adelay=${start}S:all=1[next]`,
    "[own][next]amix=normalize=0:duration=first[piece]",
  ].join(";");
}

/**
 * Gives the filter that lets the AAC of these clips be copied, if that can keep it in step with their pictures.
 *
 * An encoder adds a packet before a sound and pads its end, so plain copies fall behind by a little with every clip.
 * This drops packets at the end of each, so that the next sound begins within one packet of its picture.
 */
export function filterForCopiedSound(pieces: readonly Piece[]): string | undefined {
  const streams = pieces.map(({ source }) => source.audio);
  if (!areAlike(streams) || streams[0]?.codec !== "aac") return undefined;
  const { sampleRate, start: origin, longestPacket } = streams[0];
  const packetLength = SAMPLES_PER_AAC_PACKET / sampleRate;
  if (Math.abs(longestPacket - packetLength) > 0.002) return undefined;

  const dropped = ["0"];
  let [read, kept] = [0, 0];
  for (const [at, next] of pieces.slice(1).entries()) {
    const { packets } = streams[at] as AudioStream;
    const wanted = (next.offset + (next.source as Sound).audio.start - origin) / packetLength - kept;
    const count = Math.min(packets, Math.round(wanted));
    if (Math.abs(wanted - count) > 1) return undefined;
    if (count < packets) dropped.push(`between(n,${read + count},${read + packets - 1})`);
    read += packets;
    kept += count;
  }
  return `noise=amount=0:drop='${dropped.join("+")}',setts=ts='(N*${packetLength}+(${origin.toFixed(6)}))/TB+0.5'`;
}
