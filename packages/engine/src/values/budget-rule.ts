/** What a call asks of a budget. Amounts are nanodollars. */
export interface Estimate {
  readonly nanos: number;
  /** Calls that are expected to cost the same, such as those of one model at one price, share a class. */
  readonly costClass: string;
  /**
   * The call's cost depends on its usage, so the estimate is only a guess until a call of its class has been measured.
   */
  readonly metered: boolean;
}

export interface BudgetState {
  readonly limit: number;
  /** Spent or reserved. */
  readonly used: number;
  /** The reservations that are not settled yet. */
  readonly open: readonly Pick<Estimate, "costClass">[];
  /** The highest cost that has been measured for the call's class, if any has. */
  readonly dearest: number | undefined;
  /** The highest cost of a call of that class which failed. It does not tell what a success costs. */
  readonly dearestFailure: number | undefined;
}

export interface Admission {
  /**
   * With `measuring`, the call waits for the first call of its class to end. With `full`, it waits for any reservation
   * to settle.
   */
  readonly verdict: "reserve" | "measuring" | "full" | "refuse";
  /** What the call has to reserve. */
  readonly nanos: number;
}

/** The class under which the cost of a class's failures is kept, beside the measured costs. */
export function failureClassOf(costClass: string): string {
  return `${costClass} failed`;
}

/** The rule of every budget, whether one process or a cluster keeps it. */
export function admitCall(
  { limit, used, open, dearest, dearestFailure }: BudgetState,
  estimate: Estimate,
): Admission {
  const nanos = Math.max(estimate.nanos, dearest ?? 0, dearestFailure ?? 0);
  const isGuess = estimate.metered && dearest === undefined && limit !== Infinity;
  if (isGuess && open.some(({ costClass }) => costClass === estimate.costClass))
    return { verdict: "measuring", nanos };
  if (used + nanos <= limit) return { verdict: "reserve", nanos };
  return { verdict: open.length > 0 ? "full" : "refuse", nanos };
}
