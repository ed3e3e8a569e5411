import type { CompletionUsage } from "openai/resources/completions";
import type { Tokens } from "../token-prices/usage.js";

/** The counts that some hosts add to OpenAI's. */
interface OtherCounts {
  /** DeepSeek. */
  readonly prompt_cache_hit_tokens?: number;
  /** Moonshot. */
  readonly cached_tokens?: number;
  /** OpenRouter. */
  readonly prompt_tokens_details?: { readonly cache_write_tokens?: number };
  readonly completion_tokens_details?: { readonly image_tokens?: number };
}

/**
 * Reasoning is billed as output. OpenAI counts it in `completion_tokens`. xAI and Gemini leave it out of that but
 * count it in `total_tokens`, so whatever the total holds beyond the prompt is output.
 */
export function tokensOf(usage: Partial<CompletionUsage>): Tokens {
  const inputTokens = usage.prompt_tokens ?? undefined;
  const completion = usage.completion_tokens ?? undefined;
  const reasoning = usage.completion_tokens_details?.reasoning_tokens ?? 0;
  const counts = [completion];
  if (usage.total_tokens && inputTokens !== undefined) counts.push(usage.total_tokens - inputTokens);
  // Even without a total, a count that is smaller than the reasoning cannot include it.
  if (reasoning > (completion ?? 0)) counts.push((completion ?? 0) + reasoning);
  const stated = counts.filter((count): count is number => count !== undefined && count >= 0);
  const other = usage as OtherCounts;
  return {
    input: inputTokens,
    output: stated.length > 0 ? Math.max(...stated) : undefined,
    cacheRead:
      usage.prompt_tokens_details?.cached_tokens ?? other.prompt_cache_hit_tokens ?? other.cached_tokens,
    cacheWrite: other.prompt_tokens_details?.cache_write_tokens,
    outputImage: other.completion_tokens_details?.image_tokens,
  };
}
