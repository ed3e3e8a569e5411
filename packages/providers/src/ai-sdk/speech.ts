import type { RunRequest } from "@replicate-agent/core";
import { type Adapter, baseCall } from "./adapter.js";
import { bytesOf } from "./files.js";
import { FILE, inputSchema } from "./schemas.js";
import type { BaseCall, SpeechModel } from "./spec.js";
import { showWarnings } from "./warnings.js";

const INPUT_SCHEMA = inputSchema("text", {
  text: { type: "string", description: "What to say." },
  voice: { type: "string", description: "The service's name or id for a voice." },
  output_format: { type: "string", description: "Such as mp3 or wav." },
  instructions: { type: "string", description: "How to say it." },
  speed: { type: "number", exclusiveMinimum: 0 },
  language: { type: "string", description: "An ISO 639-1 code, such as en." },
});

interface Delivery {
  readonly text: string;
  readonly voice?: string;
  readonly instructions?: string;
  readonly speed?: number;
  readonly language?: string;
}

type SpeechCall = BaseCall & Delivery & { readonly outputFormat?: string };

/** An input that the engine has validated against `INPUT_SCHEMA`. */
type Input = Delivery & { readonly output_format?: string };

export function speechAdapter(model: SpeechModel<SpeechCall>): Adapter {
  return {
    model,
    countsTokens: false,
    describe: async () => ({
      inputSchema: INPUT_SCHEMA,
      outputSchema: FILE,
      outputType: "audio",
      billedByOutput: true,
    }),
    run: (request) => speak(model, request),
  };
}

async function speak(model: SpeechModel<SpeechCall>, request: RunRequest): Promise<unknown> {
  const { text, voice, output_format, instructions, speed, language } = request.input as unknown as Input;
  const { audio, warnings, response } = await model.doGenerate({
    ...baseCall(request),
    text,
    voice,
    outputFormat: output_format,
    instructions,
    speed,
    language,
  });
  request.reportUsage({ outputs: 1 });
  showWarnings(request, warnings);
  if (audio.length === 0) return null;
  // A service that sends the sound inside JSON declares that type, and the store then finds the real one from the bytes.
  const declared = response.headers?.["content-type"];
  return request.saveFile(bytesOf(audio), declared?.startsWith("audio/") ? { mediaType: declared } : {});
}
