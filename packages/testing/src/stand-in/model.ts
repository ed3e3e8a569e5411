import type { FileContent } from "../server/file-reply.js";

export type ModelInput = Record<string, unknown>;

export interface ModelContext {
  /** The prediction's id. */
  id: string;
  /** How many predictions this model had before this one, over all its versions. */
  index: number;
  /** Aborted when the prediction is canceled or the server closes. */
  signal: AbortSignal;
  /** Hosts a file until the prediction expires and returns its URL. The name decides the media type. */
  file(name: string, content: FileContent): string;
  /** Hosts a file on another origin, as R2 does: a link signed for 24 hours, with no extension or media type. */
  presignedFile(content: FileContent): string;
  /** Adds to the metrics of the finished prediction, or replaces the measured ones. */
  metrics(values: Record<string, unknown>): void;
  /** Ends the prediction as `aborted`. Whatever `run` does afterwards is ignored. */
  abort(): void;
}

export interface StandInModel {
  /** `owner/name`. */
  name: string;
  /** An official model (the default) runs by name. Any other needs a version. */
  official?: boolean;
  /** 64 hex digits. By default derived from the name and the number of earlier versions. */
  version?: string;
  description?: string;
  /** Default `public`. */
  visibility?: "public" | "private";
  /** The name that its predictions show, as those of some official models show another. */
  shownAs?: string;
  /** How long its predictions stay `starting`, as in a cold start. */
  startMs?: number;
  /** The `components.schemas` of the model's OpenAPI description, with `Input` and `Output`. */
  schemas?: Record<string, object>;
  /** Whether predictions have `urls.stream`. By default, those of an iterator model do. */
  streams?: boolean;
  /** Replaces the server's `durationMs` for this model. */
  durationMs?: number;
  /** Returns the output. Throwing fails the prediction, and a pending promise keeps it `processing`. */
  run(input: ModelInput, context: ModelContext): unknown;
}

interface OutputSchema {
  format?: string;
  items?: OutputSchema;
  "x-cog-array-type"?: string;
}

/** Whether the output grows piece by piece. Without an Output schema, `streams` decides. */
export function isIterator(model: StandInModel): boolean {
  const output: OutputSchema | undefined = model.schemas?.Output;
  return output ? output["x-cog-array-type"] === "iterator" : model.streams === true;
}

export function outputsFiles(model: StandInModel): boolean {
  const output: OutputSchema | undefined = model.schemas?.Output;
  return (output?.items ?? output)?.format === "uri";
}
