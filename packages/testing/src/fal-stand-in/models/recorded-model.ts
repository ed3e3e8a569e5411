import type { Schema } from "@cfworker/json-schema";
import { noisePng } from "../../server/png.js";
import type { FalModel, FalModelContext } from "../model.js";
import { schemasOf } from "../openapi.js";

/** An entry of `GET /v1/models?expand=openapi-3.0`. */
export interface FalRecording {
  endpoint_id: string;
  metadata?: { description?: string; category?: string };
  openapi: object;
}

const EXTENSIONS = { image: "png", video: "mp4", audio: "mp3", speech: "mp3", "3d": "glb" };
const SCALARS: Record<string, unknown> = { string: "text", integer: 1, number: 1, boolean: false };

/**
 * A model with a recorded document, whose output is made up to fit its schema. Each file is hosted on the stand-in, so no
 * URL of the recording is ever used. Where the schema is broken, the category says what kind of file to give.
 */
export function recordedFalModel(
  { endpoint_id: name, metadata, openapi }: FalRecording,
  overrides: Partial<FalModel> = {},
): FalModel {
  const [kind, extension = "bin"] =
    Object.entries(EXTENSIONS).find(([made]) => metadata?.category?.endsWith(`-to-${made}`)) ?? [];
  const model: FalModel = {
    name,
    description: metadata?.description,
    category: metadata?.category,
    openapi,
    run(_input, { id, file }: FalModelContext) {
      const fileFor = (key: string): object =>
        file(`${key}.${extension}`, extension === "png" ? noisePng(`${id} ${key}`) : `${key} of ${id}`);
      const { output } = schemasOf(model);
      if (!output.properties) return kind ? { [kind]: fileFor(kind) } : {};
      return exampleOf(output, "output", fileFor);
    },
  };
  return { ...model, ...overrides };
}

function exampleOf(schema: Schema, key: string, fileFor: (key: string) => object): unknown {
  const branch = (schema.allOf ?? schema.anyOf)?.find(({ type }) => type !== "null");
  if (branch) return exampleOf(branch, key, fileFor);
  const { type, properties = {}, items, prefixItems, enum: choices } = schema;
  if (choices) return choices[0];
  if (type === "array")
    return (prefixItems ?? [items ?? {}]).flat().map((item) => exampleOf(item as Schema, key, fileFor));
  if (type === undefined) return /^(image|video|audio)s?$/.test(key) ? fileFor(key) : null;
  if (type !== "object") return SCALARS[String(type)];
  const fields = Object.entries(properties).map(([name, field]) => [
    name,
    exampleOf(field as Schema, name, fileFor),
  ]);
  return { ...Object.fromEntries(fields), ...(properties.url && fileFor(key)) };
}
