import type { Json, JsonSchema } from "@replicate-agent/core";

// The parts of the AI SDK's provider specification that are used here. The two versions take calls of slightly different
// types, so a model's `Call` is `never` where users pass one in, which any real model satisfies.

export interface SdkModel {
  readonly specificationVersion: "v3" | "v4";
  /** Such as `openai.responses`. It stays the same when the model is pointed at another server. */
  readonly provider: string;
  readonly modelId: string;
}

/** Options or metadata, by the name of the SDK package that reads them. */
export type ByProvider = Record<string, Record<string, Json>>;

/** Bytes, or their base64. */
export type Binary = Uint8Array | string;

export interface Warning {
  readonly type: string;
  readonly feature?: string;
  readonly setting?: string;
  readonly details?: string;
  readonly message?: string;
}

export interface LanguageModel<Call = never> extends SdkModel {
  /** The URLs that the service fetches itself, by media type, such as `image/*`. */
  readonly supportedUrls: PromiseLike<Record<string, RegExp[]>> | Record<string, RegExp[]>;
  doStream(call: Call): PromiseLike<{ readonly stream: ReadableStream<{ readonly type: string }> }>;
}

export interface ImageModel<Call = never> extends SdkModel {
  readonly maxImagesPerCall:
    | number
    | undefined
    | ((model: { modelId: string }) => PromiseLike<number | undefined> | number | undefined);
  doGenerate(call: Call): PromiseLike<ImageResult>;
}

export interface SpeechModel<Call = never> extends SdkModel {
  doGenerate(call: Call): PromiseLike<{
    readonly audio: Binary;
    readonly warnings: readonly Warning[];
    readonly response: { readonly headers?: Readonly<Record<string, string>> | undefined };
  }>;
}

export interface TranscriptionModel<Call = never> extends SdkModel {
  doGenerate(call: Call): PromiseLike<{
    readonly text: string;
    readonly segments: readonly {
      readonly text: string;
      readonly startSecond: number;
      readonly endSecond: number;
    }[];
    readonly language: string | undefined;
    readonly durationInSeconds: number | undefined;
    readonly warnings: readonly Warning[];
  }>;
}

export interface ImageResult {
  readonly images: readonly Binary[];
  /** False if there is no picture and the same request would give none again. */
  readonly isRetryable?: boolean | undefined;
  readonly warnings: readonly Warning[];
  readonly usage?:
    | { readonly inputTokens: number | undefined; readonly outputTokens: number | undefined }
    | undefined;
  readonly providerMetadata?: Readonly<Record<string, { readonly images: readonly unknown[] }>> | undefined;
}

export interface BaseCall {
  readonly providerOptions: ByProvider;
  readonly abortSignal: AbortSignal;
}

export interface LanguageCall extends BaseCall {
  readonly prompt: readonly Message[];
  readonly maxOutputTokens?: number;
  readonly temperature?: number;
  readonly topP?: number;
  readonly seed?: number;
  readonly stopSequences?: readonly string[];
  readonly responseFormat?: { readonly type: "json"; readonly name: string; readonly schema: JsonSchema };
  readonly tools?: readonly {
    readonly type: "function";
    readonly name: string;
    readonly description: string;
    readonly inputSchema: JsonSchema;
  }[];
}

export type Message =
  | { readonly role: "system"; readonly content: string }
  | { readonly role: "user" | "assistant" | "tool"; readonly content: readonly MessagePart[] };

export interface MessagePart {
  readonly type: string;
  readonly [field: string]: unknown;
}

export interface LanguageUsage {
  readonly inputTokens: Partial<Record<"total" | "noCache" | "cacheRead" | "cacheWrite", number>>;
  readonly outputTokens: Partial<Record<"total" | "text" | "reasoning", number>>;
  /** The service's own counts. */
  readonly raw?: unknown;
}

/** Version 3 gives a file's content directly, and version 4 wraps it. */
export type FileData =
  Binary | { readonly type: "data"; readonly data: Binary } | { readonly type: "url"; readonly url: URL };

/** A stream may also hold parts of other types, which are passed over. */
export type StreamPart = { readonly providerMetadata?: ByProvider } & (
  | { readonly type: "stream-start"; readonly warnings: readonly Warning[] }
  | { readonly type: `${"text" | "reasoning"}-${"start" | "end"}`; readonly id: string }
  | { readonly type: "text-delta" | "reasoning-delta"; readonly id: string; readonly delta: string }
  | {
      readonly type: "tool-call";
      readonly toolCallId: string;
      readonly toolName: string;
      readonly input: string;
      readonly providerExecuted?: boolean;
    }
  | { readonly type: "custom"; readonly kind: string }
  | { readonly type: "file"; readonly mediaType: string; readonly data: FileData }
  | {
      readonly type: "finish";
      readonly usage: LanguageUsage;
      readonly finishReason: { readonly unified: string; readonly raw: string | undefined };
    }
  | { readonly type: "error"; readonly error: unknown }
);
