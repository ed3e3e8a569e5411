import { isDeepStrictEqual } from "node:util";
import type { JsonSchema, ModelInfo } from "@replicate-agent/core";
import { holdsFiles } from "./file-schemas.js";

export type PricedModel = Pick<ModelInfo, "inputSchema" | "outputSchema" | "outputType">;

type Input = Readonly<Record<string, unknown>>;
type Fields = Readonly<Record<string, JsonSchema>>;
/** Gives a quantity for an input whose defaults are filled in. It gives NaN if the input does not tell. */
type Measure = (input: Input) => number;

/** Inputs that multiply the number of outputs. */
const COUNTS = ["num_images", "max_images", "num_videos", "num_samples", "num_outputs"];
const DURATIONS = ["duration", "duration_seconds", "seconds_total"];
/** Models bill more units for some values of these inputs, by factors that no API gives. */
const TIERS = [
  "resolution",
  "quality",
  "rendering_speed",
  "generate_audio",
  "upscale_factor",
  "enable_web_search",
  "thinking_level",
];
/** The pixels of fal's named sizes. */
const NAMED_SIZES = new Map<unknown, number>([
  ["square_hd", 1024 * 1024],
  ["square", 512 * 512],
  ["portrait_4_3", 768 * 1024],
  ["landscape_4_3", 1024 * 768],
  ["portrait_16_9", 576 * 1024],
  ["landscape_16_9", 1024 * 576],
]);

/**
 * Gives a function that counts the units which an input asks for, rounded up for each output. There is none if no input
 * can tell, as for compute seconds, tokens, and anything that is measured on an input file.
 *
 * @param unit It is free text, such as `images`, `5 seconds` or `1000 characters`.
 */
export function unitCounter(
  unit: string,
  model: PricedModel,
): ((input: Input) => number | undefined) | undefined {
  const [, size = "1", noun = ""] = /^(?:(\d+) )?(.*?)s?$/.exec(unit.trim().toLowerCase()) ?? [];
  const fields = model.inputSchema?.properties;
  const measure = fields && measureOf(noun, fields, model);
  if (!measure) return undefined;
  const defaults = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.default]));
  const tiers = noun === "second" || noun === "minute" ? TIERS : [...TIERS, ...DURATIONS];

  return (given) => {
    const input = { ...defaults, ...given };
    if (tiers.some((name) => !isDeepStrictEqual(input[name] ?? null, defaults[name] ?? null)))
      return undefined;
    const outputs = COUNTS.reduce((product, name) => product * Number(input[name] ?? 1), 1);
    const units = outputs * Math.ceil(measure(input) / Number(size));
    return Number.isFinite(units) && units > 0 ? units : undefined;
  };
}

function measureOf(
  noun: string,
  fields: Fields,
  { outputType, outputSchema }: PricedModel,
): Measure | undefined {
  const outputs = outputSchema?.properties;
  const makesImages = holdsFiles(outputs?.images ?? outputs?.image);
  switch (noun) {
    case "image":
      return makesImages ? () => 1 : undefined;
    case "video":
    case "audio":
      return outputType === noun ? () => 1 : undefined;
    case "generation":
      return () => 1;
    case "megapixel":
      return makesImages && fields.image_size ? (input) => megapixelsOf(input, fields) : undefined;
    case "second":
    case "minute": {
      const name = DURATIONS.find((duration) => fields[duration]);
      if (name === undefined || (outputType !== "video" && outputType !== "audio")) return undefined;
      return (input) => secondsOf(input, name, fields) / (noun === "minute" ? 60 : 1);
    }
    case "character": {
      const name = ["text", "prompt"].find((text) => fields[text]);
      // Some services count a character outside ASCII more than once, and its bytes are never fewer than that.
      return name === undefined
        ? undefined
        : ({ [name]: text }) => (typeof text === "string" ? Buffer.byteLength(text) : Number.NaN);
    }
    default:
      return undefined;
  }
}

/** A picture that is given as an input may be billed too, or may set the output's size. */
function megapixelsOf(input: Input, fields: Fields): number {
  if (isGivenFile(input, fields, "image")) return Number.NaN;
  const { width, height } = Object(input.image_size);
  return (NAMED_SIZES.get(input.image_size) ?? width * height) / 1e6;
}

/** If the model chooses the length, this takes the longest that the schema allows. An input clip may be billed too. */
function secondsOf(input: Input, name: string, fields: Fields): number {
  if (isGivenFile(input, fields, "video")) return Number.NaN;
  const { enum: choices = [], maximum } = fields[name] ?? {};
  return (
    parseSeconds(input[name]) || Math.max(...[...choices, maximum].map(parseSeconds).filter(Number.isFinite))
  );
}

function parseSeconds(value: unknown): number {
  return /^\d+(\.\d+)?s?$/.test(String(value)) ? Number.parseFloat(String(value)) : Number.NaN;
}

function isGivenFile(input: Input, fields: Fields, kind: string): boolean {
  return Object.entries(fields).some(
    ([name, field]) => name.includes(kind) && holdsFiles(field) && [input[name] ?? []].flat().length > 0,
  );
}
