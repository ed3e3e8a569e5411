import { noisePng } from "../../server/png.js";
import type { FalModel } from "../model.js";

const optional = (type: string): object => ({ anyOf: [{ type }, { type: "null" }] });

const INPUT = {
  type: "object",
  required: ["prompt"],
  properties: {
    prompt: { type: "string", description: "What to draw." },
    image_url: { ...optional("string"), description: "A picture to start from." },
    num_images: { type: "integer", minimum: 1, maximum: 4, default: 1 },
    seed: optional("integer"),
    sync_mode: { type: "boolean", default: false },
  },
};

const IMAGE = {
  type: "object",
  required: ["url"],
  properties: { url: { type: "string" }, content_type: optional("string") },
};

const OUTPUT = {
  type: "object",
  required: ["images", "seed", "has_nsfw_concepts"],
  properties: {
    images: { type: "array", items: IMAGE },
    seed: { type: "integer" },
    has_nsfw_concepts: { type: "array", items: { type: "boolean" } },
  },
};

/** An image model that makes small PNGs, each with other bytes, and bills one unit for each. It has no price. */
export function falImageModel(name: string, overrides: Partial<FalModel> = {}): FalModel {
  return {
    name,
    description: "A stand-in image model",
    category: "text-to-image",
    input: structuredClone(INPUT),
    output: structuredClone(OUTPUT),
    run({ num_images = 1, seed }, { id, index, file, bill }) {
      const images = Array.from({ length: Number(num_images) }, (_, n) =>
        file("output.png", noisePng(`${id} ${n}`)),
      );
      bill(images.length);
      return { images, seed: seed ?? index, has_nsfw_concepts: images.map(() => false) };
    },
    ...overrides,
  };
}
