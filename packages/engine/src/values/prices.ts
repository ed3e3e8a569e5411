import type { JsonSchema, Price, Quote, Usage } from "@replicate-agent/core";
import { OUTPUT_COUNTS } from "@replicate-agent/core/internal";
import { hashOf } from "./hash.js";
import type { Spend } from "./money.js";
import { toNanos } from "./money.js";
import { propertyOf } from "./schema/shape.js";

/** How a call is priced. It is journalled before the call, so a price that changes later does not change the call's cost. */
export interface Pricing {
  readonly source?: "user" | Quote["source"];
  /** The date of a data set. */
  readonly asOf?: string;
  /** US dollars for each unit that the provider bills. */
  readonly perUnit?: number;
  readonly price?: Price;
  readonly estimatedCost?: number;
  /** The seconds of video or sound that the call asks for. They are used if the provider reports no duration. */
  readonly outputSeconds?: number;
  /** The model returns a list, and no input says how many items the list will have. */
  readonly uncounted?: boolean;
}

/** Whether the cost depends on what a call uses, which is known only when it has ended. */
export function isMetered({ price = {}, uncounted, perUnit = 0 }: Pricing): boolean {
  const { perOutput: _fixed, ...rates } = price;
  return uncounted === true || perUnit > 0 || Object.values(rates).some((rate) => rate > 0);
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

/**
 * Gives the nanodollars to reserve for a call. If both an estimate and a price apply, it takes the higher, so that a
 * budget is not exceeded.
 */
export function estimate(
  { price = {}, estimatedCost, outputSeconds }: Pricing,
  outputs: number,
): number | undefined {
  const { perOutput, perOutputSecond = 0 } = price;
  if ([estimatedCost, perOutput, outputSeconds].every((figure) => figure === undefined)) return undefined;
  const askedFor =
    toNanos(perOutput ?? 0) * outputs + Math.round(toNanos(perOutputSecond) * (outputSeconds ?? 0));
  return Math.max(toNanos(estimatedCost ?? 0), askedFor);
}

/** What a call cost by its usage, and whether the provider billed that or it was worked out. */
export interface Charge {
  readonly nanos: number;
  readonly basis: "billed" | "computed";
}

export function isQuoted({ source }: Pricing): boolean {
  return source === "provider" || source === "dataset";
}

/** It gives `undefined` if there is no price, or a priced quantity was not reported. */
export function chargeOf(pricing: Pricing, usage: Usage): Charge | undefined {
  const billed = Math.round((pricing.perUnit ?? Number.NaN) * (usage.units ?? Number.NaN) * 1e9);
  if (billed >= 0) return { nanos: billed, basis: "billed" };
  const nanos = isQuoted(pricing) && usage.usd !== undefined ? toNanos(usage.usd) : priceOf(pricing, usage);
  return nanos === undefined ? undefined : { nanos, basis: "computed" };
}

function priceOf({ price = {}, outputSeconds }: Pricing, usage: Usage): number | undefined {
  const terms = [
    [price.perOutput, usage.outputs, 1],
    [price.perSecond, usage.seconds, 1],
    [price.perOutputSecond, usage.outputSeconds ?? outputSeconds, 1],
    [price.perMillionInputTokens, usage.inputTokens, 1e6],
    [price.perMillionOutputTokens, usage.outputTokens, 1e6],
  ] as const;
  const amounts = terms.flatMap(([rate, used, per]) =>
    rate === undefined ? [] : [Math.round((toNanos(rate) * (used ?? Number.NaN)) / per)],
  );
  return amounts.length > 0 && amounts.every(Number.isFinite)
    ? amounts.reduce((sum, amount) => sum + amount)
    : undefined;
}

/** Gives a key shared by calls that are expected to cost the same: those with one model, price and length of output. */
export function costClassOf({
  model,
  pricing,
}: {
  readonly model: string;
  readonly pricing: Pricing;
}): string {
  return `${model} ${hashOf([pricing.price ?? pricing.perUnit, pricing.outputSeconds])}`;
}

/** What a call adds to its run's cost until it has ended. */
export function reservedBy({
  pricing,
  reserved,
}: {
  readonly pricing: Pricing;
  readonly reserved: number;
}): Spend {
  return { nanos: reserved, unpriced: estimate(pricing, 1) === undefined ? 1 : 0, inFlight: 1 };
}
