import { compact, DefinitionError, type JsonSchema, type Usage } from "@replicate-agent/core";
import type { CallIntended, Pricing } from "../journal/records.js";
import { hashOf } from "../values/hash.js";
import { propertyOf } from "../values/schema/shape.js";
import type { Target } from "./target.js";

export interface Cost {
  /** The calls that have a price, in US dollars. A call in flight counts as what it has reserved. */
  readonly usd: number;
  /** How many calls have none. They are not free, and are not in `usd`. */
  readonly unpriced: number;
  /** How many of the calls have not ended. Absent if all have. */
  readonly inFlight?: number;
}

/** A cost in nanodollars, so that it can be added up exactly. */
export interface Spend {
  readonly nanos: number;
  readonly unpriced: number;
  readonly inFlight?: number;
}

/** The names by which models take the number of outputs to make. */
const OUTPUT_COUNTS = ["num_outputs", "number_of_images", "num_images", "num_samples", "max_images"];

/** The names by which models take the seconds of video or sound to make. */
const DURATIONS = ["duration", "duration_seconds", "seconds"];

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

export function totalCost(spends: Iterable<Spend>): Cost {
  let [nanos, unpriced, inFlight] = [0, 0, 0];
  for (const spend of spends) {
    nanos += spend.nanos;
    unpriced += spend.unpriced;
    inFlight += spend.inFlight ?? 0;
  }
  return { usd: toUsd(nanos), unpriced, ...(inFlight > 0 && { inFlight }) };
}

export function spendOf({ usd, ...counts }: Cost): Spend {
  return { nanos: toNanos(usd), ...counts };
}

/** How a call of the target with these inputs is priced. */
export function pricingOf(
  { agent, estimatedCost, model }: Target,
  input: Readonly<Record<string, unknown>> = {},
): Pricing {
  const { price } = agent;
  const schema = model?.info.inputSchema;
  const givesList = model?.info.outputSchema?.type === "array";
  const uncounted =
    (price?.perOutput && givesList && !OUTPUT_COUNTS.some((name) => propertyOf(schema, name))) || undefined;
  if (price?.perOutputSecond === undefined) return compact({ price, estimatedCost, uncounted });
  const seconds = DURATIONS.map((name) =>
    Number.parseFloat(String(input[name] ?? propertyOf(schema, name)?.default)),
  ).find((duration) => duration > 0);
  return compact({
    price,
    estimatedCost,
    uncounted,
    outputSeconds: seconds && seconds * outputsAskedFor(input, schema),
  });
}

/** Whether the cost depends on what a call uses, which is known only when it has ended. */
export function isMetered({ price = {}, uncounted }: Pricing): boolean {
  const { perOutput: _fixed, ...rates } = price;
  return uncounted === true || Object.values(rates).some((rate) => rate > 0);
}

/** The same for calls that a budget expects to cost alike: those of one model, at one price, for one length. */
export function costClassOf({ model, pricing }: Pick<CallIntended, "model" | "pricing">): string {
  return `${model} ${hashOf([pricing.price, pricing.outputSeconds])}`;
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

/** What a call counts for until it has ended. */
export function reservedBy({ pricing, reserved }: CallIntended): Spend {
  return { nanos: reserved, unpriced: estimate(pricing, 1) === undefined ? 1 : 0, inFlight: 1 };
}

/** The price applied to the usage, or `undefined` if there is no price or a priced quantity went unreported. */
export function priceOf({ price = {}, outputSeconds }: Pricing, usage: Usage): number | undefined {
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

/** Whether a budget can hold a call of the target. */
export function isEstimated(target: Target): boolean {
  const { price, estimatedCost } = pricingOf(target);
  const isFixed = price?.perOutput !== undefined && !isMetered({ price });
  return !target.model || estimatedCost !== undefined || isFixed;
}

export function assertPriced(target: Target): void {
  if (isEstimated(target)) return;
  const advice = isMetered(pricingOf(target))
    ? "Its price depends on usage, so give it an estimated_cost too."
    : "Give it an estimated_cost, or a price with per_output.";
  throw new DefinitionError(`A budget cannot be kept: ${target.agent.model} has no estimate. ${advice}`, {
    code: "unpriced",
  });
}
