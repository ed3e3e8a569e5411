import type { FileValue, ToolMetadata } from "@replicate-agent/core";
import { assertOne, badInput, FILE, mediaTool } from "../define.js";
import { decoding, inspectPicture, loadSharp, openPicture, type Picture, writePicture } from "./picture.js";

const POSITIONS = [
  "top-left",
  "top",
  "top-right",
  "left",
  "center",
  "right",
  "bottom-left",
  "bottom",
  "bottom-right",
] as const;

interface Input {
  file: FileValue;
  text?: string;
  image?: FileValue;
  position?: (typeof POSITIONS)[number];
  scale?: number;
}

type Size = Pick<Picture, "width" | "height">;

/** What is laid over the picture, as a PNG. */
interface Layer {
  readonly data: Buffer;
  readonly info: Size;
}

/** These are fractions of the picture's shorter side. */
const MARGIN = 0.03;
const LETTER_SIZE = 0.06;

export const overlay: ToolMetadata = mediaTool<Input>({
  name: "image.overlay",
  version: "1",
  description: "Lays a text or another picture over a picture.",
  inputs: {
    file: FILE,
    text: { type: "string", maxLength: 2000 },
    image: FILE,
    position: {
      type: "string",
      enum: [...POSITIONS],
      description: "By default, bottom for a text and center for an image.",
    },
    scale: {
      type: "number",
      exclusiveMinimum: 0,
      maximum: 1,
      description: "The share of the picture's width and height that the image or the text fits into.",
    },
  },
  required: ["file"],
  outputSchema: FILE,

  async check(input) {
    assertOne("image.overlay", input, "text", "image");
    await loadSharp();
    for (const file of [input?.file, input?.image]) if (file) await inspectPicture(file);
  },

  async run({ file, text = "", image, position = image ? "center" : "bottom", scale }, context) {
    const picture = await inspectPicture(file);
    const side = Math.min(picture.width, picture.height);
    const margin = Math.round(side * MARGIN);
    const share = (pixels: number): number =>
      Math.max(1, Math.round(scale ? pixels * scale : image ? pixels : pixels - 2 * margin));
    const room = { width: share(picture.width), height: share(picture.height) };

    return writePicture(context, picture, picture.format, async (base) => {
      const layer = image
        ? await imageLayer(image, room, scale !== undefined)
        : await textLayer(text, room, side * LETTER_SIZE);
      if (!layer) return base;
      const place = (free: number, before: string, after: string): number => {
        const gap = Math.min(margin, Math.floor(free / 2));
        return position.includes(before) ? gap : position.includes(after) ? free - gap : Math.floor(free / 2);
      };
      const left = place(picture.width - layer.info.width, "left", "right");
      const top = place(picture.height - layer.info.height, "top", "bottom");
      const composed = base.composite([{ input: layer.data, left, top }]);
      return picture.hasAlpha ? composed : composed.removeAlpha();
    });
  },
});

async function imageLayer(file: FileValue, room: Size, enlarges: boolean): Promise<Layer> {
  const picture = await inspectPicture(file);
  const fitted = (await openPicture(picture)).resize({
    ...room,
    fit: "inside",
    withoutEnlargement: !enlarges,
  });
  return decoding(picture, fitted.png({ compressionLevel: 0 }).toBuffer({ resolveWithObject: true }));
}

/** Draws white letters on a dark box, which can be read on any picture. A long text gets smaller letters. */
async function textLayer(text: string, room: Size, largest: number): Promise<Layer | undefined> {
  const plain = text
    .replaceAll(/\r\n?/g, "\n")
    .replaceAll(/[^\P{Cc}\n]|[\p{Cs}\uFFFE\uFFFF]/gu, " ")
    .trim();
  if (!/[^\s\p{Cf}]/u.test(plain)) return undefined;
  const sharp = await loadSharp();
  // sharp reads a text as Pango's markup.
  const markup = `<span foreground="white">${plain.replaceAll(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</span>`;

  for (let size = Math.max(8, largest); size >= 4; size *= 0.85) {
    const padding = Math.round(size * 0.4);
    const width = Math.max(1, room.width - 2 * padding);
    const letters = {
      text: markup,
      font: `sans ${size.toFixed(1)}`,
      width,
      align: "center",
      wrap: "word-char",
      rgba: true,
    } as const;
    const { data, info } = await sharp({ text: letters }).png().toBuffer({ resolveWithObject: true });
    const box = { width: info.width + 2 * padding, height: info.height + 2 * padding };
    if (box.width > room.width || box.height > room.height) continue;
    const backing = sharp({ create: { ...box, channels: 4, background: "#000000a0" } });
    return backing
      .composite([{ input: data }])
      .png()
      .toBuffer({ resolveWithObject: true });
  }
  throw badInput(`The text does not fit into ${room.width} by ${room.height} pixels.`);
}
