import type { OutputType } from "@replicate-agent/core";
import { CLIP_IN_BASE64 } from "./clip.js";

export interface Placeholder {
  readonly name: string;
  readonly mediaType: string;
  readonly content: Uint8Array;
}

/** Gives a real file of that type. Each holds `lines`, so the placeholders of different calls differ. */
export function placeholderFile(type: OutputType, lines: readonly string[]): Placeholder {
  const label = lines.join(" ");
  if (type === "audio") return { name: "placeholder.wav", mediaType: "audio/wav", content: silence(label) };
  if (type === "video") return { name: "placeholder.mp4", mediaType: "video/mp4", content: clip(label) };
  return { name: "placeholder.svg", mediaType: "image/svg+xml", content: picture(lines) };
}

/** The label is in a `free` box, which players skip. */
function clip(label: string): Uint8Array {
  const box = Buffer.from(`\0\0\0\0free${label}`);
  box.writeUInt32BE(box.length);
  return Buffer.concat([Buffer.from(CLIP_IN_BASE64, "base64"), box]);
}

function picture(lines: readonly string[]): Uint8Array {
  const escaped = (line: string): string => line.replaceAll(/[^\p{L}\p{N} .,:;!?/()-]/gu, " ");
  const rows = lines.map(
    (line, row) => `<text x="320" y="${150 + row * 36}">${escaped(line.slice(0, 60))}</text>`,
  );
  return Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 360" width="640" height="360">` +
      `<rect width="640" height="360" fill="#e8e6e1"/>` +
      `<g font-family="sans-serif" font-size="18" text-anchor="middle" fill="#333">${rows.join("")}</g></svg>\n`,
  );
}

/** One second of 8-bit mono WAV, with the label as its comment. */
function silence(label: string): Uint8Array {
  const chunk = (id: string, ...parts: Buffer[]): Buffer => {
    const body = Buffer.concat(parts);
    const size = Buffer.alloc(4);
    size.writeUInt32LE(body.length);
    return Buffer.concat([Buffer.from(id), size, body, Buffer.alloc(body.length % 2)]);
  };
  const pcmMono8kHz = Buffer.from("01000100401f0000401f000001000800", "hex");
  const comment = chunk("LIST", Buffer.from("INFO"), chunk("ICMT", Buffer.from(`${label}\0`)));
  return chunk(
    "RIFF",
    Buffer.from("WAVE"),
    chunk("fmt ", pcmMono8kHz),
    chunk("data", Buffer.alloc(8000, 128)),
    comment,
  );
}
