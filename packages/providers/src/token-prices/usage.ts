import { compact, type Usage } from "@replicate-agent/core";
import type { Tariff } from "./tariff.js";

/** The tokens that a call used. `input` and `output` are totals, and the other counts are parts of them. */
export interface Tokens {
  readonly input: number | undefined;
  /** It includes the reasoning. */
  readonly output: number | undefined;
  readonly cacheRead?: number | undefined;
  readonly cacheWrite?: number | undefined;
  /** The part of `cacheWrite` that is kept for an hour, at a higher rate. */
  readonly cacheWriteHour?: number | undefined;
  readonly inputImage?: number | undefined;
  readonly outputImage?: number | undefined;
  /** Such as OpenAI's `priority` or `flex`. */
  readonly serviceTier?: string | undefined;
}

/** Gives the usage to report. It has a cost only if the model has a tariff and both totals are known. */
export function pricedUsage(tokens: Tokens, tariff: Tariff | undefined): Usage {
  const { input, output } = tokens;
  const counts = compact({
    input_tokens: input,
    output_tokens: output,
    // Servers write null for a count that they do not have.
    cache_read_tokens: tokens.cacheRead ?? undefined,
    cache_write_tokens: tokens.cacheWrite ?? undefined,
    cache_write_1h_tokens: tokens.cacheWriteHour ?? undefined,
    input_image_tokens: tokens.inputImage ?? undefined,
    output_image_tokens: tokens.outputImage ?? undefined,
  });
  const usd =
    input === undefined || output === undefined ? undefined : tariff?.cost(counts, tokens.serviceTier);
  return compact({ inputTokens: input, outputTokens: output, usd });
}
