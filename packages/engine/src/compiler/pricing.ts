import { compact, type Quote } from "@replicate-agent/core";
import { isText, OUTPUT_COUNTS } from "@replicate-agent/core/internal";
import type { Pricing } from "../values/prices.js";
import { estimate, isMetered, outputsAskedFor } from "../values/prices.js";
import { allows, propertyOf } from "../values/schema/shape.js";
import { isOpaque } from "./check/samples.js";
import type { Target } from "./target.js";

/** The names by which models take the seconds of video or sound to make. */
const DURATIONS = ["duration", "duration_seconds", "seconds"];

const AMOUNTS = [...OUTPUT_COUNTS, ...DURATIONS];

type Inputs = Readonly<Record<string, unknown>>;

/** How a call of the target with these inputs is priced: by the agent, else by the user's table, else by its provider. */
export function pricingOf({ agent, model, ...target }: Target, input: Inputs = {}): Pricing {
  const price = agent.price ?? model?.listed?.price;
  const estimatedCost = target.estimatedCost ?? model?.listed?.estimatedCost;
  const quote = model?.info.quote;
  if (!price && quote) {
    const { asOf, perUnit } = quote;
    const estimates = [estimatedCost, quote.estimate?.(input)].filter((usd): usd is number =>
      Number.isFinite(usd),
    );
    return compact({
      source: sourceOf(quote),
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

export function sourceOf({ source }: Quote): Quote["source"] {
  return source === "dataset" ? source : "provider";
}

/**
 * Whether a call of the target has an estimate that a budget can reserve.
 *
 * @param input The call's whole input, once that is known.
 */
export function isEstimated(target: Target, input?: Inputs): boolean {
  const { price, estimatedCost, perUnit } = pricingOf(target, input ?? withSamples(target));
  const isFixed = price?.perOutput !== undefined && !isMetered({ price, perUnit });
  return !target.model || estimatedCost !== undefined || isFixed;
}

/** Whether the price of a call may depend on this input. */
export function pricesInput({ model }: Target, name: string): boolean {
  return model !== undefined && (AMOUNTS.includes(name) || model.info.quote?.estimate !== undefined);
}

/** Whether the number or the length of a call's outputs is not known yet. */
export function hasUnknownAmount(inputs: Inputs): boolean {
  return AMOUNTS.some((name) => isOpaque(inputs[name]));
}

/**
 * Gives the nanodollars that a call is expected to cost before a run.
 *
 * @param given What is known of its inputs besides its constants, as it is written: a cell's number is still text.
 */
export function expectedCostOf(target: Target, given: Inputs = {}): number | undefined {
  const schema = target.model?.info.inputSchema;
  const known = Object.entries({ ...constantsOf(target), ...given }).flatMap(([name, value]) => {
    const wanted = propertyOf(schema, name);
    if (isOpaque(value) || value === "" || value === null) return [];
    return [
      [
        name,
        isText(value) && wanted && !allows(wanted, "string") && Number(value) > 0 ? Number(value) : value,
      ],
    ];
  });
  const inputs = Object.fromEntries(known);
  return estimate(pricingOf(target, inputs), outputsAskedFor(inputs, schema));
}

function constantsOf({ agent, mapping }: Target): Inputs {
  const known = mapping.inputs.map((input) => [
    input.name,
    input.kind === "with" && input.expressions.length === 0 ? input.value : undefined,
  ]);
  return compact({ ...agent.defaults, ...Object.fromEntries(known) });
}

/** A quote that can price an input with samples for its texts can also price it once they have been filled in. */
function withSamples(target: Target): Inputs {
  const schema = target.model?.info.inputSchema;
  const unknown = ["prompt", ...(schema?.required ?? []), ...target.mapping.inputs.map(({ name }) => name)];
  const takesText = (name: string): boolean => {
    const { type, format, enum: choices } = propertyOf(schema, name) ?? {};
    return type === "string" && format === undefined && choices === undefined;
  };
  return {
    ...Object.fromEntries(unknown.filter(takesText).map((name) => [name, "text"])),
    ...constantsOf(target),
  };
}
