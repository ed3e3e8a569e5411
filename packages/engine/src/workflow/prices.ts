import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Origin, Price } from "@replicate-agent/core";
import { assertOptions, compact, DefinitionError, modelName, parseModel, rules } from "@replicate-agent/core";
import { PRICE_OPTIONS, shared } from "@replicate-agent/core/internal";
import { describeLocation } from "./source-location.js";

/** What the user says that a model costs, in US dollars. */
export interface ModelPrice extends Price {
  /** For one call. */
  readonly estimatedCost?: number;
}

/** Prices by model, such as `owner/name` or `provider:model`. They hold however steps and agents name the model. */
export type Prices = Readonly<Record<string, ModelPrice>>;

/** An entry of the table, as an agent would have it. */
export interface ListedPrice {
  readonly price?: Price;
  readonly estimatedCost?: number;
}

export type PriceTable = ReadonlyMap<string, ListedPrice>;

/** A file's table, with where it is written. */
export interface WrittenPrices {
  readonly prices: Prices;
  readonly origin: Origin;
}

const tablesByFile = shared("prices", () => new Map<string, PriceTable>());

export function priceTableOf(prices: Prices = {}): PriceTable {
  return new Map(
    Object.entries(prices).map(([name, entry]) => {
      assertOptions(`The price of ${name}`, entry, { ...PRICE_OPTIONS, estimatedCost: rules.amount });
      const { estimatedCost, ...price } = compact(entry);
      return [
        keyOf(name),
        compact({ estimatedCost, price: Object.keys(price).length > 0 ? price : undefined }),
      ];
    }),
  );
}

/**
 * Checks a file's prices against those of the other files. It gives the function that makes them hold for every runtime,
 * in place of those that the file had before.
 */
export function preparePrices({ prices, origin }: WrittenPrices): () => void {
  const [file, table] = [resolve(origin.file), priceTableOf(prices)];
  for (const name of Object.keys(prices)) {
    const differs = ([other, theirs]: [string, PriceTable]): boolean =>
      other !== file &&
      theirs.has(keyOf(name)) &&
      !isDeepStrictEqual(theirs.get(keyOf(name)), table.get(keyOf(name)));
    const [other] = [...tablesByFile].find(differs) ?? [];
    if (other !== undefined)
      throw new DefinitionError(
        `${describeLocation({ label: "prices", origin }, name)}: ${name} has another price in ${other}.`,
        { code: "duplicate_price" },
      );
  }
  return () => void tablesByFile.set(file, table);
}

/** Looks in `own` and then in the files. The price of `owner/name` also holds for its versions that have none. */
export function listedPrice(own: PriceTable, provider: string, model: string): ListedPrice | undefined {
  const names = [model, model.replace(/:[\da-f]{64}$/, "")];
  return names.flatMap((name) =>
    [own, ...tablesByFile.values()].flatMap((table) => table.get(`${provider} ${name}`) ?? []),
  )[0];
}

/** Gives the names under which a model of this name has a price, whatever their providers. */
export function namesPricedLike(own: PriceTable, model: string): string[] {
  const keys = [own, ...tablesByFile.values()].flatMap((table) => [...table.keys()]);
  return keys
    .filter((key) => key.endsWith(` ${model}`))
    .map((key) => modelName(key.slice(0, -model.length - 1), model));
}

function keyOf(name: string): string {
  const { provider, model } = parseModel(name);
  return `${provider} ${model}`;
}
