import { posix } from "node:path";
import { mapStrings } from "../../server/json.js";
import type { ModelInput, StandInModel } from "../model.js";

/** The parts of Replicate's description of a model that a replay needs. */
export interface ModelRecording {
  owner: string;
  name: string;
  description?: string | null;
  latest_version: { id: string; openapi_schema: { components: { schemas: Record<string, object> } } };
  default_example: { input?: ModelInput; output: unknown; metrics?: Record<string, unknown> | null };
}

/**
 * A model that answers every input with its recorded output and metrics. Each URL in the output becomes a
 * file on the stand-in that holds the original URL as text. The original is never fetched.
 */
export function recordedModel(entry: ModelRecording, overrides: Partial<StandInModel> = {}): StandInModel {
  const { latest_version: version, default_example: example } = entry;
  return {
    name: `${entry.owner}/${entry.name}`,
    version: version.id,
    description: entry.description ?? undefined,
    schemas: version.openapi_schema.components.schemas,
    run: (_input, { file, metrics }) => {
      metrics(example.metrics ?? {});
      return mapStrings(example.output, (text) => (isWebUrl(text) ? file(fileName(text), text) : text));
    },
    ...overrides,
  };
}

function isWebUrl(text: string): boolean {
  return /^https?:\/\/\S+$/.test(text) && URL.canParse(text);
}

function fileName(url: string): string {
  return posix.basename(new URL(url).pathname) || "file";
}
