import { compact, DefinitionError } from "@replicate-agent/core";
import type { Pricing } from "../values/prices.js";
import { isMetered, OUTPUT_COUNTS, outputsAskedFor } from "../values/prices.js";
import { propertyOf } from "../values/schema/shape.js";
import type { Target } from "./target.js";

/** The names by which models take the seconds of video or sound to make. */
const DURATIONS = ["duration", "duration_seconds", "seconds"];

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

/** Whether a call of the target has an estimate that a budget can reserve. */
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
