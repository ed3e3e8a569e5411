export interface Cost {
  /** The cost of the calls that have a price, in US dollars. A call in flight counts as the amount that it reserved. */
  readonly usd: number;
  /** How many calls have no price. They are not free, and they are not included in `usd`. */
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

/** How a cost is known. The three parts add up to its US dollars. */
export interface CostBasis {
  /** The provider has said how much it bills. */
  readonly billed: number;
  /** A price was applied to the usage that the provider reported. */
  readonly computed: number;
  /** There is only an estimate, as for a call in flight. */
  readonly estimated: number;
}

/** Nanodollars, with the parts of them that are more than estimates. */
export interface KnownSpend {
  readonly nanos: number;
  readonly billed?: number;
  readonly computed?: number;
}

/** It gives nothing for a cost of zero. */
export function basisOf(spends: readonly KnownSpend[]): CostBasis | undefined {
  const sum = (part: keyof KnownSpend): number =>
    spends.reduce((total, spend) => total + (spend[part] ?? 0), 0);
  const [nanos, billed, computed] = [sum("nanos"), sum("billed"), sum("computed")];
  return nanos > 0
    ? { billed: toUsd(billed), computed: toUsd(computed), estimated: toUsd(nanos - billed - computed) }
    : undefined;
}

/** Money is counted in whole nanodollars, so that sums are exact. */
export function toNanos(usd: number): number {
  return Math.round(usd * 1e9);
}

export function toUsd(nanos: number): number {
  return nanos / 1e9;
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

/** What a call turned out to cost. */
export interface Settlement {
  readonly nanos: number;
  /** Whether later calls of the same model should be expected to cost this much. */
  readonly measured: boolean;
  /** The call failed, and later calls of the same model should reserve at least what it cost. */
  readonly hasFailed?: boolean;
  /** Whether it counts against a limit on calls. An unpriced call does, and one that was surely free does not. */
  readonly isPaid: boolean;
}

const USD = { style: "currency", currency: "USD", minimumFractionDigits: 2 } as const;
let formats: Record<"ordinary" | "tiny", Intl.NumberFormat> | undefined;

/** Writes an amount such as `$0.04` or `$0.0025`. An amount above zero is never rounded to zero. */
export function formatUsd(usd: number): string {
  formats ??= {
    ordinary: new Intl.NumberFormat("en-US", { ...USD, maximumFractionDigits: 4 }),
    tiny: new Intl.NumberFormat("en-US", { ...USD, maximumFractionDigits: 9 }),
  };
  return formats[usd < 0.0001 ? "tiny" : "ordinary"].format(usd);
}
