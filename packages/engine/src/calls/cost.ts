import { compact, DefinitionError, type JsonSchema, type Usage } from "@replicate-agent/core";
import type { Pricing } from "../journal/records.js";
import type { Target } from "../plan/target.js";
import { propertyOf } from "../schema/shape.js";

export interface Cost {
  /** The calls that have a price, in US dollars. */
  readonly usd: number;
  /** How many calls have none. They are not free, and are not in `usd`. */
  readonly unpriced: number;
}

/** The names by which models take the number of outputs to make. */
const OUTPUT_COUNTS = ["num_outputs", "number_of_images", "num_images", "num_samples", "max_images"];

/** Money is counted in whole nanodollars, so that sums are exact. */
export function toNanos(usd: number): number {
  return Math.round(usd * 1e9);
}

export function toUsd(nanos: number): number {
  return nanos / 1e9;
}

/** Such as `$0.04` or `$0.0025`: never rounded to zero. */
export function formatUsd(usd: number): string {
  // Not `toLocaleString`, which is slow for the thousands of amounts in a report.
  const digits = usd.toFixed(usd < 0.0001 ? 9 : 4).replace(/(\.\d\d\d*?)0*$/, "$1");
  return `$${digits.replace(/\B(?=(\d{3})+\.)/g, ",")}`;
}

export function pricingOf({ agent, estimatedCost }: Target): Pricing {
  return compact({ price: agent.price, estimatedCost });
}

export function outputsAskedFor(
  input: Readonly<Record<string, unknown>>,
  schema: JsonSchema | undefined,
): number {
  const counts = OUTPUT_COUNTS.map((name) => input[name] ?? propertyOf(schema, name)?.default);
  return (
    (counts.find((count) => Number.isInteger(count) && (count as number) > 0) as number | undefined) ?? 1
  );
}

/** What to reserve for a call. Where there are two figures it takes the higher, so that a budget holds. */
export function estimate({ price, estimatedCost }: Pricing, outputs: number): number | undefined {
  if (estimatedCost === undefined && price?.perOutput === undefined) return undefined;
  return Math.max(toNanos(estimatedCost ?? 0), toNanos(price?.perOutput ?? 0) * outputs);
}

/** The price applied to the usage; else, if a priced quantity went unreported, the estimate; else `null`. */
export function costOf({ price = {}, estimatedCost }: Pricing, usage: Usage): number | null {
  const terms = [
    [price.perOutput, usage.outputs, 1],
    [price.perSecond, usage.seconds, 1],
    [price.perMillionInputTokens, usage.inputTokens, 1e6],
    [price.perMillionOutputTokens, usage.outputTokens, 1e6],
  ] as const;
  const amounts = terms.flatMap(([rate, used, per]) =>
    rate === undefined ? [] : [Math.round((toNanos(rate) * (used ?? Number.NaN)) / per)],
  );
  if (amounts.length > 0 && amounts.every(Number.isFinite))
    return amounts.reduce((sum, amount) => sum + amount);
  return estimatedCost === undefined ? null : toNanos(estimatedCost);
}

export function assertPriced(target: Target): void {
  if (!target.model || estimate(pricingOf(target), 1) !== undefined) return;
  const advice = "Give it an estimated_cost, or a price with per_output.";
  throw new DefinitionError(`A budget cannot be kept: ${target.agent.model} has no estimate. ${advice}`, {
    code: "unpriced",
  });
}
