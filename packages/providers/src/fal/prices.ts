import { errorInfo, type Quote } from "@replicate-agent/core";
import { HttpError, isStatus } from "../jobs/http-error.js";
import type { Api } from "./api.js";
import { requestPath } from "./endpoint.js";
import { read, type UnitPrice } from "./replies.js";
import { type PricedModel, unitCounter } from "./units.js";

/** A run can do without a price, so it does not wait long for one. */
const TIMEOUT_MS = 3000;
/** Any endpoint serves to test a key. */
const KNOWN_ENDPOINT = "fal-ai/flux/schnell";
const NO_REQUEST = "00000000-0000-0000-0000-000000000000";

/**
 * Gives an endpoint's price in dollars if fal tells it, or the reason if a later try may succeed. It throws only if the
 * key is no good.
 */
export async function priceOf(
  api: Api,
  endpoint: string,
): Promise<{ readonly price?: UnitPrice | undefined; readonly quoteError?: string }> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const price = (await readPrices(api, endpoint, signal)).find(
      ({ endpoint_id, currency, unit_price }) =>
        endpoint_id === endpoint && currency.toUpperCase() === "USD" && unit_price >= 0,
    );
    return { price };
  } catch (error) {
    // The list of models needs no key, so this is the only chance to find a wrong one before other steps are paid for.
    if (isKeyRefused(error) && (await queueRefusesKey(api, endpoint))) throw error;
    const isOutage = signal.aborted || errorInfo(error).retryable;
    return isOutage ? { quoteError: "fal's pricing API is not answering" } : {};
  }
}

export function quoteOf({ unit, unit_price: perUnit }: UnitPrice, model: PricedModel): Quote {
  const countUnits = unitCounter(unit, model);
  const dollars = perUnit.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 9 });
  const summary = `$${dollars} per ${/^\d/.test(unit) ? unit : unit.replace(/s$/, "")}`;
  if (!countUnits) return { source: "provider", perUnit, summary };
  return {
    source: "provider",
    perUnit,
    summary,
    estimate(input) {
      const units = countUnits(input);
      // The rounding removes the error of binary fractions, which would show in a forecast.
      return units === undefined ? undefined : Math.round(units * perUnit * 1e9) / 1e9;
    },
  };
}

/** Prices are free to read, and need a key but no permission. A 404 comes only after the key was accepted. */
export async function testKey(api: Api): Promise<string> {
  await readPrices(api, KNOWN_ENDPOINT).catch((error) => isStatus(error, 404) || Promise.reject(error));
  return "accepted";
}

async function readPrices(api: Api, endpoint: string, signal?: AbortSignal): Promise<UnitPrice[]> {
  const path = `/v1/models/pricing?${new URLSearchParams({ endpoint_id: endpoint })}`;
  const timeoutMs = Math.min(TIMEOUT_MS, api.settings.retryTimeoutMs);
  return (
    await api.sendWithRetry(
      { service: "platform", path, read: read.prices },
      { action: "reach fal", timeoutMs, signal },
    )
  ).prices;
}

/** Asks about a request that cannot exist, which is free. */
function queueRefusesKey(api: Api, endpoint: string): Promise<boolean> {
  const path = `${requestPath({ id: NO_REQUEST, endpoint })}/status`;
  return api.send({ service: "queue", path, read: () => false, idleMs: TIMEOUT_MS }).catch(isKeyRefused);
}

function isKeyRefused(error: unknown): boolean {
  return error instanceof HttpError && error.code === "unauthenticated";
}
