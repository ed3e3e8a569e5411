import type { Price } from "../agents/metadata.js";

/** A model's price as its provider knows it. It is used only if the user has given the model no price. */
export interface Quote {
  /** `provider` if the service's own API gave it, and `dataset` if it is from a list that ships with the code. */
  readonly source: "provider" | "dataset";
  /** When a data set was made, as `YYYY-MM-DD`, or else its name and version. */
  readonly asOf?: string | undefined;
  /** For people, such as "$0.025 per megapixel". */
  readonly summary: string;
  /** US dollars for each of the `units` that a call reports. */
  readonly perUnit?: number | undefined;
  /** Is applied to the usage of a call that reports neither `units` nor `usd`. */
  readonly price?: Price | undefined;
  /**
   * Gives the most that a call with this input should cost, in US dollars, or nothing if the input does not tell. Before a
   * run, the input has only the values that are already known. A quote whose cost no input can tell has no such method,
   * and its model needs an `estimated_cost` under a budget.
   */
  estimate?(input: Readonly<Record<string, unknown>>): number | undefined;
}
