import { compact } from "@replicate-agent/core";
import type { Pricing } from "../values/prices.js";
import { estimate, isMetered, OUTPUT_COUNTS, outputsAskedFor } from "../values/prices.js";
import { propertyOf } from "../values/schema/shape.js";
import type { Target } from "./target.js";

/** The names by which models take the seconds of video or sound to make. */
const DURATIONS = ["duration", "duration_seconds", "seconds"];

type Inputs = Readonly<Record<string, unknown>>;

/** How a call of the target with these inputs is priced: by the agent, else by the user's table, else by its provider. */
export function pricingOf({ agent, model, ...target }: Target, input: Inputs = {}): Pricing {
  const price = agent.price ?? model?.listed?.price;
  const estimatedCost = target.estimatedCost ?? model?.listed?.estimatedCost;
  const quote = model?.info.quote;
  if (!price && quote) {
    const { source, asOf, perUnit } = quote;
    const estimates = [estimatedCost, quote.estimate?.(input)].filter((usd): usd is number =>
      Number.isFinite(usd),
    );
    return compact({
      source,
      asOf,
      perUnit,
      price: quote.price,
      estimatedCost: estimates.length > 0 ? Math.max(...estimates) : undefined,
    });
  }

  const schema = model?.info.inputSchema;
  const givesList = model?.info.outputSchema?.type === "array";
  const uncounted =
    (price?.perOutput && givesList && !OUTPUT_COUNTS.some((name) => propertyOf(schema, name))) || undefined;
  const pricing: Pricing = compact({
    source: (price ?? estimatedCost) === undefined ? undefined : "user",
    price,
    estimatedCost,
    uncounted,
  });
  if (price?.perOutputSecond === undefined) return pricing;
  const seconds = DURATIONS.map((name) =>
    Number.parseFloat(String(input[name] ?? propertyOf(schema, name)?.default)),
  ).find((duration) => duration > 0);
  return compact({ ...pricing, outputSeconds: seconds && seconds * outputsAskedFor(input, schema) });
}

/**
 * Whether a call of the target has an estimate that a budget can reserve.
 *
 * @param input The call's whole input, once that is known.
 */
export function isEstimated(target: Target, input?: Inputs): boolean {
  const { price, estimatedCost, source } = pricingOf(target, input ?? withBlanks(target));
  const isFixed = source === "user" && price?.perOutput !== undefined && !isMetered({ price });
  return !target.model || estimatedCost !== undefined || isFixed;
}

/** Gives the nanodollars that a call is expected to cost, from the inputs that are known before a run. */
export function expectedCostOf(target: Target, replaced?: object): number | undefined {
  const inputs = { ...constantsOf(target), ...replaced };
  return estimate(pricingOf(target, inputs), outputsAskedFor(inputs, target.model?.info.inputSchema));
}

function constantsOf({ agent, mapping }: Target): Inputs {
  const known = mapping.inputs.map((input) => [
    input.name,
    input.kind === "with" && input.expressions.length === 0 ? input.value : undefined,
  ]);
  return compact({ ...agent.defaults, ...Object.fromEntries(known) });
}

/** A quote that can price an input whose texts are blank can also price it once they have been filled in. */
function withBlanks(target: Target): Inputs {
  const { required = [] } = target.model?.info.inputSchema ?? {};
  const unknown = ["prompt", ...required, ...target.mapping.inputs.map(({ name }) => name)];
  const isText = (name: string): boolean =>
    propertyOf(target.model?.info.inputSchema, name)?.type === "string";
  return { ...Object.fromEntries(unknown.filter(isText).map((name) => [name, ""])), ...constantsOf(target) };
}
