import type { Usage as Counts, ModelPrice, PriceCalculation } from "@pydantic/genai-prices";
import { knownHost } from "./hosts.js";

/** What the data set says that one model costs at one host. */
export interface Tariff {
  /** The data set's name for the host. */
  readonly host: string;
  readonly model: string;
  /** The host's price list. */
  readonly page: string | undefined;
  /** The rates that a call could meet. There are several sets if they depend on the time of day. */
  readonly rates: readonly ModelPrice[];
  /** Gives US dollars at this moment's rates, or nothing if the counts contradict each other. */
  cost(counts: Counts, serviceTier: string | undefined): number | undefined;
}

/**
 * Looks a model up in the prices that ship with the data set's package, which uses the network only when asked to
 * update them. The package is a megabyte of code, so it is loaded only for a known host.
 */
export async function findTariff(baseUrl: string | undefined, name: string): Promise<Tariff | undefined> {
  const host = knownHost(baseUrl);
  if (host === undefined) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  // Gemini takes a model's name with or without this prefix.
  const model = host === "google" ? name.replace(/^models\//, "") : name;

  const calculate = (counts: Counts, serviceTier?: string): PriceCalculation | null => {
    const priceContext = serviceTier === undefined ? undefined : { service_tier: serviceTier };
    try {
      return calcPrice(counts, model, { providerId: host, priceContext });
    } catch {
      // A cost that cannot be worked out must not fail a call that has been paid for.
      return null;
    }
  };

  const found = calculate({});
  // An entry without both rates is for something other than tokens, or is incomplete. It does not mean "free".
  if (found?.model_price.input_mtok === undefined || found.model_price.output_mtok === undefined)
    return undefined;
  return {
    host,
    model,
    page: found.provider.pricing_urls?.[0],
    rates: ratesOf(found),
    cost: (counts, serviceTier) => calculate(counts, serviceTier)?.total_price,
  };
}

function ratesOf({ model: { prices }, model_price: current }: PriceCalculation): ModelPrice[] {
  const varies =
    Array.isArray(prices) && prices.some(({ constraint }) => constraint?.type === "time_of_date");
  return varies ? prices.map((entry) => entry.prices) : [current];
}
