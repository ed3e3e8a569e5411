import { compact, type JsonSchema, type RunRequest } from "@replicate-agent/core";
import { type Adapter, baseCall } from "./adapter.js";
import { type Content, cannotFetch, type FileInput, readInput } from "./files.js";
import { FILE, inputSchema } from "./schemas.js";
import type { BaseCall, TranscriptionModel } from "./spec.js";
import { showWarnings } from "./warnings.js";

const INPUT_SCHEMA = inputSchema("audio", {
  audio: { ...FILE, description: "A recording, as sound or video." },
});

const OUTPUT_SCHEMA: JsonSchema = {
  type: "object",
  required: ["text", "segments", "language", "duration"],
  properties: {
    text: { type: "string" },
    segments: {
      type: "array",
      items: {
        type: "object",
        required: ["text", "start", "end"],
        properties: { text: { type: "string" }, start: { type: "number" }, end: { type: "number" } },
      },
    },
    language: { type: ["string", "null"] },
    duration: { type: ["number", "null"], description: "In seconds." },
  },
};

type TranscriptionCall = BaseCall & { readonly audio: Content["data"]; readonly mediaType: string };

export function transcriptionAdapter(model: TranscriptionModel<TranscriptionCall>): Adapter {
  return {
    model,
    countsTokens: false,
    describe: async () => ({ inputSchema: INPUT_SCHEMA, outputSchema: OUTPUT_SCHEMA }),
    run: (request) => transcribe(model, request),
  };
}

async function transcribe(
  model: TranscriptionModel<TranscriptionCall>,
  request: RunRequest,
): Promise<unknown> {
  const content = await readInput("audio", request.input.audio as FileInput, ["audio", "video"]);
  if (content instanceof URL) throw cannotFetch("audio", request.model);
  const result = await model.doGenerate({
    ...baseCall(request),
    audio: content.data,
    // The SDK makes the file's extension from the type, and services know `flac` but not `x-flac`.
    mediaType: content.mediaType.replace("/x-", "/"),
  });
  request.reportUsage(compact({ outputs: 1, outputSeconds: result.durationInSeconds }));
  showWarnings(request, result.warnings);
  return {
    text: result.text,
    segments: result.segments.map(({ text, startSecond, endSecond }) => ({
      text,
      start: startSecond,
      end: endSecond,
    })),
    language: result.language ?? null,
    duration: result.durationInSeconds ?? null,
  };
}
