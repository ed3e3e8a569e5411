import type { AudioStream, Media, Stream, VideoStream } from "./media.js";

type Fields = Readonly<Record<string, string | undefined>>;

export interface Packet {
  readonly time: number | undefined;
  readonly duration: number;
  /** It is false for every packet of a sound. */
  readonly isKeyframe: boolean;
  /** A packet may be there only to prepare the decoder. */
  readonly isShown: boolean;
}

interface Packets {
  count: number;
  first: number;
  last: number;
  end: number;
  longest: number;
  readonly keyframes: { time: number; packet: number }[];
}

const SIGNATURE = [
  "index",
  "codec_name",
  "profile",
  "width",
  "height",
  "pix_fmt",
  "sample_aspect_ratio",
  "time_base",
  "sample_rate",
  "channels",
  "extradata_hash",
];
const MATRICES: Fields = { bt709: "bt709", bt470bg: "bt601", smpte170m: "bt601", bt2020nc: "bt2020" };
const TEXT_SUBTITLES = ["mov_text", "subrip", "webvtt", "ass"];

/** The arguments that make ffprobe print what `ProbeReport` reads. */
export const REPORT_ARGUMENTS: readonly string[] = [
  ...["-of", "compact", "-show_data_hash", "crc32", "-show_entries"],
  [
    "packet=codec_type,stream_index,pts_time,dts_time,duration_time,flags",
    `stream=codec_type,avg_frame_rate,color_space,sample_fmt,${SIGNATURE.join()}`,
    "stream_disposition=attached_pic,default",
    "stream_side_data=rotation",
    "format=start_time",
  ].join(":"),
];

/** Adds up ffprobe's lines as they come. Lengths are taken from the packets, since a header may have none, or a guess. */
export class ProbeReport {
  private readonly packets = new Map<string | undefined, Packets>();
  private origin = 0;

  constructor(private readonly streams: Fields[] = []) {}

  get streamCount(): number {
    return this.streams.length;
  }

  /** Begins the report on another file with the same streams. Its frame rate is worked out from its own packets. */
  withoutPackets(): ProbeReport {
    return new ProbeReport(this.streams.map(({ avg_frame_rate: _rate, ...fields }) => fields));
  }

  add(line: string): void {
    const [section, ...pairs] = line.split("|");
    // A field of a nested section has that section's name before it, in a form that differs between versions.
    const fields: Fields = Object.fromEntries(pairs.map((pair) => pair.replace(/^[^=]*:/, "").split("=")));
    if (section === "packet") this.addPacket(fields.stream_index, packetOf(fields));
    else if (section === "stream") this.streams.push(fields);
    else if (section === "format") this.origin = Number(fields.start_time) || 0;
  }

  get result(): Omit<Media, "file"> {
    const first = (type: string, test: (stream: Fields) => boolean = () => true): Fields | undefined =>
      this.streams.find((each) => each.codec_type === type && this.packets.has(each.index) && test(each));
    // The cover picture of a song is no video.
    const pictures = first("video", ({ attached_pic }) => attached_pic !== "1");
    const sound = first("audio", (each) => each.default === "1") ?? first("audio");
    const subtitles = first("subtitle", ({ codec_name = "" }) => TEXT_SUBTITLES.includes(codec_name));

    const video = pictures && this.videoOf(pictures);
    const audio = sound && this.audioOf(sound);
    const duration = Math.max(video?.end ?? 0, audio?.end ?? 0);
    return { origin: this.origin, duration, video, audio, subtitles: subtitles && Number(subtitles.index) };
  }

  addPacket(stream: string | undefined, { time: given, duration, isKeyframe, isShown }: Packet): void {
    const known = this.packets.get(stream);
    const time = given ?? known?.end ?? 0;
    const packets = known ?? { count: 0, first: time, last: time, end: time, longest: 0, keyframes: [] };
    this.packets.set(stream, packets);

    if (isKeyframe) packets.keyframes.push({ time, packet: packets.count });
    packets.count += 1;
    packets.first = Math.min(packets.first, time);
    packets.longest = Math.max(packets.longest, duration);
    if (!isShown) return;
    packets.last = Math.max(packets.last, time);
    packets.end = Math.max(packets.end, time + duration);
  }

  private streamOf(fields: Fields): Stream {
    const { count, first, end, longest } = this.packets.get(fields.index) as Packets;
    return {
      index: Number(fields.index),
      codec: fields.codec_name ?? "",
      signature: SIGNATURE.map((name) => fields[name]).join(),
      start: first - this.origin,
      end: end - this.origin,
      packets: count,
      longestPacket: longest,
    };
  }

  private videoOf(fields: Fields): VideoStream {
    const { last, keyframes } = this.packets.get(fields.index) as Packets;
    const stream = this.streamOf(fields);
    const rotation = Number(fields.rotation ?? 0);
    const size = [Number(fields.width) * (ratio(fields.sample_aspect_ratio) || 1), Number(fields.height)];
    const [width = 0, height = 0] = Math.abs(rotation) % 180 === 90 ? size.reverse() : size;
    const fps = ratio(fields.avg_frame_rate) || stream.packets / (stream.end - stream.start);
    const lastFrame = last - this.origin;
    return {
      ...stream,
      // Some containers give no length for a frame.
      end: stream.end > lastFrame ? stream.end : lastFrame + 1 / fps,
      width: Math.round(width),
      height: Math.round(height),
      fps,
      isPlayable: stream.codec === "h264" && /^yuvj?420p$/.test(fields.pix_fmt ?? ""),
      matrix: MATRICES[fields.color_space ?? ""] ?? (Math.min(width, height) >= 720 ? "bt709" : "bt601"),
      isRotated: rotation !== 0,
      lastFrame,
      keyframes: keyframes.map(({ time, packet }) => ({ time: time - this.origin, packet })),
    };
  }

  private audioOf(fields: Fields): AudioStream {
    return {
      ...this.streamOf(fields),
      sampleRate: Number(fields.sample_rate),
      channels: Number(fields.channels),
      isDeep: !/^(u8|s16)/.test(fields.sample_fmt ?? ""),
    };
  }
}

function packetOf({ codec_type, pts_time, dts_time, duration_time, flags = "" }: Fields): Packet {
  return {
    time: [pts_time, dts_time].map(Number).find(Number.isFinite),
    duration: Number(duration_time) || 0,
    isKeyframe: codec_type === "video" && flags.includes("K"),
    isShown: !flags.includes("D"),
  };
}

/** Reads `30000/1001` or `4:3`. */
function ratio(text: string = ""): number {
  const [above, below] = text.split(/[/:]/);
  return Number(above) / Number(below);
}
