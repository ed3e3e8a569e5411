import type { RunRequest } from "@replicate-agent/core";
import type { Tokens } from "../../token-prices/usage.js";
import { baseCall } from "../adapter.js";
import type { StreamPart } from "../spec.js";
import type { Reply } from "./reply.js";

/** The counts that affect a price and that the specification has no place for. */
interface RawUsage {
  /** Anthropic. */
  readonly cache_creation?: { readonly ephemeral_1h_input_tokens?: number } | null;
  /** Google. */
  readonly candidatesTokensDetails?:
    | readonly { readonly modality?: string; readonly tokenCount?: number }[]
    | null;
}

export function tokensOf(
  { usage, providerMetadata }: Extract<StreamPart, { type: "finish" }>,
  request: RunRequest,
  { files }: Reply,
): Tokens {
  const { inputTokens: input, outputTokens: output } = usage;
  const raw: RawUsage = Object(usage.raw);
  const outputTotal = totalOf(output.total, [output.text, output.reasoning]);
  const imageTokens = raw.candidatesTokensDetails?.find(({ modality }) => modality === "IMAGE")?.tokenCount;
  const hasPicture = files.some(({ mediaType }) => mediaType.startsWith("image/"));
  // The tier that served the call counts. The one that was asked for stands in where the package does not pass that on.
  const tier = providerMetadata?.openai?.serviceTier ?? baseCall(request).providerOptions.openai?.serviceTier;
  return {
    input: totalOf(input.total, [input.noCache, input.cacheRead, input.cacheWrite]),
    output: outputTotal,
    cacheRead: input.cacheRead,
    cacheWrite: input.cacheWrite,
    cacheWriteHour: raw.cache_creation?.ephemeral_1h_input_tokens,
    // If a picture's tokens are not counted apart, the whole answer counts at the dearer rate for pictures.
    outputImage: imageTokens ?? (hasPicture ? (output.text ?? outputTotal) : undefined),
    serviceTier: typeof tier === "string" ? tier : undefined,
  };
}

/** A package may give only the parts, or a total that leaves out the reasoning or the cached tokens. */
function totalOf(total: number | undefined, parts: readonly (number | undefined)[]): number | undefined {
  const sum = parts.reduce((all: number, part) => all + Math.max(part ?? 0, 0), 0);
  return total === undefined && sum === 0 ? undefined : Math.max(total ?? 0, sum);
}
