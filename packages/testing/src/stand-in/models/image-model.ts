import { noisePng } from "../../server/png.js";
import type { StandInModel } from "../model.js";

const SCHEMAS = {
  Input: {
    type: "object",
    title: "Input",
    required: ["prompt"],
    properties: {
      prompt: { type: "string", description: "What to draw.", "x-order": 0 },
      image: { type: "string", format: "uri", description: "A picture to start from.", "x-order": 1 },
      aspect_ratio: { allOf: [{ $ref: "#/components/schemas/aspect_ratio" }], default: "1:1", "x-order": 2 },
      seed: { type: "integer", "x-order": 3 },
    },
  },
  Output: { type: "string", title: "Output", format: "uri" },
  aspect_ratio: {
    type: "string",
    title: "aspect_ratio",
    enum: ["1:1", "16:9", "9:16", "4:3", "3:4", "3:2", "2:3"],
  },
};

/** An image model whose output is the URL of a small PNG, with other bytes for each prediction. */
export function imageModel(name: string, overrides: Partial<StandInModel> = {}): StandInModel {
  return {
    name,
    description: "A stand-in image model",
    schemas: structuredClone(SCHEMAS),
    streams: true,
    run: (_input, { id, file, metrics }) => {
      metrics({ image_count: 1 });
      return file("output.png", noisePng(id));
    },
    ...overrides,
  };
}
