/** A value on its way from one step to the next. */
export interface StepValue {
  readonly value: unknown;
  /** The value is the run's input, or the user's own code made it from that. Only such text may name a local file. */
  readonly trusted: boolean;
  /** The members of a join or a group, in declared order. */
  readonly members?: readonly unknown[];
  /** The id of the step that made the value. */
  readonly step?: string;
}

/** Makes one value of what arrives over a step's edges. A join is keyed by parent, with `None` for an edge that carries nothing. */
export function mergeValues(
  edges: readonly { readonly from: string }[],
  arriving: readonly (StepValue | undefined)[],
): StepValue {
  if (edges.length === 1) return arriving[0] ?? { value: null, trusted: false };

  return {
    value: Object.fromEntries(edges.map(({ from }, index) => [from, arriving[index]?.value ?? null])),
    trusted: arriving.every((each) => each?.trusted ?? true),
    members: arriving.flatMap((each) => (each ? membersOf(each) : [])),
  };
}

export function membersOf({ members, value }: Pick<StepValue, "members" | "value">): readonly unknown[] {
  return members ?? [value];
}
