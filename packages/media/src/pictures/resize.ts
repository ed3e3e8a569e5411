import type { FileValue, ToolMetadata } from "@replicate-agent/core";
import { assertAny, badInput, FILE, mediaTool } from "../define.js";
import { badFile } from "../files.js";
import { type Format, inspectPicture, loadSharp, MAX_PIXELS, writePicture } from "./picture.js";

interface Input {
  file: FileValue;
  width?: number;
  height?: number;
  fit: "cover" | "contain" | "inside";
  background?: string;
  format?: Format | "jpg";
}

const PIXELS = { type: "integer", minimum: 1, maximum: 10_000 };

export const resize: ToolMetadata = mediaTool<Input>({
  name: "image.resize",
  version: "1",
  description: "Changes a picture's size or format. The result is upright, and has no location data.",
  inputs: {
    file: FILE,
    width: PIXELS,
    height: PIXELS,
    fit: {
      type: "string",
      enum: ["cover", "contain", "inside"],
      default: "contain",
      description: "cover crops, contain adds borders, and inside keeps the picture's shape.",
    },
    background: { type: "string", description: "The colour of the borders and of transparent parts." },
    format: { type: "string", enum: ["png", "jpeg", "jpg", "webp", "avif"] },
  },
  required: ["file"],
  outputSchema: FILE,

  async check(input) {
    assertAny("image.resize", input, "width", "height", "format", "background");
    const sharp = await loadSharp();
    const { file, background } = input ?? {};
    try {
      sharp().flatten({ background });
    } catch {
      throw badInput(
        `The background ${JSON.stringify(background)} is not a colour, such as white or "#f5f0e8".`,
      );
    }
    if (file) await inspectPicture(file);
  },

  async run({ file, width, height, fit, background, format: wanted }, context) {
    const picture = await inspectPicture(file);
    const shape = picture.width / picture.height;
    if ((width ?? (height ?? 0) * shape) * (height ?? (width ?? 0) / shape) > MAX_PIXELS)
      throw badFile(file, `would have more than ${MAX_PIXELS / 1e6} million pixels at that size`);

    const format = wanted === "jpg" ? "jpeg" : (wanted ?? picture.format);
    const canBeClear = format !== "jpeg";
    const colour = background ?? (picture.hasAlpha && canBeClear ? "transparent" : "white");
    const isClear = canBeClear && /^(transparent|#[\da-f]{4}|#[\da-f]{8})$|^(rgba|hsla)/i.test(colour);
    const solid = colour === "transparent" ? "white" : colour;
    return writePicture(context, picture, format, (image) =>
      image
        .flatten(!isClear && { background: solid })
        .resize({ width, height, fit, background: isClear ? colour : solid }),
    );
  },
});
