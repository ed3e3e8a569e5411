import { assertOptions, DefinitionError, rules } from "@replicate-agent/core";
import type { Adapter } from "./adapter.js";
import { imageAdapter } from "./image.js";
import { languageAdapter } from "./language/adapter.js";
import type { ImageModel, LanguageModel, SpeechModel, TranscriptionModel } from "./spec.js";
import { speechAdapter } from "./speech.js";
import { transcriptionAdapter } from "./transcription.js";

/** Each map goes from the name that an agent's `model` uses to a model object of the AI SDK. */
export interface AiSdkOptions {
  /** What an agent's `provider` names. Default: `ai-sdk`. */
  readonly name?: string;
  readonly language?: Readonly<Record<string, LanguageModel>>;
  readonly image?: Readonly<Record<string, ImageModel>>;
  readonly speech?: Readonly<Record<string, SpeechModel>>;
  readonly transcription?: Readonly<Record<string, TranscriptionModel>>;
}

const ADAPTERS = {
  language: languageAdapter,
  image: imageAdapter,
  speech: speechAdapter,
  transcription: transcriptionAdapter,
};

type Kind = keyof typeof ADAPTERS;

const KINDS = Object.keys(ADAPTERS) as Kind[];

/** Checks the options, and gives an adapter for each model by its name. */
export function adaptersOf(options: AiSdkOptions): Map<string, Adapter> {
  assertOptions("aiSdk", options, {
    name: rules.text,
    ...Object.fromEntries(KINDS.map((kind) => [kind, rules.object])),
  });
  const adapters = new Map<string, Adapter>();
  for (const kind of KINDS) {
    for (const [name, model] of Object.entries(options[kind] ?? {})) {
      const problem = adapters.has(name) ? "has a name that is used twice." : problemWith(model, kind);
      if (problem) throw invalid(`${kind} model "${name}" ${problem}`);
      adapters.set(name, ADAPTERS[kind](model));
    }
  }
  if (adapters.size === 0) throw invalid(`give at least one model, under one of ${KINDS.join(", ")}.`);
  return adapters;
}

function problemWith(value: unknown, kind: Kind): string | undefined {
  const model = Object(value);
  const version: unknown = model.specificationVersion;
  if (typeof version !== "string" || typeof model.modelId !== "string" || typeof model.provider !== "string")
    return 'is not a model object of the AI SDK, such as openai("gpt-4o").';
  if (version !== "v3" && version !== "v4")
    return `has specification ${version}, but only v3 and v4 are supported. Use another version of its package.`;

  // The specification does not name a model's kind. Speech and transcription models cannot be told apart at all.
  const seen = "supportedUrls" in model ? "language" : "maxImagesPerCall" in model ? "image" : undefined;
  if (seen !== undefined && seen !== kind) return `belongs under ${seen}.`;
  const fits = typeof model[kind === "language" ? "doStream" : "doGenerate"] === "function";
  return fits && (kind !== "language" || seen === kind) ? undefined : "is another kind of model.";
}

function invalid(problem: string): DefinitionError {
  return new DefinitionError(`aiSdk: ${problem}`, { code: "invalid_option" });
}
