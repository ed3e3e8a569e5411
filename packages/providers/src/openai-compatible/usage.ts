import { compact, type Usage } from "@replicate-agent/core";
import type { CompletionUsage } from "openai/resources/completions";

/**
 * Reasoning is billed as output. OpenAI counts it in `completion_tokens`. xAI and Gemini leave it out of that but
 * count it in `total_tokens`, so whatever the total holds beyond the prompt is output.
 */
export function usageOf(usage: Partial<CompletionUsage>): Usage {
  const inputTokens = usage.prompt_tokens ?? undefined;
  const completion = usage.completion_tokens ?? undefined;
  const reasoning = usage.completion_tokens_details?.reasoning_tokens ?? 0;
  const counts = [completion];
  if (usage.total_tokens && inputTokens !== undefined) counts.push(usage.total_tokens - inputTokens);
  // Even without a total, a count that is smaller than the reasoning cannot include it.
  if (reasoning > (completion ?? 0)) counts.push((completion ?? 0) + reasoning);
  const stated = counts.filter((count): count is number => count !== undefined && count >= 0);
  return compact({ inputTokens, outputTokens: stated.length > 0 ? Math.max(...stated) : undefined });
}
